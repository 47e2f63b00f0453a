/* Walking a row in batches, and rescaling them. */
#ifndef TINE_BATCHES_H
#define TINE_BATCHES_H

#include "batch_products.h"

/* Works on `lanes` elements of a row from `at` on, which are `parts` vectors. */
typedef void tine_batch_work(const void *row, int32_t at, int32_t lanes, int parts);

/* Whole batches if the row's strides allow them, and then single vectors. */
TINE_INLINE void tine_walk_batches(tine_batch_work *work, const void *row, int32_t count,
                                   int allows_batches) {
    int32_t at = 0;
    if (TINE_BATCH_PARTS > 1 && allows_batches) {
        TINE_NO_UNROLL
        for (; count - at >= TINE_BATCH; at += TINE_BATCH) work(row, at, TINE_BATCH, TINE_BATCH_PARTS);
    }
    for (; at < count; at += TINE_WORDS) work(row, at, tine_min(TINE_WORDS, count - at), 1);
}

TINE_INLINE int tine_suits_batches(int32_t stride) { return stride >= 0 && stride <= 2; }

/* The result replaces a. */
TINE_INLINE void tine_apply_to_batch(tine_vi (*function)(tine_vi, tine_vi), tine_vi *a, const tine_vi *b,
                                     const int parts) {
    TINE_UNROLL
    for (int i = 0; i < parts; i++) a[i] = function(a[i], b[i]);
}

TINE_INLINE void tine_round_shift_batch(tine_vi *x, const int parts, int32_t count) {
    TINE_UNROLL
    for (int i = 0; i < parts; i++) x[i] = tine_vi_round_shift(x[i], count);
}

/* tine_rescale in each lane, by a scale whose shift is not positive. */
TINE_INLINE void tine_scale_down_batch(tine_vi *x, const int parts, tine_scale scale) {
    tine_multiply_batch_high(x, parts, scale.multiplier);
    tine_round_shift_batch(x, parts, -scale.shift);
}

TINE_INLINE void tine_shift_left_batch(tine_vi *x, const int parts, int32_t count) {
    TINE_UNROLL
    for (int i = 0; i < parts; i++) x[i] = tine_vi_shift_left(x[i], tine_vi_splat(count));
}

/* tine_rescale_any in each lane. */
TINE_INLINE void tine_rescale_batch(tine_vi *x, const int parts, tine_scale scale) {
    if (scale.shift > 0) {
        const int32_t limit = (int32_t)1 << (30 - scale.shift);
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            x[i] = tine_vi_min(tine_vi_max(x[i], tine_vi_splat(-limit)), tine_vi_splat(limit));
        tine_shift_left_batch(x, parts, scale.shift);
    }
    tine_scale_down_batch(x, parts, (tine_scale){scale.multiplier, tine_min(scale.shift, 0)});
}

#endif
