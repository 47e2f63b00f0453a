/* Quantized tensors of either width as vectors of int32 steps: the stored numbers less the zero point. */
#ifndef TINE_WORDS_H
#define TINE_WORDS_H

#include "round_shift.h"

TINE_INLINE int32_t tine_read_step(tine_format format, const void *tensor, int32_t at) {
    return (format.bytes == 1 ? ((const int8_t *)tensor)[at] : ((const int16_t *)tensor)[at]) -
           format.zero_point;
}

TINE_INLINE void tine_write_step(tine_format format, void *tensor, int32_t at, int32_t steps) {
    if (format.bytes == 1)
        ((int8_t *)tensor)[at] = (int8_t)tine_narrow(steps, format);
    else
        ((int16_t *)tensor)[at] = (int16_t)tine_narrow(steps, format);
}

/* The lanes past `lanes` are some other numbers of the format. */
TINE_INLINE tine_vi tine_read_steps(tine_format format, const void *tensor, int32_t at, int32_t lanes) {
    if (format.bytes == 2) return tine_vi_load_s16((const int16_t *)tensor + at, lanes);
    return tine_vi_sub(tine_vi_load_s8((const int8_t *)tensor + at, lanes), tine_vi_splat(format.zero_point));
}

/* Saturates. */
TINE_INLINE void tine_write_steps(tine_format format, void *tensor, int32_t at, tine_vi steps,
                                  int32_t lanes) {
    const tine_vi stored = tine_vi_add(steps, tine_vi_splat(format.zero_point));
    const tine_vi bounded =
        tine_vi_min(tine_vi_max(stored, tine_vi_splat(format.min)), tine_vi_splat(format.max));
    if (format.bytes == 1)
        tine_vi_store_s8((int8_t *)tensor + at, bounded, lanes);
    else
        tine_vi_store_s16((int16_t *)tensor + at, bounded, lanes);
}

/* The same for elements any distance apart. */
TINE_INLINE tine_vi tine_read_strided(tine_format format, const void *tensor, int32_t at, int32_t stride,
                                      int32_t lanes) {
    if (stride == 1) return tine_read_steps(format, tensor, at, lanes);
    if (stride == 0) return tine_vi_splat(tine_read_step(format, tensor, at));
    TINE_GIVEN(lanes >= 1);
    int32_t gathered[TINE_WORDS];
    TINE_NO_UNROLL
    for (int32_t lane = 0; lane < lanes; lane++)
        gathered[lane] = tine_read_step(format, tensor, at + lane * stride);
    return tine_vi_fill_rest(tine_vi_load_s32(gathered, lanes), lanes, 0);
}

TINE_INLINE void tine_write_strided(tine_format format, void *tensor, int32_t at, int32_t stride,
                                    tine_vi steps, int32_t lanes) {
    if (stride == 1) {
        tine_write_steps(format, tensor, at, steps, lanes);
        return;
    }
    TINE_GIVEN(lanes <= TINE_WORDS);
    int32_t spilled[TINE_WORDS];
    tine_vi_store_s32(spilled, steps, TINE_WORDS);
    TINE_NO_UNROLL
    for (int32_t lane = 0; lane < lanes; lane++)
        tine_write_step(format, tensor, at + lane * stride, spilled[lane]);
}

/* tine_rescale_any in each lane. */
TINE_INLINE tine_vi tine_vi_rescale(tine_vi x, tine_scale scale) {
    if (scale.shift <= 0)
        return tine_vi_round_shift(tine_vi_multiply_high(x, tine_vi_splat(scale.multiplier)), -scale.shift);
    const int32_t limit = (int32_t)1 << (30 - scale.shift);
    x = tine_vi_min(tine_vi_max(x, tine_vi_splat(-limit)), tine_vi_splat(limit));
    return tine_vi_multiply_high(tine_vi_shift_left(x, tine_vi_splat(scale.shift)),
                                 tine_vi_splat(scale.multiplier));
}

#endif
