/* Rows of int8 on a C66x; the portable file of this name has the contracts. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "layers_s8.h"
#include "rescale_quads.h"

TINE_INLINE tine_quad tine_shrink_quad(tine_quad x, tine_scale scale) {
    return tine_scale_quad_down(x, tine_splat_quad(scale.multiplier), tine_splat_quad(scale.shift));
}

/* A product of int16 gives most of the headroom, and widens as it does. */
TINE_INLINE tine_quad tine_addends_s8(const int8_t *from, int32_t zero_point, tine_scale scale,
                                      int32_t lanes) {
    enum { BY_PRODUCT = 14 };
    const tine_halves steps =
        _dshl2(tine_load_steps_s8(from, zero_point, lanes), TINE_ADD_S8_HEADROOM - BY_PRODUCT);
    return tine_shrink_quad(_dmpy2(steps, tine_splat_halves(1 << BY_PRODUCT)), scale);
}

TINE_INLINE void tine_add_s8_quad(const tine_add_s8 *add, const int8_t *a, const int8_t *b, int8_t *output,
                                  int32_t lanes) {
    const tine_quad sums = tine_add_quads(tine_addends_s8(a, add->a_zero_point, add->a_scale, lanes),
                                          tine_addends_s8(b, add->b_zero_point, add->b_scale, lanes));
    tine_write_quad_s8(add->output, output, tine_shrink_quad(sums, add->sum_scale), lanes);
}

TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *parameters, int32_t count, const int8_t *a,
                                 const int8_t *b, int8_t *output) {
    const tine_add_s8 add = *parameters;
    int32_t i = 0;
    for (; i + TINE_QUAD <= count; i += TINE_QUAD)
        tine_add_s8_quad(&add, a + i, b + i, output + i, TINE_QUAD);
    if (i < count) tine_add_s8_quad(&add, a + i, b + i, output + i, count - i);
}

/* The output may be the input, so each load waits for the store before it. Four at a time share that wait. */
TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    const uint8_t *entries = (const uint8_t *)table;
    int32_t i = 0;
    for (; i + TINE_QUAD <= count; i += TINE_QUAD) {
        const uint32_t places = _mem4_const(input + i) ^ 0x80808080U;
        _mem4(output + i) = _packl4(_pack2(entries[places >> 24], entries[places >> 16 & 0xff]),
                                    _pack2(entries[places >> 8 & 0xff], entries[places & 0xff]));
    }
    for (; i < count; i++) output[i] = table[input[i] + 128];
}

#endif
