/* Elementwise functions of the library, on dense rows of tensors that have one shape. */
#ifndef TINE_HIFI_ROWS_H
#define TINE_HIFI_ROWS_H

#include "hifi_library.h"

/* A layer uses the members that its function needs. */
typedef struct {
    int32_t columns, a_stride, b_stride, out_stride;
    float low, high, factor;
    tine_format input, output;
    tine_scale scale;
} tine_hifi_rows_layer;

/* Each defines tine_hifi_NAME, which evaluates `call` for the `count` elements at `a`, `b` and `out`. */
#define TINE_HIFI_UNARY(name, In, Out, call)                                                \
    typedef tine_hifi_rows_layer tine_hifi_##name##_layer;                                  \
    TINE_KERNEL int32_t tine_hifi_##name(const tine_hifi_rows_layer *layer, tine_rows rows, \
                                         const void *input, void *output) {                 \
        int32_t status = 0;                                                                 \
        for (int32_t row = rows.begin, count = layer->columns; row < rows.end; row++) {     \
            const In *a = (const In *)input + row * layer->a_stride;                        \
            void *out = (Out *)output + row * layer->out_stride;                            \
            status |= (call);                                                               \
        }                                                                                   \
        return status;                                                                      \
    }

#define TINE_HIFI_BINARY(name, Element, function)                                                      \
    typedef tine_hifi_rows_layer tine_hifi_##name##_layer;                                             \
    TINE_KERNEL int32_t tine_hifi_##name(const tine_hifi_rows_layer *layer, tine_rows rows,            \
                                         const Element *a, const Element *b, void *output) {           \
        int32_t status = 0;                                                                            \
        for (int32_t row = rows.begin; row < rows.end; row++)                                          \
            status |= function((Element *)output + row * layer->out_stride, a + row * layer->a_stride, \
                               b + row * layer->b_stride, layer->columns);                             \
        return status;                                                                                 \
    }

TINE_HIFI_UNARY(sigmoid_f32, float, float, xa_nn_vec_sigmoid_f32_f32(out, a, count))
TINE_HIFI_UNARY(tanh_f32, float, float, xa_nn_vec_tanh_f32_f32(out, a, count))
TINE_HIFI_UNARY(sqrt_f32, float, float, xa_nn_elm_sqrt_f32_f32(out, a, count))
TINE_HIFI_UNARY(rsqrt_f32, float, float, xa_nn_elm_rsqrt_f32_f32(out, a, count))
TINE_HIFI_UNARY(clamp_f32, float, float,
                xa_nn_vec_activation_min_max_f32_f32(out, a, layer->low, layer->high, count))
TINE_HIFI_UNARY(clamp_s8, int8_t, int8_t,
                xa_nn_vec_activation_min_max_8_8(out, a, layer->output.min, layer->output.max, count))
TINE_HIFI_UNARY(clamp_s16, int16_t, int16_t,
                xa_nn_vec_activation_min_max_16_16(out, a, layer->output.min, layer->output.max, count))
TINE_HIFI_UNARY(dequantize_s8, int8_t, float,
                xa_nn_elm_dequantize_asym8s_f32(out, a, layer->input.zero_point, layer->factor, count))
TINE_HIFI_UNARY(dequantize_s16, int16_t, float,
                xa_nn_elm_dequantize_asym16s_f32(out, a, 0, layer->factor, count))

#define TINE_HIFI_REQUANTIZE(name, In, Out, function)                                                       \
    TINE_HIFI_UNARY(name, In, Out,                                                                          \
                    function(out, a, layer->input.zero_point, layer->output.zero_point, layer->scale.shift, \
                             layer->scale.multiplier, count))

TINE_HIFI_REQUANTIZE(requantize_s8, int8_t, int8_t, xa_nn_elm_requantize_asym8s_asym8s)
TINE_HIFI_REQUANTIZE(requantize_s16, int16_t, int16_t, xa_nn_elm_requantize_asym16s_asym16s)
TINE_HIFI_REQUANTIZE(narrow_s16, int16_t, int8_t, xa_nn_elm_requantize_asym16s_asym8s)

TINE_HIFI_BINARY(add_f32, float, xa_nn_elm_add_f32xf32_f32)
TINE_HIFI_BINARY(sub_f32, float, xa_nn_elm_sub_f32xf32_f32)
TINE_HIFI_BINARY(mul_f32, float, xa_nn_elm_mul_f32xf32_f32)
TINE_HIFI_BINARY(div_f32, float, xa_nn_elm_div_f32xf32_f32)
TINE_HIFI_BINARY(minimum_s8, int8_t, xa_nn_elm_min_8x8_8)
TINE_HIFI_BINARY(maximum_s8, int8_t, xa_nn_elm_max_8x8_8)

#endif
