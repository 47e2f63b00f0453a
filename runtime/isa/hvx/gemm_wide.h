/* The matrix product of wide layers on HVX; isa/portable/gemm_wide.h has the contract.
 *
 * A sum is 2^8 times the products of the high bytes, plus those of the low bytes. Kept apart, each fits 32
 * bits for any usual depth, so they stay in registers from the bias to the result and need no chunks. */
#ifndef TINE_GEMM_WIDE_H
#define TINE_GEMM_WIDE_H

#include "folds.h"
#include "widened_patches.h"

enum { TINE_HVX_DEEPEST = 1 << 15, TINE_HVX_MOST_PATCHES = 64 };

/* One or two vectors of a panel's columns. */
typedef struct {
    int32_t rows, lanes, width;
    const int16_t *patches;
    const int32_t *patch_sums;
    const int8_t *weights;
    const int32_t *parameters;
    char *output;
} tine_wide_strip;

typedef struct {
    tine_vw high, low;
} tine_split_sum;

/* Writes a whole number of fours. */
TINE_INLINE void tine_sum_patches(const int16_t *patches, int32_t rows, int32_t depth, int32_t *totals) {
    const int32_t whole = (depth - 1) & -TINE_HALVES, rest = 2 * (depth - whole), ones = 0x01010101;
    const int32_t last = (rows - 1) * depth;
    TINE_NO_UNROLL
    for (int32_t row = 0; row < rows; row += 4) {
        const int16_t *starts[4];
        tine_vw sums[4];
        TINE_UNROLL
        for (int i = 0; i < 4; i++) {
            starts[i] = patches + tine_min((row + i) * depth, last);
            sums[i] = Q6_Vw_vdmpy_VhRb(
                Q6_V_vand_QV(Q6_Q_vsetq2_R(rest), tine_vb_load_part(starts[i] + whole, rest)), ones);
        }
        TINE_NO_UNROLL
        for (int32_t k = 0; k < whole; k += TINE_HALVES) {
            TINE_UNROLL
            for (int i = 0; i < 4; i++)
                sums[i] = Q6_Vw_vdmpyacc_VwVhRb(sums[i], tine_vb_load(starts[i] + k), ones);
        }
        int64_t pairs[2];
        tine_hvx_fold_four(sums, pairs);
        TINE_UNROLL
        for (int i = 0; i < 4; i++) totals[row + i] = tine_hvx_total(pairs, i);
    }
}

/* The products are within 2^37, so a bias beyond 2^38 saturates the result just as 2^38 does. */
TINE_INLINE tine_split_sum tine_split_bias(tine_wide_sum bias) {
    const tine_vw high =
        tine_vi_min(tine_vi_max(bias.high, tine_vi_splat(-(1 << 22))), tine_vi_splat(1 << 22));
    return (tine_split_sum){Q6_Vw_vasl_VwR(high, 8), bias.low};
}

/* tine_rescale_short. Only the lower half of `low` counts, which is what vmpye reads. */
TINE_INLINE tine_vw tine_rescale_split(tine_split_sum sum, const tine_wide_scale *scale) {
    const tine_vw low = Q6_Vw_vaslacc_VwVwR(sum.low, sum.high, 8);
    tine_vw high = Q6_Vw_vasr_VwR(Q6_Vw_vasracc_VwVwR(sum.high, sum.low, 8), 8);
    high = tine_vi_shift_left(tine_vi_min(tine_vi_max(high, scale->least), scale->most),
                              tine_vi_sub(tine_vi_splat(16), scale->early));
    const tine_vw product =
        Q6_Vw_vmpyieacc_VwVwVuh(Q6_Vw_vmpye_VwVuh(scale->high_multiplier, low), high, scale->multiplier);
    return Q6_Vw_vavg_VwVw_rnd(tine_vi_shift_right(product, scale->late), Q6_V_vzero());
}

TINE_INLINE void tine_multiply_split(tine_split_sum (*sums)[2], const int rows, const int vectors,
                                     int32_t depth, const int16_t *a, const int8_t *weights, int32_t width) {
    TINE_NO_UNROLL
    for (int32_t k = 0; k < depth / TINE_S8_DEPTH_GROUP;
         k++, a += TINE_S8_DEPTH_GROUP, weights += TINE_S8_DEPTH_GROUP * width) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const int64_t group = *(const tine_split_group *)(a + i * depth);
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const tine_vb weight = tine_vb_load_aligned(weights + j * TINE_HVX_BYTES);
                sums[i][j].low = Q6_Vuw_vrmpyacc_VuwVubRub(sums[i][j].low, weight, (int32_t)group);
                sums[i][j].high = Q6_Vw_vrmpyacc_VwVubRb(sums[i][j].high, weight, (int32_t)(group >> 32));
            }
        }
    }
}

