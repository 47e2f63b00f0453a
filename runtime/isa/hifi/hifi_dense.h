/* Dense layers and pointwise convolutions, as the library's matrix products. */
#ifndef TINE_HIFI_DENSE_H
#define TINE_HIFI_DENSE_H

#include "hifi_finish.h"

/* NOLINTBEGIN(readability-non-const-parameter): they are written through a struct */

/* The weights are [channels][depth]. One call computes `columns` of the channels. */
typedef struct {
    int32_t depth, columns, channels, a_stride;
    int32_t input_zero_point;
    tine_hifi_result result;
} tine_hifi_product, tine_hifi_dense_s8_layer, tine_hifi_dense_s16_layer, tine_hifi_dense_f32_layer;

/* Computes a part of the result from its rows `a`. */
typedef int32_t tine_hifi_multiplier(const tine_hifi_product *product, const tine_hifi_operands *operands,
                                     tine_hifi_part part, const void *a);

TINE_KERNEL int32_t tine_hifi_multiply_s8(const tine_hifi_product *product,
                                          const tine_hifi_operands *operands, tine_hifi_part part,
                                          const void *a) {
    const tine_hifi_result *result = &product->result;
    const WORD32 *scales = TINE_HIFI_POINTER(const WORD32, operands->scales + part.column);
    int8_t *c = (int8_t *)operands->output + part.row * result->stride + part.column;
    const int32_t status = xa_nn_matmul_per_chan_sym8sxasym8s_asym8s(
        c, (const WORD8 *)operands->weights + part.column * product->depth, (const WORD8 *)a,
        (const WORD32 *)operands->bias + part.column, part.columns, product->depth, product->depth, part.rows,
        product->a_stride, result->stride, 1, -product->input_zero_point, scales, scales + product->channels,
        result->format.zero_point);
    return status | tine_hifi_finish_s8(result, part, c);
}

/* Into any rows `c`, and without a clamp. */
TINE_KERNEL int32_t tine_hifi_products_s16(const tine_hifi_product *product,
                                           const tine_hifi_operands *operands, tine_hifi_part part,
                                           const void *a, int16_t *c, int32_t c_stride) {
    const WORD32 *scales = TINE_HIFI_POINTER(const WORD32, operands->scales + part.column);
    return xa_nn_matmul_per_chan_sym8sxsym16s_sym16s(
        c, (const WORD8 *)operands->weights + part.column * product->depth, (const WORD16 *)a,
        (const WORD64 *)operands->bias + part.column, part.columns, product->depth, product->depth, part.rows,
        product->a_stride, c_stride, 1, 0, scales, scales + product->channels, 0);
}

TINE_KERNEL int32_t tine_hifi_multiply_s16(const tine_hifi_product *product,
                                           const tine_hifi_operands *operands, tine_hifi_part part,
                                           const void *a) {
    const tine_hifi_result *result = &product->result;
    int16_t *c = (int16_t *)operands->output + part.row * result->stride + part.column;
    const int32_t status = tine_hifi_products_s16(product, operands, part, a, c, result->stride);
    return status | tine_hifi_finish_s16(result, part, c);
}

TINE_KERNEL int32_t tine_hifi_multiply_f32(const tine_hifi_product *product,
                                           const tine_hifi_operands *operands, tine_hifi_part part,
                                           const void *a) {
    const tine_hifi_result *result = &product->result;
    float *c = (float *)operands->output + part.row * result->stride + part.column;
    const int32_t status = xa_nn_matmul_f32xf32_f32(
        c, (const float *)operands->weights + part.column * product->depth, (const float *)a,
        (const float *)operands->bias + part.column, part.columns, product->depth, product->depth, part.rows,
        product->a_stride, result->stride, 1);
    return status | tine_hifi_finish_f32(result, part, c, operands->residual);
}

TINE_INLINE tine_hifi_part tine_hifi_whole_rows(const tine_hifi_product *product, tine_rows rows) {
    return (tine_hifi_part){rows.begin, rows.end - rows.begin, 0, product->columns};
}

TINE_KERNEL int32_t tine_hifi_dense_s8(const tine_hifi_dense_s8_layer *layer, tine_rows rows,
                                       const int8_t *input, const int8_t *weights, const int32_t *bias,
                                       const int32_t *scales, int8_t *output) {
    const tine_hifi_operands operands = {weights, bias, scales, NULL, output};
    return tine_hifi_multiply_s8(layer, &operands, tine_hifi_whole_rows(layer, rows),
                                 input + rows.begin * layer->a_stride);
}

TINE_KERNEL int32_t tine_hifi_dense_s16(const tine_hifi_dense_s16_layer *layer, tine_rows rows,
                                        const int16_t *input, const int8_t *weights, const int64_t *bias,
                                        const int32_t *scales, int16_t *output) {
    const tine_hifi_operands operands = {weights, bias, scales, NULL, output};
    return tine_hifi_multiply_s16(layer, &operands, tine_hifi_whole_rows(layer, rows),
                                  input + rows.begin * layer->a_stride);
}

TINE_KERNEL int32_t tine_hifi_dense_f32(const tine_hifi_dense_f32_layer *layer, tine_rows rows,
                                        const float *input, const float *weights, const float *bias,
                                        const float *residual, float *output) {
    const tine_hifi_operands operands = {weights, bias, NULL, residual, output};
    return tine_hifi_multiply_f32(layer, &operands, tine_hifi_whole_rows(layer, rows),
                                  input + rows.begin * layer->a_stride);
}

/* NOLINTEND(readability-non-const-parameter) */

#endif
