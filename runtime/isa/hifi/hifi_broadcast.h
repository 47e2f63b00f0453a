/* The library's arithmetic on two dense tensors of four axes, which broadcast. */
#ifndef TINE_HIFI_BROADCAST_H
#define TINE_HIFI_BROADCAST_H

#include "hifi_library.h"

typedef struct {
    int32_t axis; /* of the rows; those before it have one element */
    int32_t a_shape[4], b_shape[4], out_shape[4];
    tine_format a, b, output;
    int32_t headroom;
    tine_scale a_scale, b_scale, scale;
} tine_hifi_broadcast_layer;

/* Gives the shape of a tensor's part in those rows, and returns where that starts. */
TINE_KERNEL int32_t tine_hifi_cut(const int32_t *whole, int32_t axis, tine_rows rows, WORD32 *shape) {
    int32_t row_length = 1;
    for (int32_t i = 0; i < 4; i++) {
        shape[i] = whole[i];
        if (i > axis) row_length *= whole[i];
    }
    if (whole[axis] == 1) return 0;
    shape[axis] = rows.end - rows.begin;
    return rows.begin * row_length;
}

/* Defines tine_hifi_NAME, which evaluates `call` for `a`, `b` and `out`, with their shapes. */
#define TINE_HIFI_BROADCAST(name, Element, call)                                                 \
    typedef tine_hifi_broadcast_layer tine_hifi_##name##_layer;                                  \
    TINE_KERNEL int32_t tine_hifi_##name(const tine_hifi_broadcast_layer *layer, tine_rows rows, \
                                         const Element *a, const Element *b, void *out) {        \
        WORD32 a_shape[4], b_shape[4], out_shape[4];                                             \
        a += tine_hifi_cut(layer->a_shape, layer->axis, rows, a_shape);                          \
        b += tine_hifi_cut(layer->b_shape, layer->axis, rows, b_shape);                          \
        out = (Element *)out + tine_hifi_cut(layer->out_shape, layer->axis, rows, out_shape);    \
        return (call);                                                                           \
    }

#define TINE_HIFI_SUM(name, Element, function)                                                              \
    TINE_HIFI_BROADCAST(name, Element,                                                                      \
                        function(out, out_shape, layer->output.zero_point, layer->scale.shift,              \
                                 layer->scale.multiplier, layer->output.min, layer->output.max, a, a_shape, \
                                 -layer->a.zero_point, layer->a_scale.shift, layer->a_scale.multiplier, b,  \
                                 b_shape, -layer->b.zero_point, layer->b_scale.shift,                       \
                                 layer->b_scale.multiplier, layer->headroom))

#define TINE_HIFI_BROADCAST_F32(name, function) \
    TINE_HIFI_BROADCAST(name, float, function(out, out_shape, a, a_shape, b, b_shape))

TINE_HIFI_SUM(add_s8, int8_t, xa_nn_elm_add_broadcast_4D_asym8sxasym8s_asym8s)
TINE_HIFI_SUM(sub_s8, int8_t, xa_nn_elm_sub_broadcast_4D_asym8sxasym8s_asym8s)
TINE_HIFI_SUM(add_s16, int16_t, xa_nn_elm_add_broadcast_4D_asym16sxasym16s_asym16s)
TINE_HIFI_SUM(sub_s16, int16_t, xa_nn_elm_sub_broadcast_4D_asym16sxasym16s_asym16s)
TINE_HIFI_BROADCAST(mul_s8, int8_t,
                    xa_nn_elm_mul_broadcast_4D_asym8sxasym8s_asym8s(
                        out, out_shape, layer->output.zero_point, layer->scale.shift, layer->scale.multiplier,
                        layer->output.min, layer->output.max, a, a_shape, -layer->a.zero_point, b, b_shape,
                        -layer->b.zero_point))
TINE_HIFI_BROADCAST(mul_s16, int16_t,
                    xa_nn_elm_mul_broadcast_4D_sym16sxsym16s_sym16s(out, out_shape, layer->scale.shift,
                                                                    layer->scale.multiplier,
                                                                    layer->output.min, layer->output.max, a,
                                                                    a_shape, b, b_shape))
TINE_HIFI_BROADCAST_F32(broadcast_sub_f32, xa_nn_elm_sub_broadcast_4D_f32xf32_f32)

#endif
