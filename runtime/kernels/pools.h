/* What the generated source of a model with memory pools is written with. */
#ifndef TINE_KERNELS_POOLS_H
#define TINE_KERNELS_POOLS_H

#include "model.h"

/* A tensor at its planned byte offset. The model numbers its pools as TINE_POOL_name. */
#define TINE_POOL(name, type, offset) ((type *)(void *)(state->pools[TINE_POOL_##name] + (offset)))

typedef struct {
    size_t bytes, alignment;
    size_t arena_offset; /* where it lies if the caller gives it no memory of its own */
} tine_pool_plan;

/* Completes `places`, which starts as the caller's pointers, from the arena, and checks them all. */
static inline tine_status tine_locate_pools(const tine_pool_plan *pools, uint8_t **places, int count,
                                            void *arena) {
    for (int i = 0; i < count; i++) {
        if (!places[i] && !arena) return TINE_ERROR_NULL;
        if (!places[i]) places[i] = (uint8_t *)arena + pools[i].arena_offset;
        if (!tine_is_aligned(places[i], pools[i].alignment)) return TINE_ERROR_MISALIGNED;
        for (int j = 0; j < i; j++)
            if (tine_overlap(places[i], pools[i].bytes, places[j], pools[j].bytes)) return TINE_ERROR_OVERLAP;
    }
    return TINE_OK;
}

#endif
