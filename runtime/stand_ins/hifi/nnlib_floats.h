/* The stand-in's functions of floats. Its approximations are not the library's, and it passes every
 * NaN on. */
#ifndef TINE_STAND_IN_NNLIB_FLOATS_H
#define TINE_STAND_IN_NNLIB_FLOATS_H

#include "nnlib_common.h"

#include <float.h>

/* e^x - 1, for x up to 0. */
static float nn_expm1(float x) {
    if (!(x > -128)) return x != x ? x : -1;
    if (x < -0x1p-3F) {
        const float half = nn_expm1(x / 2);
        return half * (half + 2);
    }
    float sum = 0;
    for (int power = 7; power > 0; power--) sum = (sum + 1) * x / (float)power;
    return sum;
}

static float nn_exp(float x) {
    if (!(x < -1)) return 1 + nn_expm1(x);
    const float half = x < -128 ? 0 : nn_exp(x / 2);
    return half * half;
}

static float nn_sigmoid(float x) {
    const float decay = nn_exp(x < 0 ? x : -x);
    return (x < 0 ? decay : 1) / (1 + decay);
}

static float nn_tanh(float x) {
    const float drop = nn_expm1(x < 0 ? 2 * x : -2 * x);
    return (x < 0 ? drop : -drop) / (drop + 2);
}

static float nn_root(float x) {
    if (x < 0) return __builtin_nanf("");
    if (!(x > 0) || x > FLT_MAX) return x;
    if (x < 0.25F || x > 4) return x < 1 ? nn_root(x * 4) / 2 : nn_root(x / 4) * 2;
    float root = 1;
    for (int step = 0; step < 6; step++) root = (root + x / root) / 2;
    return root;
}

static float nn_nearest(float x) {
    const volatile float moved = x + (x < 0 ? -0x1p23F : 0x1p23F);
    return x > -0x1p23F && x < 0x1p23F ? moved - (x < 0 ? -0x1p23F : 0x1p23F) : x;
}

#define NN_UNARY(name, works_in_place, formula)                                                  \
    STAND_IN_UNARY(name) {                                                                       \
        NN_DEMAND(nn_is_map(out, NN_F32, in, NN_F32, count) && ((works_in_place) || out != in)); \
        for (int i = 0; i < count; i++) out[i] = (formula);                                      \
        return 0;                                                                                \
    }

NN_UNARY(xa_nn_vec_sigmoid_f32_f32, 0, nn_sigmoid(in[i]))
NN_UNARY(xa_nn_vec_tanh_f32_f32, 0, nn_tanh(in[i]))
NN_UNARY(xa_nn_vec_relu_std_f32_f32, 1, in[i] < 0 ? 0 : in[i])
NN_UNARY(xa_nn_elm_sqrt_f32_f32, 1, nn_root(in[i]))
NN_UNARY(xa_nn_elm_rsqrt_f32_f32, 1, 1 / nn_root(in[i]))
NN_UNARY(xa_nn_elm_round_f32_f32, 1, nn_nearest(in[i]))

STAND_IN_UNARY(xa_nn_vec_softmax_f32_f32) {
    NN_DEMAND(nn_is_map(out, NN_F32, in, NN_F32, count) && out != in);
    float peak = in[0], total = 0;
    for (int i = 0; i < count; i++) peak = in[i] > peak ? in[i] : peak;
    for (int i = 0; i < count; i++) total += out[i] = nn_exp(in[i] - peak);
    for (int i = 0; i < count; i++) out[i] *= 1 / total;
    return 0;
}

#define NN_BINARY(name, formula)                                                                         \
    STAND_IN_BINARY(name) {                                                                              \
        NN_DEMAND(nn_is_map(out, NN_F32, a, NN_F32, count) && nn_is_map(out, NN_F32, b, NN_F32, count)); \
        for (int i = 0; i < count; i++) {                                                                \
            const float x = a[i], y = b[i];                                                              \
            out[i] = (formula);                                                                          \
        }                                                                                                \
        return 0;                                                                                        \
    }