TINE_INLINE void tine_store_wide_rows(tine_halves *results, const int rows, int32_t bytes, int32_t lanes,
                                      char *to, int32_t step) {
    if (bytes == 1) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) results[i] = Q6_Vb_vpacke_VhVh(results[i], results[i]);
    }
    if (bytes * lanes == TINE_HVX_BYTES) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) tine_vb_store(to + i * step, results[i]);
        return;
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) tine_vb_store_part(to + i * step, results[i], bytes * lanes);
}

/* All of a strip's rows, which are a multiple of `rows`. */
TINE_INLINE void tine_multiply_strip(const tine_conv_wide_layer *layer, const tine_wide_strip *source,
                                     const int rows, const int vectors) {
    const tine_wide_strip strip = *source; /* copies, which the stores cannot alias */
    const tine_format format = layer->output;
    const int32_t channels = layer->patches.groups * layer->columns, depth = layer->depth,
                  step = layer->patches.window.out_stride * format.bytes;
    tine_split_sum biases[2];
    tine_wide_scale scales[2];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) {
        const int32_t *parameters = strip.parameters + j * TINE_WORDS;
        const int32_t lanes = j + 1 < vectors ? TINE_WORDS : strip.lanes - j * TINE_WORDS;
        biases[j] = tine_split_bias(tine_load_wide(parameters, channels, lanes));
        scales[j] = tine_load_wide_scale(parameters, channels, lanes);
    }
    TINE_NO_UNROLL
    for (int32_t row = 0; row < strip.rows; row += rows) {
        tine_split_sum sums[4][2];
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const int32_t total = strip.patch_sums[row + i]; /* the weights' offset adds 2^7 times this */
            TINE_UNROLL
            for (int j = 0; j < vectors; j++)
                sums[i][j] = (tine_split_sum){tine_vi_sub(biases[j].high, tine_vi_splat(total >> 1)),
                                              tine_vi_sub(biases[j].low, tine_vi_splat((total & 1) << 7))};
        }
        tine_multiply_split(sums, rows, vectors, depth, strip.patches + row * depth, strip.weights,
                            strip.width);
        tine_halves results[4];
        TINE_UNROLL
        for (int i = 0; i < rows; i++)
            results[i] =
                tine_hvx_narrow_halves(format, tine_rescale_split(sums[i][0], &scales[0]),
                                       tine_rescale_split(sums[i][vectors - 1], &scales[vectors - 1]));
        tine_store_wide_rows(results, rows, format.bytes, strip.lanes, strip.output + row * step, step);
    }
}

TINE_KERNEL void tine_multiply_strip_by_fours(const tine_conv_wide_layer *layer,
                                              const tine_wide_strip *strip) {
    if (strip->lanes > TINE_WORDS)
        tine_multiply_strip(layer, strip, 4, 2);
    else
        tine_multiply_strip(layer, strip, 4, 1);
}

TINE_KERNEL void tine_multiply_strip_by_ones(const tine_conv_wide_layer *layer,
                                             const tine_wide_strip *strip) {
    if (strip->lanes > TINE_WORDS)
        tine_multiply_strip(layer, strip, 1, 2);
    else
        tine_multiply_strip(layer, strip, 1, 1);
}

TINE_INLINE void tine_multiply_wide(const tine_conv_wide_layer *layer, int32_t rows, int16_t *patches,
                                    const int8_t *weights, const int32_t *parameters, void *output,
                                    int32_t at, int32_t *sums) {
    const int32_t depth = layer->depth, fours = rows & -4, bytes = layer->output.bytes;
    const int stays_in_registers =
        !layer->has_long_sums && depth <= TINE_HVX_DEEPEST && rows <= TINE_HVX_MOST_PATCHES;
    if (stays_in_registers) tine_sum_patches(patches, rows, depth, sums);
    tine_prepare_patches_s16(patches, rows * depth);
    if (!stays_in_registers) {
        tine_multiply_in_chunks(layer, rows, patches, weights, parameters, output, at, sums);
        return;
    }
    for (int32_t column = 0; column < layer->columns; column += TINE_HALVES) {
        const int32_t panel = column & -TINE_S8_PANEL;
        tine_wide_strip strip = {
            .rows = fours,
            .lanes = tine_min(TINE_HALVES, layer->columns - column),
            .width = tine_min(TINE_S8_PANEL, tine_round_up(layer->columns - panel, TINE_S8_GRANULE)),
            .patches = patches,
            .patch_sums = sums,
            .weights = weights + panel * depth + (column - panel) * TINE_S8_DEPTH_GROUP,
            .parameters = parameters + column,
            .output = (char *)output + (at + column) * bytes};
        if (fours > 0) tine_multiply_strip_by_fours(layer, &strip);
        if (fours == rows) continue;
        strip.rows = rows - fours;
        strip.patches += fours * depth;
        strip.patch_sums += fours;
        strip.output += fours * layer->patches.window.out_stride * bytes;
        tine_multiply_strip_by_ones(layer, &strip);
    }
}

#endif
