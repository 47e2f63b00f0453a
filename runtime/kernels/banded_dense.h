/* Dense layers whose weights are a filter bank, stored as filter_bank.h has it. */
#ifndef TINE_BANDED_DENSE_H
#define TINE_BANDED_DENSE_H

#include "words.h"

typedef struct {
    int32_t columns, input_stride, output_stride, residual_stride;
} tine_bands;

typedef struct {
    tine_bands bands;
    float low, high;
} tine_banded_dense_f32_layer;

/* The weights are int8 if there are scales. The bias and the residual may be NULL too. */
TINE_KERNEL void tine_banded_dense_f32(const tine_banded_dense_f32_layer *layer, tine_rows rows,
                                       const float *input, const int32_t *spans, const void *weights,
                                       const float *scales, const float *bias, const float *residual,
                                       float *output) {
    const tine_bands bands = layer->bands;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t i = 0, at = 0; i < bands.columns; i++) {
            const float *x = input + row * bands.input_stride + spans[2 * i];
            float sum = 0;
            TINE_NO_UNROLL
            for (int32_t left = spans[2 * i + 1]; left > 0; left--, at++)
                sum += *x++ * (scales ? (float)((const int8_t *)weights)[at] : ((const float *)weights)[at]);
            if (scales) sum *= scales[i];
            if (bias) sum += bias[i];
            if (residual) sum += residual[row * bands.residual_stride + i];
            output[row * bands.output_stride + i] = sum < layer->low    ? layer->low
                                                    : sum > layer->high ? layer->high
                                                                        : sum;
        }
    }
}

typedef struct {
    tine_bands bands;
    tine_format input, output;
    int32_t is_wide; /* which rule rescales */
} tine_banded_dense_int_layer;

/* `scales` has each column's multiplier and shift. */
TINE_KERNEL void tine_banded_dense_int(const tine_banded_dense_int_layer *layer, tine_rows rows,
                                       const void *input, const int32_t *spans, const int8_t *weights,
                                       const int32_t *scales, const int64_t *bias, void *output) {
    const tine_bands bands = layer->bands;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const int8_t *weight = weights;
        for (int32_t i = 0; i < bands.columns; i++) {
            int64_t sum = bias[i];
            int32_t at = row * bands.input_stride + spans[2 * i];
            TINE_NO_UNROLL
            for (int32_t left = spans[2 * i + 1]; left > 0; left--)
                sum += (int64_t)tine_read_step(layer->input, input, at++) * *weight++;
            const int32_t steps = layer->is_wide
                                      ? tine_rescale_wide(sum, scales[2 * i], scales[2 * i + 1])
                                      : tine_rescale((int32_t)sum, scales[2 * i], scales[2 * i + 1]);
            tine_write_step(layer->output, output, row * bands.output_stride + i, steps);
        }
    }
}

#endif
