/* Patches of plain int8, written once for the instruction sets that have a vector_s8.h. */
#ifndef TINE_VECTOR_PATCHES_S8_H
#define TINE_VECTOR_PATCHES_S8_H

#include "patches.h"
#include "vector_lanes_s8.h"

typedef int8_t tine_patch_s8;

/* The same lanes of every piece. Each is loaded before the previous one is stored, which hides latency. */
TINE_INLINE void tine_copy_patch_lanes(int8_t *to, const int8_t *from, tine_pieces pieces, int32_t lanes) {
    tine_vb bytes = tine_vb_load_lanes(from, lanes);
    TINE_NO_UNROLL
    for (int32_t i = 1; i < pieces.count; i++, to += pieces.to_step) {
        const tine_vb next = tine_vb_load_lanes(from += pieces.from_step, lanes);
        tine_vb_store_lanes(to, bytes, lanes);
        bytes = next;
    }
    tine_vb_store_lanes(to, bytes, lanes);
}

/* Here and in the filler, the last whole vector overlaps the one before. */
TINE_INLINE void tine_copy_patch_s8(void *patches, const void *input, tine_pieces pieces) {
    int8_t *to = (int8_t *)patches + pieces.to;
    const int8_t *from = (const int8_t *)input + pieces.from;
    if (pieces.length < TINE_S8_LANES) {
        tine_copy_patch_lanes(to, from, pieces, pieces.length);
        return;
    }
    TINE_NO_UNROLL
    for (int32_t done = 0; done < pieces.length; done += TINE_S8_LANES) {
        const int32_t i = tine_min(done, pieces.length - TINE_S8_LANES);
        tine_copy_patch_lanes(to + i, from + i, pieces, TINE_S8_LANES);
    }
}

TINE_INLINE void tine_fill_patch_s8(void *patches, int32_t to, int32_t padding, int32_t count) {
    int8_t *out = (int8_t *)patches + to;
    const int32_t lanes = tine_min(count, TINE_S8_LANES), last = count - lanes;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < last; i += TINE_S8_LANES) tine_vb_store(out + i, tine_vb_splat(padding));
    tine_vb_store_lanes(out + last, tine_vb_splat(padding), lanes);
}

#endif
