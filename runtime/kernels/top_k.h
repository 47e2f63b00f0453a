/* The positions of each row's best elements, best first. The output itself serves as a heap. */
#ifndef TINE_TOP_K_H
#define TINE_TOP_K_H

#include "base.h"

typedef struct {
    int32_t size, count;
    int32_t bytes; /* of an element: a half, a float or an int64 */
    int32_t smallest;
} tine_top_k_layer;

/* An integer that grows with the element's merit. NaN counts as the largest number, and -0 as 0. */
TINE_INLINE int64_t tine_merit(const tine_top_k_layer *layer, const void *row, int64_t position) {
    int64_t key;
    if (layer->bytes == sizeof(uint16_t)) {
        const int32_t bits = ((const uint16_t *)row)[position], magnitude = bits & INT16_MAX;
        key = magnitude > 0x7c00 ? INT16_MAX : bits > magnitude ? -magnitude : magnitude;
    } else if (layer->bytes == sizeof(float)) {
        int32_t bits;
        tine_memcpy(&bits, (const float *)row + position, sizeof bits);
        const int32_t magnitude = bits & INT32_MAX;
        key = magnitude > 0x7f800000 ? INT32_MAX : bits < 0 ? -magnitude : magnitude;
    } else {
        key = ((const int64_t *)row)[position];
    }
    return layer->smallest ? ~key : key;
}

TINE_INLINE int tine_is_worse(const tine_top_k_layer *layer, const void *row, int64_t a, int64_t b) {
    const int64_t merit_a = tine_merit(layer, row, a), merit_b = tine_merit(layer, row, b);
    return merit_a < merit_b || (merit_a == merit_b && a > b);
}

/* Puts `position` at or below `slot` of a heap that has its worst element on top. */
TINE_KERNEL void tine_sift(const tine_top_k_layer *layer, const void *row, int64_t *heap, int32_t count,
                           int32_t slot, int64_t position) {
    while (slot < count / 2) {
        int32_t child = 2 * slot + 1;
        if (child + 1 < count && tine_is_worse(layer, row, heap[child + 1], heap[child])) child++;
        if (!tine_is_worse(layer, row, heap[child], position)) break;
        heap[slot] = heap[child];
        slot = child;
    }
    heap[slot] = position;
}

TINE_KERNEL void tine_top_k(const tine_top_k_layer *layer, tine_rows rows, const void *input,
                            int64_t *output) {
    const int32_t count = layer->count;
    const size_t row_bytes = (size_t)layer->size * (size_t)layer->bytes;
    for (int32_t index = rows.begin; index < rows.end; index++) {
        const void *row = (const char *)input + (size_t)index * row_bytes;
        int64_t *heap = output + index * count;
        for (int32_t i = count - 1; i >= 0; i--) tine_sift(layer, row, heap, count, i, i);
        for (int32_t i = count; i < layer->size; i++)
            if (tine_is_worse(layer, row, heap[0], i)) tine_sift(layer, row, heap, count, 0, i);
        for (int32_t left = count - 1; left > 0; left--) {
            const int64_t moved = heap[left];
            heap[left] = heap[0];
            tine_sift(layer, row, heap, left, 0, moved);
        }
    }
}

#endif
