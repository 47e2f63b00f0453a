/* Reductions of [rows, size, inner] to [rows, inner], and running totals along rows. */
#ifndef TINE_REDUCE_H
#define TINE_REDUCE_H

#include "floats.h"
#include "loop_int.h"

enum { TINE_SUM, TINE_PRODUCT, TINE_MAXIMUM, TINE_MINIMUM };

typedef struct {
    int32_t size, inner, operation;
    int32_t divisor; /* of a float result */
} tine_reduce_f32_layer, tine_reduce_f16_layer, tine_reduce_i64_layer, tine_scan_f32_layer,
    tine_scan_i64_layer;

TINE_INLINE tine_vf tine_combine_f32(int32_t operation, tine_vf a, tine_vf b) {
    if (operation == TINE_SUM) return tine_vf_add(a, b);
    if (operation == TINE_PRODUCT) return tine_vf_mul(a, b);
    return operation == TINE_MAXIMUM ? tine_vf_maximum(a, b) : tine_vf_minimum(a, b);
}

TINE_INLINE int64_t tine_combine_i64(int32_t operation, int64_t a, int64_t b) {
    if (operation == TINE_SUM) return tine_int_add(a, b);
    if (operation == TINE_PRODUCT) return tine_int_mul(a, b);
    return operation == TINE_MAXIMUM ? tine_int_maximum(a, b) : tine_int_minimum(a, b);
}

TINE_INLINE float tine_neutral(int32_t operation) {
    static const float neutral[] = {0, 1, -TINE_INFINITY, TINE_INFINITY};
    return neutral[operation];
}

/* Combines `count` vectors, `stride` apart. Going in blocks keeps long sums accurate. */
TINE_INLINE tine_vf tine_fold(int32_t operation, const void *x, int32_t count, int32_t stride, int32_t lanes,
                              const int half) {
    enum { BLOCK = 256 };
    tine_vf total = tine_vf_splat(tine_neutral(operation));
    for (int32_t first = 0; first < count; first += BLOCK) {
        const int32_t end = first + tine_min(BLOCK, count - first);
        tine_vf part = tine_read_floats(x, first * stride, lanes, half);
        for (int32_t i = first + 1; i < end; i++)
            part = tine_combine_f32(operation, part, tine_read_floats(x, i * stride, lanes, half));
        total = tine_combine_f32(operation, total, part);
    }
    return total;
}

/* A dense row's total, in every lane. */
TINE_INLINE tine_vf tine_fold_row(int32_t operation, const void *x, int32_t count, const int half) {
    const int32_t vectors = count / TINE_LANES;
    float lanes[TINE_LANES];
    tine_vf_store(lanes, tine_fold(operation, x, vectors, TINE_LANES, TINE_LANES, half));
    tine_vf total = tine_vf_splat(lanes[0]);
    for (int32_t i = 1; i < TINE_LANES && vectors > 0; i++)
        total = tine_combine_f32(operation, total, tine_vf_splat(lanes[i]));
    for (int32_t i = vectors * TINE_LANES; i < count; i++)
        total = tine_combine_f32(operation, total, tine_vf_splat(tine_read_float(x, i, half)));
    return total;
}

TINE_INLINE void tine_reduce_with(int32_t operation, const tine_reduce_f32_layer *layer, tine_rows rows,
                                  const void *input, void *output, const int half) {
    const int32_t size = layer->size, inner = layer->inner;
    const tine_vf divisor = tine_vf_splat((float)layer->divisor);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t i = 0; i < inner; i += TINE_LANES) {
            const int32_t lanes = tine_min(TINE_LANES, inner - i);
            const void *x = (const char *)input + tine_float_bytes(row * size * inner + i, half);
            const tine_vf total = inner == 1 ? tine_fold_row(operation, x, size, half)
                                             : tine_fold(operation, x, size, inner, lanes, half);
            tine_write_floats(output, row * inner + i, tine_vf_div(total, divisor), lanes, half);
        }
    }
}

TINE_INLINE void tine_reduce_floats(const tine_reduce_f32_layer *layer, tine_rows rows, const void *input,
                                    void *output, const int half) {
    if (layer->operation == TINE_SUM) /* by far the most common, so it gets loops of its own */
        tine_reduce_with(TINE_SUM, layer, rows, input, output, half);
    else
        tine_reduce_with(layer->operation, layer, rows, input, output, half);
}

TINE_KERNEL void tine_reduce_f32(const tine_reduce_f32_layer *layer, tine_rows rows, const float *input,
                                 float *output) {
    tine_reduce_floats(layer, rows, input, output, 0);
}

TINE_KERNEL void tine_reduce_f16(const tine_reduce_f16_layer *layer, tine_rows rows, const tine_f16 *input,
                                 tine_f16 *output) {
    tine_reduce_floats(layer, rows, input, output, 1);
}

TINE_KERNEL void tine_reduce_i64(const tine_reduce_i64_layer *layer, tine_rows rows, const int64_t *input,
                                 int64_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t i = 0; i < layer->inner; i++) {
            const int64_t *x = input + row * layer->size * layer->inner + i;
            int64_t total = *x;
            for (int32_t k = 1; k < layer->size; k++)
                total = tine_combine_i64(layer->operation, total, x[k * layer->inner]);
            output[row * layer->inner + i] = total;
        }
    }
}

/* Kahan's method carries what each addition rounds off, so that a long running sum does not drift. */
TINE_KERNEL void tine_scan_f32(const tine_scan_f32_layer *layer, tine_rows rows, const float *input,
                               float *output) {
    for (int32_t row = rows.begin; row < rows.end; row++) {
        float total = tine_neutral(layer->operation), excess = 0;
        for (int32_t i = row * layer->size; i < (row + 1) * layer->size; i++) {
            const float x = input[i] - excess;
            const float next =
                tine_vf_first(tine_combine_f32(layer->operation, tine_vf_splat(total), tine_vf_splat(x)));
            excess = layer->operation == TINE_SUM && next > -TINE_INFINITY && next < TINE_INFINITY
                         ? (next - total) - x
                         : 0;
            output[i] = total = next;
        }
    }
}

TINE_KERNEL void tine_scan_i64(const tine_scan_i64_layer *layer, tine_rows rows, const int64_t *input,
                               int64_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const int32_t first = row * layer->size;
        output[first] = input[first];
        for (int32_t i = first + 1; i < first + layer->size; i++)
            output[i] = tine_combine_i64(layer->operation, output[i - 1], input[i]);
    }
}

#endif
