/* Between int16 and the int32 numbers of the integer FFT. Counts are even. */
#ifndef TINE_FRAME_INT_H
#define TINE_FRAME_INT_H

#include "vector_int.h"

/* (x * window) >> drop, for a count that is a multiple of 8. Up to a vector beyond it may be written. */
TINE_INLINE void tine_window_frame(const int16_t *x, const int16_t *window, int32_t count, int32_t drop,
                                   int32_t *restrict to) {
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const int32_t lanes =
            TINE_WORDS <= 8 || count % TINE_WORDS == 0 ? TINE_WORDS : tine_min(TINE_WORDS, count - i);
        const tine_vi product =
            tine_vi_mul(tine_vi_load_s16(x + i, lanes), tine_vi_load_s16(window + i, lanes));
        tine_vi_store_s32(to + i, tine_vi_shift_right(product, tine_vi_splat(drop)), TINE_WORDS);
    }
}

TINE_INLINE void tine_narrow_words(const int32_t *x, int32_t drop, int16_t *to, int32_t lanes) {
    const tine_vi raised = tine_vi_add(tine_vi_load_s32(x, lanes), tine_vi_splat((int32_t)1 << drop >> 1));
    const tine_vi rounded = tine_vi_shift_right(raised, tine_vi_splat(drop));
    tine_vi_store_s16(
        to, tine_vi_min(tine_vi_max(rounded, tine_vi_splat(INT16_MIN)), tine_vi_splat(INT16_MAX)), lanes);
}

/* x / 2^drop, with ties upwards. It saturates. */
TINE_INLINE void tine_narrow_frame(const int32_t *x, int32_t count, int32_t drop, int16_t *restrict to) {
    const int32_t rest = count % TINE_WORDS, whole = count - rest;
    for (int32_t i = 0; i < whole; i += TINE_WORDS) tine_narrow_words(x + i, drop, to + i, TINE_WORDS);
    if (rest) tine_narrow_words(x + whole, drop, to + whole, rest);
}

#endif
