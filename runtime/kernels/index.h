/* Reading and writing at computed positions. A table is [outer, size, inner] items, and a selection
 * [outer, count, inner]. An index out of range ends the call before it touches any memory. */
#ifndef TINE_INDEX_H
#define TINE_INDEX_H

#include "bytes.h"
#include "tine.h"

typedef struct {
    int32_t outer, size, count, inner, item_bytes;
    int32_t index_per_item; /* else there are `count` indices, shared along the other axes */
} tine_gather_layer, tine_scatter_layer, tine_scatter_add_f32_layer, tine_scatter_add_i64_layer;

typedef void tine_item_mover(void *to, const void *from, size_t bytes);

TINE_INLINE tine_status tine_move_items(const tine_gather_layer *layer, const void *from,
                                        const int64_t *indices, void *to, const int writes_table,
                                        tine_item_mover *move) {
    const tine_gather_layer n = *layer;
    const size_t bytes = (size_t)n.item_bytes;
    for (int32_t outer = 0, item = 0; outer < n.outer; outer++) {
        for (int32_t i = 0; i < n.count; i++) {
            for (int32_t inner = 0; inner < n.inner; inner++, item++) {
                const int64_t index = indices[n.index_per_item ? item : i];
                if (index < 0 || index >= n.size) return TINE_ERROR_INDEX;
                const int32_t place = (outer * n.size + (int32_t)index) * n.inner + inner;
                move((char *)to + (size_t)(writes_table ? place : item) * bytes,
                     (const char *)from + (size_t)(writes_table ? item : place) * bytes, bytes);
            }
        }
    }
    return TINE_OK;
}

TINE_INLINE void tine_copy_item(void *to, const void *from, size_t bytes) {
    if (bytes == 4) /* a constant size needs no call */
        tine_memcpy(to, from, 4);
    else
        tine_copy_bytes(to, from, bytes);
}

TINE_INLINE void tine_add_item_f32(void *to, const void *from, size_t bytes) {
    (void)bytes, *(float *)to += *(const float *)from;
}

TINE_INLINE void tine_add_item_i64(void *to, const void *from, size_t bytes) {
    (void)bytes, *(uint64_t *)to += *(const uint64_t *)from;
}

TINE_KERNEL tine_status tine_gather(const tine_gather_layer *layer, const void *table, const int64_t *indices,
                                    void *output) {
    return tine_move_items(layer, table, indices, output, 0, tine_copy_item);
}

TINE_KERNEL tine_status tine_scatter(const tine_scatter_layer *layer, const void *updates,
                                     const int64_t *indices, void *table) {
    return tine_move_items(layer, updates, indices, table, 1, tine_copy_item);
}

TINE_KERNEL tine_status tine_scatter_add_f32(const tine_scatter_add_f32_layer *layer, const float *updates,
                                             const int64_t *indices, float *table) {
    return tine_move_items(layer, updates, indices, table, 1, tine_add_item_f32);
}

TINE_KERNEL tine_status tine_scatter_add_i64(const tine_scatter_add_i64_layer *layer, const int64_t *updates,
                                             const int64_t *indices, int64_t *table) {
    return tine_move_items(layer, updates, indices, table, 1, tine_add_item_i64);
}

#endif
