/* Integer layer norm and RMS norm along rows. The output may be the input. */
#ifndef TINE_NORM_INT_H
#define TINE_NORM_INT_H

#include "batches.h"
#include "fixed_math.h"
#include "moments.h"

/* A row's energy is its length times the sum of its variance and epsilon, in steps squared. A deviation from
 * the mean, times `unit` and over the energy's root, is the normalised number: at most 2^29. */
typedef struct {
    int32_t columns, in_stride, out_stride;
    int32_t is_centred; /* 0 for the RMS norm */
    tine_format input, output;
    int32_t energy_bits;            /* below its binary point */
    int32_t epsilon, epsilon_shift; /* its share of the energy */
    int32_t unit, unit_shift;       /* as in a tine_scale, but with any shift */
    int32_t gain;                   /* where there is none per column */
    int32_t fraction_bits;          /* of the output's steps, after the gain and in the bias */
} tine_norm_int_layer;

/* x / divisor, cut towards zero, given UINT32_MAX / divisor. Small cores take far longer over a 64-bit
 * division than over these two or three estimates, none of which is too great. */
TINE_INLINE int64_t tine_divide_long(int64_t x, uint32_t divisor, uint32_t inverse) {
    uint64_t rest = (uint64_t)(x < 0 ? -x : x), quotient = 0;
    while (rest >= divisor) {
        uint64_t estimate = (rest >> 32) * inverse + ((rest & UINT32_MAX) * inverse >> 32);
        estimate += estimate == 0;
        quotient += estimate;
        rest -= estimate * divisor;
    }
    return x < 0 ? -(int64_t)quotient : (int64_t)quotient;
}

/* The normalised number is ((x - centre) * 2^bits - offset) * scale. */
typedef struct {
    int32_t centre, bits, offset;
    tine_scale scale;
} tine_moments;

/* The sums are exact, so a large mean costs no accuracy. The less a row varies, the more bits its mean gets.
 */
TINE_INLINE tine_moments tine_row_moments(const tine_norm_int_layer *layer, const void *input, int32_t first,
                                          uint32_t inverse) {
    const uint32_t count = (uint32_t)layer->columns;
    int64_t sum = 0, squares = tine_sum_squares(layer->input, input, first, layer->columns,
                                                layer->is_centred ? &sum : NULL);
    const int32_t centre = (int32_t)tine_divide_long(sum, count, inverse);
    const int64_t rest = (int32_t)(sum - (int64_t)centre * layer->columns);
    squares -= centre * (sum + rest);
    const int64_t energy = (squares << layer->energy_bits) -
                           tine_divide_long(rest * rest << layer->energy_bits, count, inverse) +
                           ((int64_t)layer->epsilon << layer->epsilon_shift);
    const int32_t bits = squares >> 30 ? 14 : 30 - (tine_bit_length((uint32_t)squares) + 1) / 2;
    const tine_scale unit = {layer->unit, 0};
    const tine_moments moments = {
        centre, bits, (int32_t)tine_divide_long(rest * ((int32_t)1 << bits), count, inverse),
        tine_scale_product(tine_fixed_rsqrt(energy ? energy : 1, layer->unit_shift - bits), unit)};
    return moments;
}

typedef struct {
    const tine_norm_int_layer *layer;
    tine_moments moments;
    const void *input;
    const int32_t *gains, *biases;
    void *output;
    int32_t in, out;
} tine_norm_job;

TINE_INLINE void tine_norm_batch(const void *work, int32_t at, int32_t lanes, const int parts) {
    const tine_norm_job *job = work;
    const tine_moments moments = job->moments;
    const int32_t part_lanes = parts > 1 ? TINE_WORDS : lanes;
    tine_vi x[TINE_BATCH_PARTS], gains[TINE_BATCH_PARTS];
    tine_read_batch(job->layer->input, job->input, job->in + at, 1, lanes, parts, x);
    TINE_UNROLL
    for (int i = 0; i < parts; i++) {
        x[i] =
            tine_vi_shift_left(tine_vi_sub(x[i], tine_vi_splat(moments.centre)), tine_vi_splat(moments.bits));
        x[i] = tine_vi_sub(x[i], tine_vi_splat(moments.offset));
        gains[i] = tine_vi_splat(job->layer->gain);
    }
    if (job->gains) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            gains[i] = tine_vi_load_s32(job->gains + at + i * TINE_WORDS, part_lanes);
    }
    tine_rescale_batch(x, parts, moments.scale);
    tine_apply_to_batch(tine_vi_multiply_high, x, gains, parts);
    if (job->biases) {
        TINE_UNROLL
        for (int i = 0; i < parts; i++)
            x[i] = tine_vi_add(x[i], tine_vi_load_s32(job->biases + at + i * TINE_WORDS, part_lanes));
    }
    tine_round_shift_batch(x, parts, job->layer->fraction_bits);
    tine_write_batch(job->layer->output, job->output, job->out + at, 1, lanes, parts, x);
}

/* The gains and the biases may be NULL. */
TINE_KERNEL void tine_norm_int(const tine_norm_int_layer *parameters, tine_rows rows, const void *input,
                               const int32_t *gains, const int32_t *biases, void *output) {
    const tine_norm_int_layer layer = *parameters; /* a copy, which stores cannot alias */
    const uint32_t inverse = UINT32_MAX / (uint32_t)layer.columns;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const int32_t in = row * layer.in_stride;
        const tine_norm_job job = {&layer, tine_row_moments(&layer, input, in, inverse),
                                   input,  gains,
                                   biases, output,
                                   in,     row * layer.out_stride};
        tine_walk_batches(tine_norm_batch, &job, layer.columns, 1);
    }
}

#endif
