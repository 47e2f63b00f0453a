/* Sums of int8 that are broadcast across rows, on AVX-512; isa/portable/tuned_binary.h has the contract. */
#ifndef TINE_TUNED_BINARY_H
#define TINE_TUNED_BINARY_H

#include "add_s8.h"
#include "binary_layer.h"

TINE_INLINE int tine_tuned_binary(const tine_binary_int_layer *layer, tine_rows rows, const void *a,
                                  const void *b, void *output) {
    if (layer->operation != TINE_INT_ADD || layer->headroom != TINE_ADD_S8_HEADROOM || layer->scale.shift > 0)
        return 0;
    if (layer->a.bytes != 1 || layer->b.bytes != 1 || layer->output.bytes != 1) return 0;
    if (layer->shape.a[3] != 1 || layer->shape.b[3] != 1 || layer->shape.out[3] != 1) return 0;
    const tine_add_s8 add = {
        layer->a.zero_point, layer->b.zero_point,
        layer->a_scale,      layer->b_scale,
        layer->scale,        {layer->output.zero_point, layer->output.min, layer->output.max}};
    tine_adder adder;
    tine_prepare_adder(&adder, &add);
    for (tine_row row = tine_before_rows(rows); tine_next_row(&layer->shape, &row);)
        tine_add_row_by(&adder, layer->shape.sizes[3], (const int8_t *)a + row.a, (const int8_t *)b + row.b,
                        (int8_t *)output + row.out);
    return 1;
}

#endif
