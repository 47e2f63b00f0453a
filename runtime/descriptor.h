/* What every model says about itself, so that one program can drive any of them. Its numbers never change,
 * and its structs only grow at the end. docs/deployment.md describes it. */
#ifndef TINE_DESCRIPTOR_H
#define TINE_DESCRIPTOR_H

#include "tine.h"

enum { TINE_DESCRIPTOR_VERSION = 1, TINE_MAX_RANK = 8 };

/* An input or output, row-major. */
typedef struct {
    const char *name;
    const int32_t *shape;
    uint32_t element; /* a tine_element, whose own size depends on the compiler */
    uint32_t rank, bytes, alignment;
    tine_quantization quantization; /* all zeros if it is not quantized, or if a weights file has it */
    int32_t time_axis;              /* in a streamed model; else -1 */
    int32_t frames, delay;          /* of one call of a streamed model; else 0 */
} tine_tensor_info;

/* Memory that a model needs. Its bytes may be 0. */
typedef struct {
    const char *name; /* "arena" for a model without pools */
    uint32_t bytes, alignment;
    uint32_t is_private; /* init copies weights there, so other models cannot share it between calls */
} tine_pool_need;

/* Start from zeros. A model ignores what it does not need. */
typedef struct {
    void *const *pools;  /* one for each need, in order */
    const void *weights; /* a whole weights file, which must outlive the state */
    size_t weights_bytes;
    const void *dma;      /* a tine_dma; may be NULL */
    const void *external; /* a tine_external */
    void *threadpool;     /* XNNPACK's; may be NULL */
    const void *parallel; /* a tine_parallel; may be NULL */
} tine_setup;

/* The functions are those of the model's own header, and none is NULL. */
typedef struct {
    uint32_t version;
    const char *name, *target;
    uint32_t input_count, output_count, pool_count;
    const tine_tensor_info *inputs, *outputs;
    const tine_pool_need *pools; /* the fastest first */
    uint32_t state_bytes, state_alignment;
    uint32_t weights_bytes, weights_alignment; /* of its weights file; 0 and 1 if the weights are linked in */
    uint32_t hop, flush_calls;                 /* of a streamed model; else 0 */

    tine_status (*init)(void *state, const tine_setup *setup);
    tine_status (*reset)(void *state);
    tine_status (*run)(void *state, const void *const *inputs, void *const *outputs);
    tine_status (*finish)(void *state, int32_t frames); /* TINE_ERROR_FRAMES unless it is streamed */
    tine_status (*release)(void *state);
    /* After init. Ports count through the inputs and on through the outputs. */
    tine_quantization (*quantization)(const void *state, uint32_t port);
} tine_descriptor;

#endif
