/* The 64-bit sums of wide layers, in 32-bit lanes. A sum is high * 2^16 + low, with low from 0 to 2^16 - 1.
 */
#ifndef TINE_WIDE_SUMS_H
#define TINE_WIDE_SUMS_H

#include "halves.h"

/* A layer's parameters are these rows, each with a number per output channel. */
enum { TINE_BIAS_HIGH, TINE_BIAS_LOW, TINE_MULTIPLIER, TINE_SHIFT, TINE_WIDE_PARAMETERS };

typedef struct {
    tine_vi high, low;
} tine_wide_sum;

TINE_INLINE tine_wide_sum tine_load_wide(const int32_t *high, int32_t to_low, int32_t lanes) {
    return (tine_wide_sum){tine_vi_load_s32(high, lanes), tine_vi_load_s32(high + to_low, lanes)};
}

/* The compiler has proved that the products are within 2^31 - 2^16. */
TINE_INLINE tine_wide_sum tine_add_chunk(tine_wide_sum sum, tine_vi products) {
    const tine_vi low = tine_vi_add(sum.low, products);
    return (tine_wide_sum){tine_vi_add(sum.high, tine_vi_shift_right(low, tine_vi_splat(16))),
                           tine_vi_and(low, tine_vi_splat(0xffff))};
}

/* The product with the multiplier is shifted by 15 - shift in three steps: `early`, up to 16, is part of the
 * multiplication, then comes `late`, and then the last bit, which rounds. */
typedef struct {
    tine_vi multiplier, high_multiplier, early, late;
    tine_vi least, most; /* of the high part */
} tine_wide_scale;

TINE_INLINE tine_vi tine_halve_upwards(tine_vi x) {
    return tine_vi_shift_right(tine_vi_add(x, tine_vi_splat(1)), tine_vi_splat(1));
}

TINE_INLINE tine_wide_scale tine_load_wide_scale(const int32_t *parameters, int32_t channels, int32_t lanes) {
    const tine_vi full = tine_vi_load_s32(parameters + TINE_MULTIPLIER * channels, lanes);
    const tine_vi bits =
        tine_vi_sub(tine_vi_splat(14), tine_vi_load_s32(parameters + TINE_SHIFT * channels, lanes));
    tine_wide_scale scale;
    scale.multiplier =
        tine_vi_min(tine_halve_upwards(tine_vi_shift_right(full, tine_vi_splat(15))), tine_vi_splat(0x7fff));
    scale.early = tine_vi_min(bits, tine_vi_splat(16));
    scale.late = tine_vi_sub(bits, scale.early);
    scale.high_multiplier = tine_vi_shift_left(scale.multiplier, tine_vi_sub(tine_vi_splat(16), scale.early));
    scale.least = tine_vi_shift_left(tine_vi_splat(-1), scale.early);
    scale.most = tine_vi_sub(tine_vi_splat(-1), scale.least);
    return scale;
}

/* Equals tine_rescale_wide once narrowed, if the shift is below 14 and a sum beyond 2^32 - 2^16 either cannot
 * occur or gives the output's bound anyway. */
TINE_INLINE tine_vi tine_rescale_short(tine_wide_sum sum, const tine_wide_scale *scale) {
    const tine_vi high = tine_vi_min(tine_vi_max(sum.high, scale->least), scale->most);
    const tine_vi product =
        tine_vi_add(tine_vi_mul(high, scale->high_multiplier),
                    tine_vi_shift_right(tine_vi_mul(sum.low, scale->multiplier), scale->early));
    return tine_halve_upwards(tine_vi_shift_right(product, scale->late));
}

#endif
