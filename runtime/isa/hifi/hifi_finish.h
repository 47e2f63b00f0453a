/* What follows a product: the library's own have neither a clamp nor a residual. */
#ifndef TINE_HIFI_FINISH_H
#define TINE_HIFI_FINISH_H

#include "hifi_library.h"

/* A layer uses the members for its types. */
typedef struct {
    int32_t stride, residual_stride; /* from row to row */
    tine_format format;
    int32_t is_clamped;
    float low, high;
} tine_hifi_result;

typedef struct {
    const void *weights, *bias;
    const int32_t *scales; /* every channel's multiplier, and then every channel's shift */
    const float *residual; /* may be NULL */
    void *output;
} tine_hifi_operands;

/* Rows and columns of a result. */
typedef struct {
    int32_t row, rows, column, columns;
} tine_hifi_part;

/* One long row if they adjoin, since every call checks its arguments. */
TINE_INLINE tine_hifi_part tine_hifi_joined(tine_hifi_part part, int32_t stride) {
    if (stride == part.columns) part.columns *= part.rows, part.rows = 1;
    return part;
}

TINE_KERNEL int32_t tine_hifi_finish_s8(const tine_hifi_result *result, tine_hifi_part part, int8_t *first) {
    int32_t status = 0;
    part = tine_hifi_joined(part, result->stride);
    for (int32_t i = 0; result->is_clamped && i < part.rows; i++)
        status |= xa_nn_vec_activation_min_max_8_8(first + i * result->stride, first + i * result->stride,
                                                   result->format.min, result->format.max, part.columns);
    return status;
}

TINE_KERNEL int32_t tine_hifi_finish_s16(const tine_hifi_result *result, tine_hifi_part part,
                                         int16_t *first) {
    int32_t status = 0;
    part = tine_hifi_joined(part, result->stride);
    for (int32_t i = 0; result->is_clamped && i < part.rows; i++)
        status |= xa_nn_vec_activation_min_max_16_16(first + i * result->stride, first + i * result->stride,
                                                     result->format.min, result->format.max, part.columns);
    return status;
}

/* `residual` is the whole layer's. */
TINE_KERNEL int32_t tine_hifi_finish_f32(const tine_hifi_result *result, tine_hifi_part part, float *first,
                                         const float *residual) {
    int32_t status = 0;
    if (!residual || result->residual_stride == part.columns) part = tine_hifi_joined(part, result->stride);
    for (int32_t i = 0; i < part.rows; i++) {
        float *row = first + i * result->stride;
        if (residual)
            status |= xa_nn_elm_add_f32xf32_f32(
                row, row, residual + (part.row + i) * result->residual_stride + part.column, part.columns);
        if (result->is_clamped)
            status |= xa_nn_vec_activation_min_max_f32_f32(row, row, result->low, result->high, part.columns);
    }
    return status;
}

#endif
