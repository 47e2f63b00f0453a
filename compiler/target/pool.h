/* The banks of RAM that a model may use, as the user or a board describes them. */
#ifndef TINE_TARGET_POOL_H
#define TINE_TARGET_POOL_H

#include "base/vector.h"

typedef struct {
    const char *name; /* NULL for the arena of a model without pools */
    int64_t capacity;
    int alignment;                /* of the pool and of each buffer in it */
    const char *section, *region; /* the linker's */

    /* Set by the memory plan. */
    size_t bytes;        /* that the model uses */
    size_t arena_offset; /* the arena is all the pools, end to end */
} MemoryPool;

/* Fastest first. */
typedef Vector(MemoryPool) MemoryPools;

/* Appends NAME=SIZE[,align=BYTES][,section=NAME][,region=NAME]. */
void add_pool(Context *cx, MemoryPools *pools, const char *description);
/* Replaces the pool of that name, or else appends it. */
void put_pool(Context *cx, MemoryPools *pools, MemoryPool pool);

/* Its index, or -1. */
int find_pool(const MemoryPools *pools, const char *name);

#endif
