/* Pools over memory that the firmware provides, for models that come and go. Allocation and release take
 * constant time. Nothing here locks, so use a pool from one thread at a time. docs/device.md describes it. */
#ifndef TINE_ALLOCATOR_H
#define TINE_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TINE_SIZE_CLASSES = 128 };

/* In bytes, with the 16 that precede each block. */
typedef struct {
    uint32_t capacity, used, peak;
} tine_pool_usage;

/* All zeros is a pool without memory. Only `usage` is for its user to read. */
typedef struct {
    tine_pool_usage usage;
    uint8_t *memory;
    uint32_t occupied[TINE_SIZE_CLASSES / 32]; /* a bit for each class that has a free block */
    uint32_t first_free[TINE_SIZE_CLASSES];
} tine_pool;

/* The memory may have any alignment and contents. At most 2 GB of it are used. */
void tine_pool_init(tine_pool *pool, void *memory, size_t bytes);
/* NULL if there is no room, or if the alignment is not a power of two. The block is not cleared. */
void *tine_pool_allocate(tine_pool *pool, size_t bytes, size_t alignment);
/* False, and nothing changes, if the block is free already or is not this pool's. NULL is harmless. */
bool tine_pool_release(tine_pool *pool, void *block);

typedef struct {
    tine_pool fast, main;
} tine_pools;

/* From the fast pool if that has room, else from the main one. */
void *tine_pools_allocate_fast(tine_pools *pools, size_t bytes, size_t alignment);
/* To whichever pool the block came from. */
bool tine_pools_release(tine_pools *pools, void *block);

#ifdef __cplusplus
}
#endif

#endif
