/* Sums and extremes of quantized [rows, size, inner] along the middle axis, for any widths. */
#ifndef TINE_REDUCE_INT_H
#define TINE_REDUCE_INT_H

#include "words.h"

typedef struct {
    int32_t size, inner;
    tine_format input, output;
    tine_scale scale;  /* of a sum */
    int32_t is_narrow; /* the sum is rescaled in 32 bits */
    int32_t sign;      /* of an extreme: 1 for the greatest, -1 for the least */
} tine_total_int_layer, tine_extreme_int_layer;

/* The elements that go into some lanes of the result. With one result per row, the lanes run along the row.
 */
typedef struct {
    int32_t first, count, stride, lanes, last_lanes;
} tine_column;

TINE_INLINE tine_column tine_column_at(const tine_total_int_layer *layer, int32_t row, int32_t i) {
    const int32_t first = row * layer->size * layer->inner + i,
                  lanes = tine_min(TINE_WORDS, layer->inner - i);
    if (layer->inner > 1) return (tine_column){first, layer->size, layer->inner, lanes, lanes};
    const int32_t vectors = (layer->size + TINE_WORDS - 1) / TINE_WORDS;
    return (tine_column){first, vectors, TINE_WORDS, TINE_WORDS, layer->size - (vectors - 1) * TINE_WORDS};
}

TINE_INLINE tine_vi tine_column_steps(tine_format format, const void *input, tine_column column, int32_t k,
                                      int32_t sign, int32_t filler) {
    const int32_t lanes = k == column.count - 1 ? column.last_lanes : column.lanes;
    const tine_vi steps = tine_read_steps(format, input, column.first + k * column.stride, lanes);
    return tine_vi_fill_rest(sign > 0 ? steps : tine_vi_sub(tine_vi_splat(0), steps), lanes, filler);
}

TINE_INLINE tine_vi tine_sum_column(tine_format format, const void *input, tine_column column, int32_t begin,
                                    int32_t end) {
    tine_vi sum = tine_vi_splat(0);
    for (int32_t k = begin; k < end; k++)
        sum = tine_vi_add(sum, tine_column_steps(format, input, column, k, 1, 0));
    return sum;
}

TINE_INLINE void tine_write_long_totals(const tine_total_int_layer *layer, const void *input,
                                        tine_column column, void *output, int32_t at, int32_t results) {
    enum { BLOCK = 32768 }; /* int16 numbers that surely fit 32 bits */
    int64_t totals[TINE_WORDS] = {0};
    for (int32_t k = 0, end; k < column.count; k = end) {
        int32_t sums[TINE_WORDS];
        end = k + tine_min(BLOCK, column.count - k);
        tine_vi_store_s32(sums, tine_sum_column(layer->input, input, column, k, end), TINE_WORDS);
        for (int32_t lane = 0; lane < column.lanes; lane++) totals[layer->inner > 1 ? lane : 0] += sums[lane];
    }
    for (int32_t lane = 0; lane < results; lane++)
        tine_write_step(layer->output, output, at + lane,
                        tine_rescale_wide(totals[lane], layer->scale.multiplier, layer->scale.shift));
}

TINE_KERNEL void tine_total_int(const tine_total_int_layer *layer, tine_rows rows, const void *input,
                                void *output) {
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t i = 0; i < layer->inner; i += TINE_WORDS) {
            const tine_column column = tine_column_at(layer, row, i);
            const int32_t at = row * layer->inner + i, results = tine_min(TINE_WORDS, layer->inner - i);
            if (!layer->is_narrow) {
                tine_write_long_totals(layer, input, column, output, at, results);
                continue;
            }
            tine_vi sum = tine_sum_column(layer->input, input, column, 0, column.count);
            if (layer->inner == 1) sum = tine_vi_splat((int32_t)tine_vi_sum_lanes(sum));
            tine_write_steps(layer->output, output, at, tine_vi_rescale(sum, layer->scale), results);
        }
    }
}

TINE_KERNEL void tine_extreme_int(const tine_extreme_int_layer *layer, tine_rows rows, const void *input,
                                  void *output) {
    enum { LOWEST = -65536 };
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t i = 0; i < layer->inner; i += TINE_WORDS) {
            const tine_column column = tine_column_at(layer, row, i);
            tine_vi best = tine_vi_splat(LOWEST);
            for (int32_t k = 0; k < column.count; k++)
                best =
                    tine_vi_max(best, tine_column_steps(layer->input, input, column, k, layer->sign, LOWEST));
            if (layer->inner == 1) best = tine_vi_splat(tine_vi_max_lanes(best));
            tine_write_steps(layer->output, output, row * layer->inner + i,
                             tine_vi_mul(best, tine_vi_splat(layer->sign)),
                             tine_min(TINE_WORDS, layer->inner - i));
        }
    }
}

#endif
