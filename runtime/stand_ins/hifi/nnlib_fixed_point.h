/* The stand-in's sigmoid, tanh and softmax in fixed point. The library follows TFLite, so each of its
 * roundings is here. `q` is 15 or 31: the fraction bits of a number below 1. */
#ifndef TINE_STAND_IN_NNLIB_FIXED_POINT_H
#define TINE_STAND_IN_NNLIB_FIXED_POINT_H

#include "nnlib_common.h"

/* Rounded by the compiler, for either q. */
#define NN_FIXED(real, q) ((q) == 15 ? (WORD64)((real)*0x1p15 + 0.5) : (WORD64)((real)*0x1p31 + 0.5))

static WORD64 nn_times(WORD64 a, WORD64 b, int q) { return nn_round_up(a * b, q); }
static WORD64 nn_below_one(WORD64 x, int q) { return nn_clamp(x, 0, (1LL << q) - 1); }

/* e^-size, for a size with so many bits of fraction. */
static WORD64 nn_decay(WORD64 size, int bits, int q) {
    if (size == 0) return (1LL << q) - 1;
    const WORD64 quarter = 1LL << (bits - 2), quarters = (size - 1) / quarter;
    const WORD64 x = (quarter / 2 - (size - quarters * quarter)) * (1LL << (q - bits)),
                 square = nn_times(x, x, q);
    const WORD64 higher = nn_round_away(nn_times(square, square, q), 2) + nn_times(square, x, q);
    const WORD64 series = x + nn_round_away(nn_times(higher, NN_FIXED(1.0 / 3, q), q) + square, 1);
    /* e^-1/8, e^-1/4, and so on */
    const WORD64 powers[] = {NN_FIXED(0.882496902585, q),    NN_FIXED(0.778800783071, q),
                             NN_FIXED(0.606530659713, q),    NN_FIXED(0.367879441171, q),
                             NN_FIXED(0.135335283237, q),    NN_FIXED(0.0183156388887, q),
                             NN_FIXED(0.000335462627903, q), NN_FIXED(1.12535174719e-07, q)};
    WORD64 result = nn_below_one(powers[0] + nn_times(powers[0], series, q), q);
    for (int bit = 0; quarters >> bit; bit++)
        if (quarters >> bit & 1) result = bit < 7 ? nn_times(result, powers[bit + 1], q) : 0;
    return result;
}

/* 2 / (1 + x), with two whole bits. */
static WORD64 nn_inverse_mean(WORD64 x, int q) {
    const WORD64 mean = (x + (1LL << q)) / 2;
    WORD64 inverse = NN_FIXED(12.0 / 17, q) + nn_times(mean, -NN_FIXED(8.0 / 17, q), q);
    for (int step = 0; step < 3; step++)
        inverse += 4 * nn_times(inverse, (1LL << (q - 2)) - nn_times(mean, inverse, q), q);
    return inverse;
}

static int nn_is_function(const WORD16 *out, const WORD16 *in, int count) {
    return nn_is_map(out, NN_S16, in, NN_S16, count) && out != in;
}

int xa_nn_vec_sigmoid_16_16(WORD16 *out, const WORD16 *in, int count) {
    NN_DEMAND(nn_is_function(out, in, count));
    for (int i = 0; i < count; i++) {
        const WORD64 upper =
            nn_below_one(2 * nn_inverse_mean(nn_decay(nn_max(in[i], -in[i]), 12, 15), 15), 15);
        out[i] = (WORD16)(in[i] > 0 ? upper : in[i] < 0 ? INT16_MAX - upper : 1 << 14);
    }
    return 0;
}

int xa_nn_vec_tanh_16_16(WORD16 *out, const WORD16 *in, int whole_bits, int count) {
    NN_DEMAND(nn_is_function(out, in, count) && nn_within(whole_bits, 0, 6));
    for (int i = 0; i < count; i++) {
        const WORD64 inverse = nn_inverse_mean(nn_decay(nn_max(in[i], -in[i]), 14 - whole_bits, 15), 15);
        const WORD64 size = nn_clamp(4 * (inverse - (1 << 13)), INT16_MIN, INT16_MAX);
        out[i] = (WORD16)(in[i] > 0 ? size : in[i] < 0 ? -size : 0);
    }
    return 0;
}

int xa_nn_vec_softmax_asym8s_asym8s(WORD8 *out, const WORD8 *in, int least, int shift, int multiplier,
                                    int count, void *scratch) {
    NN_DEMAND(nn_is_map(out, NN_S8, in, NN_S8, count) && nn_is_pointer(scratch, NN_ALIGNMENT));
    NN_DEMAND(nn_within(shift, 0, 31) && multiplier >= 0);
    const int bytes = get_softmax_scratch_size(-4, -4, count);
    int *terms = (int *)scratch, peak = INT8_MIN, length = 0;
    WORD64 total = 0;
    nn_dirty(scratch, bytes);
    for (int i = 0; i < count; i++) peak = nn_max(peak, in[i]);
    for (int i = 0; i < count; i++) {
        terms[i] =
            in[i] - peak < least ? 0 : (int)nn_decay(-nn_rescale(in[i] - peak, multiplier, shift), 26, 31);
        total += nn_round_away(terms[i], 12);
    }
    NN_DEMAND(total > 0 && total <= INT32_MAX);
    while (total >> length) length++;
    const WORD64 inverse = nn_below_one(2 * nn_inverse_mean((total << (32 - length)) - (1LL << 31), 31), 31);
    for (int i = 0; i < count; i++)
        nn_set(out, NN_S8, i, nn_round_away(nn_times(terms[i], inverse, 31), length + 3) + INT8_MIN);
    nn_dirty(scratch, bytes);
    return 0;
}

#endif
