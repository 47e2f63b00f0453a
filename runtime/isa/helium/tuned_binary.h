/* The commonest arithmetic on dense rows of one width; the portable file of this name has the contract. */
#ifndef TINE_TUNED_BINARY_H
#define TINE_TUNED_BINARY_H

#include "binary_layer.h"
#include "eights.h"
#include "round_shift.h"

TINE_INLINE tine_vi tine_scale_down(tine_vi x, tine_scale scale) {
    return tine_vi_round_shift(vqrdmulhq_n_s32(x, scale.multiplier), -scale.shift);
}

TINE_INLINE void tine_multiply_row_int(const tine_binary_int_layer *layer, const void *a, const void *b,
                                       void *output, const int bytes) {
    const int32_t count = layer->shape.sizes[3];
    const int16_t a_zero_point = (int16_t)layer->a.zero_point, b_zero_point = (int16_t)layer->b.zero_point;
    const tine_format format = layer->output;
    const tine_scale scale = layer->scale;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 8) {
        int16x8_t x = tine_load_eight(bytes, a, i, count - i), y = tine_load_eight(bytes, b, i, count - i);
        if (bytes == 1) x = vsubq_n_s16(x, a_zero_point), y = vsubq_n_s16(y, b_zero_point);
        x = tine_merge_eight(tine_scale_down(vmullbq_int_s16(x, y), scale),
                             tine_scale_down(vmulltq_int_s16(x, y), scale));
        if (bytes == 1) x = vqaddq_n_s16(x, (int16_t)format.zero_point);
        x = vminq_s16(vmaxq_s16(x, vdupq_n_s16((int16_t)format.min)), vdupq_n_s16((int16_t)format.max));
        tine_store_eight(bytes, output, i, x, count - i);
    }
}

/* Or a difference. */
TINE_INLINE void tine_add_row_s16(const tine_binary_int_layer *layer, const int16_t *a, const int16_t *b,
                                  int16_t *output) {
    const int32_t count = layer->shape.sizes[3], headroom = layer->headroom,
                  sign = layer->operation == TINE_INT_ADD ? 1 : -1;
    const tine_scale a_scale = layer->a_scale, b_scale = layer->b_scale, scale = layer->scale;
    const tine_vi min = tine_vi_splat(layer->output.min), max = tine_vi_splat(layer->output.max);
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const tine_vi x = tine_scale_down(vshlq_r_s32(tine_vi_load_s16(a + i, count - i), headroom), a_scale);
        const tine_vi y = tine_scale_down(vshlq_r_s32(tine_vi_load_s16(b + i, count - i), headroom), b_scale);
        const tine_vi sum = tine_scale_down(vmlaq_n_s32(x, y, sign), scale);
        tine_vi_store_s16(output + i, tine_vi_min(tine_vi_max(sum, min), max), count - i);
    }
}

TINE_KERNEL void tine_binary_dense_rows(const tine_binary_int_layer *layer, tine_rows rows, const void *a,
                                        const void *b, void *output) {
    for (tine_row row = tine_before_rows(rows); tine_next_row(&layer->shape, &row);) {
        if (layer->output.bytes == 1)
            tine_multiply_row_int(layer, (const int8_t *)a + row.a, (const int8_t *)b + row.b,
                                  (int8_t *)output + row.out, 1);
        else if (layer->operation == TINE_INT_MUL)
            tine_multiply_row_int(layer, (const int16_t *)a + row.a, (const int16_t *)b + row.b,
                                  (int16_t *)output + row.out, 2);
        else
            tine_add_row_s16(layer, (const int16_t *)a + row.a, (const int16_t *)b + row.b,
                             (int16_t *)output + row.out);
    }
}

TINE_INLINE int tine_tuned_binary(const tine_binary_int_layer *layer, tine_rows rows, const void *a,
                                  const void *b, void *output) {
    const int32_t bytes = layer->output.bytes, operation = layer->operation;
    const int is_dense = layer->shape.a[3] == 1 && layer->shape.b[3] == 1 && layer->shape.out[3] == 1;
    const int is_known =
        operation == TINE_INT_MUL || (bytes == 2 && (operation == TINE_INT_ADD || operation == TINE_INT_SUB));
    if (!is_dense || !is_known || layer->a.bytes != bytes || layer->b.bytes != bytes ||
        layer->scale.shift > 0)
        return 0;
    tine_binary_dense_rows(layer, rows, a, b, output);
    return 1;
}

#endif