#define NN_BROADCAST(name, formula)                                                                       \
    STAND_IN_BROADCAST(name) {                                                                            \
        NN_DEMAND(nn_check_broadcast(out, out_shape, a, a_shape, b, b_shape, NN_F32) == 0);               \
        for (int i = 0, count = nn_count(out_shape); i < count; i++) {                                    \
            const float x = a[nn_source(a_shape, out_shape, i)], y = b[nn_source(b_shape, out_shape, i)]; \
            out[i] = (formula);                                                                           \
        }                                                                                                 \
        return 0;                                                                                         \
    }

NN_BINARY(xa_nn_elm_add_f32xf32_f32, x + y)
NN_BINARY(xa_nn_elm_sub_f32xf32_f32, x - y)
NN_BINARY(xa_nn_elm_mul_f32xf32_f32, (x * y))
NN_BINARY(xa_nn_elm_div_f32xf32_f32, x / y)
NN_BINARY(xa_nn_elm_mul_acc_f32xf32_f32, out[i] + x * y)
NN_BROADCAST(xa_nn_elm_sub_broadcast_4D_f32xf32_f32, x - y)

#if STAND_IN_HIFI == 5
NN_BINARY(xa_nn_elm_min_f32xf32_f32, x < y || x != x ? x : y)
NN_BINARY(xa_nn_elm_max_f32xf32_f32, x > y || x != x ? x : y)
NN_BROADCAST(xa_nn_elm_add_broadcast_4D_f32xf32_f32, x + y)
NN_BROADCAST(xa_nn_elm_mul_broadcast_4D_f32xf32_f32, (x * y))
NN_BROADCAST(xa_nn_elm_div_broadcast_4D_f32xf32_f32, x / y)
#endif

int xa_nn_vec_activation_min_max_f32_f32(float *out, const float *in, float low, float high, int count) {
    NN_DEMAND(nn_is_map(out, NN_F32, in, NN_F32, count) && !(high < low));
    for (int i = 0; i < count; i++) out[i] = in[i] < low ? low : in[i] > high ? high : in[i];
    return 0;
}

int xa_nn_memset_f32_f32(float *out, float number, int count) {
    NN_DEMAND(nn_is_pointer(out, NN_F32) && count > 0);
    for (int i = 0; i < count; i++) out[i] = number;
    return 0;
}

/* Ties go away from zero, and a NaN to the greatest number, as in Xtensa's conversion. */
static int nn_quantize(void *out, int type, const float *in, float scale, int zero_bias, int count) {
    NN_DEMAND(nn_is_map(out, type, in, NN_F32, count) && nn_is_number(zero_bias, type));
    NN_DEMAND(scale != 0 && scale >= -FLT_MAX && scale <= FLT_MAX);
    for (int i = 0; i < count; i++) {
        const float steps = in[i] * (1 / scale);
        const int halves = steps < -0x1p20F ? -(1 << 21) : steps < 0x1p20F ? (int)(2 * steps) : 1 << 21;
        nn_set(out, type, i, nn_round_away(halves, 1) + zero_bias);
    }
    return 0;
}

int xa_nn_elm_quantize_f32_asym8s(WORD8 *out, const float *in, float scale, int zero_bias, int count) {
    return nn_quantize(out, NN_S8, in, scale, zero_bias, count);
}

int xa_nn_elm_quantize_f32_asym16s(WORD16 *out, const float *in, float scale, int zero_bias, int count) {
    return nn_quantize(out, NN_S16, in, scale, zero_bias, count);
}

static int nn_dequantize(float *out, const void *in, int type, int zero_bias, float scale, int count) {
    NN_DEMAND(nn_is_map(out, NN_F32, in, type, count) && nn_is_number(zero_bias, type));
    for (int i = 0; i < count; i++) out[i] = (float)(nn_get(in, type, i) - zero_bias) * scale;
    return 0;
}

int xa_nn_elm_dequantize_asym8s_f32(float *out, const WORD8 *in, int zero_bias, float scale, int count) {
    return nn_dequantize(out, in, NN_S8, zero_bias, scale, count);
}

int xa_nn_elm_dequantize_asym16s_f32(float *out, const WORD16 *in, int zero_bias, float scale, int count) {
    return nn_dequantize(out, in, NN_S16, zero_bias, scale, count);
}

#endif
