/* The model that the harness drives. The compiler generates a file that describes it. */
#ifndef TINE_SUBJECT_H
#define TINE_SUBJECT_H

#include "tine.h"

typedef struct {
    void *data;
    size_t bytes;
} tine_region;

/* The lists end with a NULL region. */
typedef struct {
    tine_status (*init)(void), (*run)(void);
    void (*release)(void);        /* what init took */
    tine_status (*prepare)(void); /* once for each sample, before it runs; may be NULL */
    const tine_region *inputs, *outputs;
    const tine_region *start;   /* what a call depends on and may change */
    uint8_t *spare;             /* room for a copy of that */
    const tine_region *results; /* one per layer */
    uint64_t *clocks;           /* room for two more than there are layers */
} tine_subject_description;

extern const tine_subject_description tine_subject;

/* The layer hook. */
void tine_layer_done(int layer);

#endif
