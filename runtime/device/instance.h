/* All the memory that a model needs to run, taken from the pools at once: its calls allocate nothing. */
#ifndef TINE_INSTANCE_H
#define TINE_INSTANCE_H

#include "allocator.h"
#include "descriptor.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const tine_descriptor *descriptor;
    void *state;    /* zeroed, for the descriptor's init */
    void **pools;   /* for its tine_setup */
    void **inputs;  /* zeroed */
    void **outputs; /* zeroed; they follow the inputs in one array */
} tine_instance;

/* The model's fastest pool and its state go to the fast pool if they fit. False, and nothing is taken, if
 * there is no room. */
bool tine_create_instance(tine_pools *pools, const tine_descriptor *descriptor, tine_instance *instance);
void tine_destroy_instance(tine_pools *pools, tine_instance *instance);

/* Ports count through the inputs and on through the outputs. NULL beyond the last. */
const tine_tensor_info *tine_port_info(const tine_descriptor *descriptor, uint32_t port);

#ifdef __cplusplus
}
#endif

#endif
