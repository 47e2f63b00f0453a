/* The stand-in's elementwise functions and reductions of int8 and int16. */
#ifndef TINE_STAND_IN_NNLIB_INTEGERS_H
#define TINE_STAND_IN_NNLIB_INTEGERS_H

#include "nnlib_common.h"

typedef struct {
    const void *data;
    const int *shape;
    int zero_bias, shift, multiplier;
} nn_operand;

typedef struct {
    int type, zero_bias, shift, multiplier, low, high;
} nn_result;

static int nn_check_result(const nn_result *r) {
    NN_DEMAND(nn_is_number(r->zero_bias, r->type) && nn_within(r->shift, -31, 31));
    NN_DEMAND(nn_is_number(r->low, r->type) && nn_is_number(r->high, r->type) && r->low <= r->high);
    return 0;
}

static void nn_store_result(void *out, int at, const nn_result *r, WORD64 x) {
    nn_set(out, r->type, at,
           nn_clamp(nn_rescale(x, r->multiplier, r->shift) + r->zero_bias, r->low, r->high));
}

/* A sign of 0 multiplies. */
static int nn_combine(void *out, const int *out_shape, nn_result r, nn_operand a, nn_operand b, int headroom,
                      int sign) {
    NN_DEMAND(nn_check_broadcast(out, out_shape, a.data, a.shape, b.data, b.shape, r.type) == 0 &&
              nn_check_result(&r) == 0);
    NN_DEMAND(nn_is_number(-a.zero_bias, r.type) && nn_is_number(-b.zero_bias, r.type));
    NN_DEMAND(nn_within(a.shift, -31, 0) && nn_within(b.shift, -31, 0) && nn_within(headroom, 0, 31) &&
              (!sign || r.shift <= 0));
    for (int at = 0, count = nn_count(out_shape); at < count; at++) {
        const WORD64 x = nn_get(a.data, r.type, nn_source(a.shape, out_shape, at)) + a.zero_bias;
        const WORD64 y = nn_get(b.data, r.type, nn_source(b.shape, out_shape, at)) + b.zero_bias;
        nn_store_result(out, at, &r,
                        !sign ? x * y
                              : nn_rescale(x * (1LL << headroom), a.multiplier, a.shift) +
                                    sign * nn_rescale(y * (1LL << headroom), b.multiplier, b.shift));
    }
    return 0;
}

#define NN_SUM(name, Element, sign)                                                                      \
    STAND_IN_SUM(name, Element) {                                                                        \
        return nn_combine(out, out_shape,                                                                \
                          (nn_result){sizeof *out, out_zero_bias, shift, multiplier, low, high},         \
                          (nn_operand){a, a_shape, a_zero_bias, a_shift, a_multiplier},                  \
                          (nn_operand){b, b_shape, b_zero_bias, b_shift, b_multiplier}, headroom, sign); \
    }

NN_SUM(xa_nn_elm_add_broadcast_4D_asym8sxasym8s_asym8s, WORD8, 1)
NN_SUM(xa_nn_elm_sub_broadcast_4D_asym8sxasym8s_asym8s, WORD8, -1)
NN_SUM(xa_nn_elm_add_broadcast_4D_asym16sxasym16s_asym16s, WORD16, 1)
NN_SUM(xa_nn_elm_sub_broadcast_4D_asym16sxasym16s_asym16s, WORD16, -1)

int xa_nn_elm_mul_broadcast_4D_asym8sxasym8s_asym8s(WORD8 *out, const int *out_shape, int out_zero_bias,
                                                    int shift, int multiplier, int low, int high,
                                                    const WORD8 *a, const int *a_shape, int a_zero_bias,
                                                    const WORD8 *b, const int *b_shape, int b_zero_bias) {
    return nn_combine(out, out_shape, (nn_result){NN_S8, out_zero_bias, shift, multiplier, low, high},
                      (nn_operand){a, a_shape, a_zero_bias, 0, 0},
                      (nn_operand){b, b_shape, b_zero_bias, 0, 0}, 0, 0);
}

int xa_nn_elm_mul_broadcast_4D_sym16sxsym16s_sym16s(WORD16 *out, const int *out_shape, int shift,
                                                    int multiplier, int low, int high, const WORD16 *a,
                                                    const int *a_shape, const WORD16 *b, const int *b_shape) {
    return nn_combine(out, out_shape, (nn_result){NN_S16, 0, shift, multiplier, low, high},
                      (nn_operand){a, a_shape, 0, 0, 0}, (nn_operand){b, b_shape, 0, 0, 0}, 0, 0);
}

int xa_nn_elm_mul_sym16sxsym16s_asym8s(WORD8 *out, int out_zero_bias, int shift, int multiplier, int low,
                                       int high, const WORD16 *a, const WORD16 *b, int count) {
    const nn_result result = {NN_S8, out_zero_bias, shift, multiplier, low, high};
    NN_DEMAND(nn_is_map(out, NN_S8, a, NN_S16, count) && nn_is_map(out, NN_S8, b, NN_S16, count) &&
              nn_check_result(&result) == 0);
    for (int i = 0; i < count; i++) nn_store_result(out, i, &result, (WORD64)a[i] * b[i]);
    return 0;
}

