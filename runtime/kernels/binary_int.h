/* Arithmetic on two quantized tensors of any widths. The output may be an input. */
#ifndef TINE_BINARY_INT_H
#define TINE_BINARY_INT_H

#include "batches.h"
#include "tuned_binary.h"
#include "vector_fixed_math.h"

/* a / b, for a from 0 to 2^30 and b from 1 to 2^16. The reciprocal gives a rough quotient, and once more that
 * of the remainder, after which it is at most 1 off. */
TINE_INLINE tine_vi tine_vi_divide(tine_vi a, tine_vi b) {
    const tine_vi zero = tine_vi_splat(0), one = tine_vi_splat(1);
    const tine_vi_binary divisor = tine_vi_split_binary(b);
    const tine_vi inverse = tine_vi_reciprocal_1p(divisor.fraction);
    tine_vi quotient =
        tine_vi_shift_right(tine_vi_twice(tine_vi_multiply_high(a, inverse)), divisor.exponent);
    tine_vi rest = tine_vi_sub(a, tine_vi_mul(quotient, b));
    quotient = tine_vi_add(
        quotient, tine_vi_shift_right(tine_vi_multiply_high(tine_vi_twice(rest), inverse), divisor.exponent));
    rest = tine_vi_sub(a, tine_vi_mul(quotient, b));
    quotient = tine_vi_select(tine_vi_is_less(rest, b), quotient, tine_vi_add(quotient, one));
    return tine_vi_select(tine_vi_is_less(rest, zero), tine_vi_sub(quotient, one), quotient);
}

TINE_INLINE tine_vi tine_vi_negate_if(tine_vi_mask mask, tine_vi x) {
    return tine_vi_select(mask, tine_vi_sub(tine_vi_splat(0), x), x);
}

/* Towards zero. Dividing by zero gives 2^30 with the dividend's sign. */
TINE_INLINE tine_vi tine_vi_quotient(tine_vi a, tine_vi b) {
    const tine_vi zero = tine_vi_splat(0), one = tine_vi_splat(1);
    const tine_vi_mask a_is_negative = tine_vi_is_less(a, zero), b_is_negative = tine_vi_is_less(b, zero);
    a = tine_vi_negate_if(a_is_negative, a);
    b = tine_vi_negate_if(b_is_negative, b);
    const tine_vi divisor = tine_vi_max(b, one);
    const tine_vi finite = TINE_WORDS == 1 ? tine_vi_splat(tine_vi_max_lanes(a) / tine_vi_max_lanes(divisor))
                                           : tine_vi_divide(a, divisor);
    const tine_vi size = tine_vi_select(tine_vi_is_less(zero, b), finite,
                                        tine_vi_shift_left(tine_vi_min(a, one), tine_vi_splat(30)));
    return tine_vi_negate_if(a_is_negative, tine_vi_negate_if(b_is_negative, size));
}

/* The result replaces a. Quotients come one vector at a time. */
TINE_INLINE void tine_combine_int(const tine_binary_int_layer *layer, tine_vi *a, tine_vi *b,
                                  const int parts) {
    if (layer->operation == TINE_INT_MUL) {
        tine_apply_to_batch(tine_vi_mul, a, b, parts);
        return;
    }
    if (parts == 1 && layer->operation == TINE_INT_DIV) {
        a[0] = tine_vi_quotient(tine_vi_shift_left(a[0], tine_vi_splat(layer->headroom)), b[0]);
        return;
    }
    tine_shift_left_batch(a, parts, layer->headroom);
    tine_shift_left_batch(b, parts, layer->headroom);
    tine_scale_down_batch(a, parts, layer->a_scale);
    tine_scale_down_batch(b, parts, layer->b_scale);
    if (layer->operation == TINE_INT_ADD)
        tine_apply_to_batch(tine_vi_add, a, b, parts);
    else if (layer->operation == TINE_INT_SUB)
        tine_apply_to_batch(tine_vi_sub, a, b, parts);
    else if (layer->operation == TINE_INT_MINIMUM)
        tine_apply_to_batch(tine_vi_min, a, b, parts);
    else
        tine_apply_to_batch(tine_vi_max, a, b, parts);
}

typedef struct {
    const tine_binary_int_layer *layer;
    const tine_row *row;
    const void *a, *b;
    void *output;
} tine_binary_job;

TINE_INLINE void tine_binary_batch(const void *work, int32_t at, int32_t lanes, const int parts) {
    const tine_binary_job *job = work;
    const tine_binary_int_layer *layer = job->layer;
    const int32_t a_stride = layer->shape.a[3], b_stride = layer->shape.b[3], stride = layer->shape.out[3];
    tine_vi a[TINE_BATCH_PARTS], b[TINE_BATCH_PARTS];
    tine_read_batch(layer->a, job->a, job->row->a + at * a_stride, a_stride, lanes, parts, a);
    tine_read_batch(layer->b, job->b, job->row->b + at * b_stride, b_stride, lanes, parts, b);
    tine_combine_int(layer, a, b, parts);
    tine_rescale_batch(a, parts, layer->scale);
    tine_write_batch(layer->output, job->output, job->row->out + at * stride, stride, lanes, parts, a);
}

TINE_KERNEL void tine_binary_int(const tine_binary_int_layer *parameters, tine_rows rows, const void *a,
                                 const void *b, void *output) {
    if (tine_tuned_binary(parameters, rows, a, b, output)) return;
    const tine_binary_int_layer layer = *parameters; /* a copy, which stores cannot alias */
    const int allows_batches = tine_suits_batches(layer.shape.a[3]) && tine_suits_batches(layer.shape.b[3]) &&
                               layer.shape.out[3] == 1 && layer.operation != TINE_INT_DIV;
    for (tine_row row = tine_before_rows(rows); tine_next_row(&parameters->shape, &row);)
        tine_walk_batches(tine_binary_batch, &(tine_binary_job){&layer, &row, a, b, output},
                          layer.shape.sizes[3], allows_batches);
}

#endif
