/* Shares buffers out among the pools. */
#ifndef TINE_MEMORY_POOLS_H
#define TINE_MEMORY_POOLS_H

#include "memory/packing.h"

/* What may be read, to no effect, past the last tensor of a pool or of the weights. */
size_t overread_margin(const Program *program);

/* Sets each item's pool and offset, and each pool's bytes, margin included. What fits nowhere overfills the
 * last pool, and pinned items may overfill any. It may reorder the items. */
void fill_pools(Program *program, const Packer *packer, Items items);

/* Names the largest of the items that are alive when the most bytes are. It reorders them. */
const char *largest_at_peak(const Program *program, const Packer *packer, Item *items, int count,
                            int alignment);

/* Fails if a pool is overfull, with the least size that works and the tensors that set it. */
void require_room(const Program *program, const Packer *packer, Items items);

#endif