#define NN_PAIRWISE(name, Element, formula)                                  \
    int name(Element out[], const Element *a, const Element *b, int count) { \
        NN_DEMAND(nn_is_map(out, sizeof *a, a, sizeof *a, count) &&          \
                  nn_is_map(out, sizeof *a, b, sizeof *a, count));           \
        for (int i = 0; i < count; i++) nn_set(out, sizeof *a, i, formula);  \
        return 0;                                                            \
    }

NN_PAIRWISE(xa_nn_elm_add_16x16_16, WORD16, a[i] + b[i])
NN_PAIRWISE(xa_nn_elm_min_8x8_8, WORD8, nn_min(a[i], b[i]))
NN_PAIRWISE(xa_nn_elm_max_8x8_8, WORD8, nn_max(a[i], b[i]))

static int nn_bound(void *out, const void *in, int type, int low, int high, int count) {
    NN_DEMAND(nn_is_map(out, type, in, type, count) && low <= high);
    for (int i = 0; i < count; i++) nn_set(out, type, i, nn_clamp(nn_get(in, type, i), low, high));
    return 0;
}

int xa_nn_vec_activation_min_max_8_8(WORD8 *out, const WORD8 *in, int low, int high, int count) {
    return nn_bound(out, in, NN_S8, low, high, count);
}

int xa_nn_vec_activation_min_max_16_16(WORD16 *out, const WORD16 *in, int low, int high, int count) {
    return nn_bound(out, in, NN_S16, low, high, count);
}

static nn_result nn_unclamped(int type, int zero_bias, int shift, int multiplier) {
    return (nn_result){type, zero_bias, shift, multiplier, -nn_top(type) - 1, nn_top(type)};
}

static int nn_requantize(void *out, nn_result r, const void *in, int type, int zero_bias, int count) {
    NN_DEMAND(nn_is_map(out, r.type, in, type, count) && nn_check_result(&r) == 0);
    NN_DEMAND(nn_is_number(zero_bias, type) && r.multiplier >= 0);
    for (int i = 0; i < count; i++) nn_store_result(out, i, &r, nn_get(in, type, i) - zero_bias);
    return 0;
}

#define NN_REQUANTIZE(name, In, Out)                                                               \
    STAND_IN_REQUANTIZE(name, In, Out) {                                                           \
        return nn_requantize(out, nn_unclamped(sizeof *out, out_zero_bias, shift, multiplier), in, \
                             sizeof *in, in_zero_bias, count);                                     \
    }

NN_REQUANTIZE(xa_nn_elm_requantize_asym8s_asym8s, WORD8, WORD8)
NN_REQUANTIZE(xa_nn_elm_requantize_asym16s_asym8s, WORD16, WORD8)
NN_REQUANTIZE(xa_nn_elm_requantize_asym16s_asym16s, WORD16, WORD16)

/* Without a `mean`, the maximum. The library has other arithmetic for a mean of one element, or with a factor
 * of 1. */
static int nn_reduce(STAND_IN_REDUCED(void), int type, const nn_result *mean, int zero_bias, void *scratch) {
    NN_DEMAND(nn_is_pointer(out, (size_t)type) && nn_is_pointer(in, (size_t)type) && out_shape && shape &&
              axes && scratch);
    const int bytes =
        xa_nn_reduce_getsize_nhwc(type == NN_S8 ? -4 : -7, shape, rank, axes, axis_count, mean != NULL);
    NN_DEMAND(bytes >= 0 && out_rank == 2 && shape[0] > 0 && shape[1] > 0 && out_shape[0] == 1 &&
              out_shape[1] == shape[1]);
    NN_DEMAND(!mean ||
              (nn_within(shape[0], 2, 1024) && nn_check_result(mean) == 0 && nn_is_number(zero_bias, type) &&
               mean->multiplier >= 0 && (mean->multiplier != 1 << 30 || mean->shift != 1)));
    nn_dirty(scratch, bytes);
    for (int column = 0; column < shape[1]; column++) {
        int sum = 0, peak = INT16_MIN;
        for (int row = 0; row < shape[0]; row++) {
            const int x = nn_get(in, type, row * shape[1] + column);
            if (mean) sum += x - zero_bias;
            peak = nn_max(peak, x);
        }
        if (mean)
            nn_store_result(out, column, mean, sum);
        else
            nn_set(out, type, column, peak);
    }
    nn_dirty(scratch, bytes);
    return 0;
}

#define NN_REDUCED out, out_shape, in, shape, axes, out_rank, rank, axis_count, sizeof *in

STAND_IN_MEAN(xa_nn_reduce_mean_4D_asym8s_asym8s, WORD8) {
    const nn_result mean = nn_unclamped(NN_S8, out_zero_bias, shift, multiplier);
    return nn_reduce(NN_REDUCED, &mean, in_zero_bias, scratch);
}

STAND_IN_MEAN(xa_nn_reduce_mean_4D_asym16s_asym16s, WORD16) {
    const nn_result mean = nn_unclamped(NN_S16, out_zero_bias, shift, multiplier);
    return nn_reduce(NN_REDUCED, &mean, in_zero_bias, scratch);
}

int xa_nn_reduce_max_4D_asym8s_asym8s(STAND_IN_REDUCED(WORD8), void *scratch) {
    return nn_reduce(NN_REDUCED, NULL, 0, scratch);
}

int xa_nn_reduce_max_4D_asym16s_asym16s(STAND_IN_REDUCED(WORD16), void *scratch) {
    return nn_reduce(NN_REDUCED, NULL, 0, scratch);
}

#endif
