/* The stand-in's matrix products. */
#ifndef TINE_STAND_IN_NNLIB_PRODUCTS_H
#define TINE_STAND_IN_NNLIB_PRODUCTS_H

#include "nnlib_common.h"

/* The bias and the scales of a layer's channels. A float layer has only the bias. */
typedef struct {
    int type;
    const void *bias;
    int in_zero_bias;
    const int *multipliers, *shifts;
    int out_zero_bias;
} nn_channels;

typedef struct {
    WORD64 whole;
    float real;
} nn_sum;

static int nn_check_channels(const nn_channels *channels, int count) {
    const int type = channels->type;
    NN_DEMAND((uintptr_t)channels->bias % (type == NN_S16 ? sizeof(WORD64) : sizeof(int)) == 0);
    if (type == NN_F32) return 0;
    NN_DEMAND(nn_is_pointer(channels->multipliers, sizeof(int)) &&
              nn_is_pointer(channels->shifts, sizeof(int)));
    NN_DEMAND(type == NN_S8
                  ? nn_is_number(-channels->in_zero_bias, type) && nn_is_number(channels->out_zero_bias, type)
                  : channels->in_zero_bias == 0 && channels->out_zero_bias == 0);
    for (int i = 0; i < count; i++) NN_DEMAND(nn_within(channels->shifts[i], -31, type == NN_S8 ? 31 : 15));
    return 0;
}

static WORD64 nn_byte_products(const WORD8 *weights, const WORD8 *in, int zero_bias, int count) {
    enum { RUN = 32 }; /* a fixed length, which compilers vectorise */
    WORD64 sum = 0;
    int i = 0;
    for (; i + RUN <= count; i += RUN) {
        int run = 0;
        for (int j = 0; j < RUN; j++) run += weights[i + j] * (WORD16)(in[i + j] + zero_bias);
        sum += run;
    }
    for (; i < count; i++) sum += (WORD64)weights[i] * (in[i] + zero_bias);
    return sum;
}

static void nn_add_products(nn_sum *sum, const nn_channels *channels, const void *weights, int first_weight,
                            const void *in, int first_input, int count) {
    if (channels->type == NN_S8)
        sum->whole += nn_byte_products((const WORD8 *)weights + first_weight, (const WORD8 *)in + first_input,
                                       channels->in_zero_bias, count);
    for (int i = 0; channels->type == NN_S16 && i < count; i++)
        sum->whole +=
            (WORD64)((const WORD8 *)weights)[first_weight + i] * ((const WORD16 *)in)[first_input + i];
    for (int i = 0; channels->type == NN_F32 && i < count; i++)
        sum->real += ((const float *)weights)[first_weight + i] * ((const float *)in)[first_input + i];
}

/* An int16 layer has a multiplier of 15 bits, and rounds once. */
static void nn_store_sum(nn_sum sum, const nn_channels *channels, int channel, void *out, int at) {
    const void *bias = channels->bias;
    if (channels->type == NN_F32) {
        ((float *)out)[at] = sum.real + (bias ? ((const float *)bias)[channel] : 0);
        return;
    }
    const int multiplier = channels->multipliers[channel], shift = channels->shifts[channel];
    if (channels->type == NN_S8) {
        const WORD64 total = sum.whole + (bias ? ((const int *)bias)[channel] : 0);
        nn_set(out, NN_S8, at, nn_rescale(total, multiplier, shift) + channels->out_zero_bias);
    } else {
        const WORD64 total = sum.whole + (bias ? ((const WORD64 *)bias)[channel] : 0);
        nn_set(out, NN_S16, at,
               nn_round_up(total * nn_clamp(nn_round_up(multiplier, 16), 0, INT16_MAX), 15 - shift));
    }
}

static int nn_matmul(void *out, const void *matrix, const void *in, const nn_channels *channels,
                     STAND_IN_MATRIX) {
    const size_t bytes = (size_t)channels->type;
    NN_DEMAND(nn_is_pointer(out, bytes) && nn_is_pointer(in, bytes) &&
              nn_is_pointer(matrix, bytes == NN_F32 ? bytes : 1));
    NN_DEMAND(rows > 0 && depth > 0 && row_stride >= depth && vector_step && out_step && out_stride);
    NN_DEMAND(nn_check_channels(channels, rows) == 0);
    for (int vector = 0; vector < vectors; vector++) {
        for (int row = 0; row < rows; row++) {
            nn_sum sum = {0, 0};
            nn_add_products(&sum, channels, matrix, row * row_stride, in, vector * vector_step, depth);
            nn_store_sum(sum, channels, row, out, vector * out_step + row * out_stride);
        }
    }
    return 0;
}

#define NN_MATRIX rows, depth, row_stride, vectors, vector_step, out_step, out_stride

int xa_nn_matmul_per_chan_sym8sxasym8s_asym8s(WORD8 *out, const WORD8 *matrix, const WORD8 *in,
                                              const int *bias, STAND_IN_MATRIX, STAND_IN_SCALES(const int)) {
    const nn_channels channels = {NN_S8, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_matmul(out, matrix, in, &channels, NN_MATRIX);
}

int xa_nn_matmul_per_chan_sym8sxsym16s_sym16s(WORD16 *out, const WORD8 *matrix, const WORD16 *in,
                                              const WORD64 *bias, STAND_IN_MATRIX,
                                              STAND_IN_SCALES(const int)) {
    const nn_channels channels = {NN_S16, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_matmul(out, matrix, in, &channels, NN_MATRIX);
}

int xa_nn_matmul_f32xf32_f32(float *out, const float *matrix, const float *in, const float *bias,
                             STAND_IN_MATRIX) {
    const nn_channels channels = {.type = NN_F32, .bias = bias};
    return nn_matmul(out, matrix, in, &channels, NN_MATRIX);
}

int xa_nn_matXvec_acc_batch_sym8sx8_asym16s(WORD16 *out, const WORD8 *matrix, const WORD8 *in,
                                            const int *bias, int rows, int depth, int row_stride,
                                            int multiplier, int shift, int out_zero_bias, int vectors) {
    NN_DEMAND(nn_is_pointer(out, sizeof *out) && matrix && in && nn_is_pointer(bias, sizeof *bias));
    NN_DEMAND(rows > 0 && depth > 0 && row_stride >= depth && vectors >= 0);
    NN_DEMAND(nn_within(shift, -31, 31) && nn_is_number(out_zero_bias, NN_S16));
    for (int at = 0; at < vectors * rows; at++) {
        const int row = at % rows;
        const WORD64 sum =
            bias[row] + nn_byte_products(matrix + row * row_stride, in + at / rows * depth, 0, depth);
        nn_set(out, NN_S16, at, out[at] + nn_rescale(sum, multiplier, shift) + out_zero_bias);
    }
    return 0;
}

static WORD64 nn_short_products(const WORD16 *a, const WORD16 *b, int count) {
    WORD64 sum = 0;
    for (int i = 0; i < count; i++) sum += (WORD64)a[i] * b[i];
    return sum;
}

/* HiFi 4's demands, which include those of HiFi 5. */
#define NN_DEMAND_ONE_PRODUCT()                                                                           \
    NN_DEMAND(nn_is_pointer(out, sizeof *out) && nn_is_pointer(matrix, 8) && nn_is_pointer(in, 8) &&      \
              nn_is_pointer(bias, sizeof *bias) && rows > 0 && depth > 0 && row_stride >= depth &&        \
              depth % 4 == 0 && row_stride % 4 == 0 && !matrix_2 && !in_2 && !depth_2 && !row_stride_2 && \
              !shift && !bias_shift)

/* NOLINTBEGIN(readability-non-const-parameter): the library's prototypes */
int xa_nn_matXvec_16x16_32(int *out, STAND_IN_TWO_PRODUCTS) {
    NN_DEMAND_ONE_PRODUCT();
    for (int row = 0; row < rows; row++)
        out[row] = (int)nn_clamp(bias[row] + nn_short_products(matrix + row * row_stride, in, depth),
                                 INT32_MIN, INT32_MAX);
    return 0;
}

int xa_nn_matXvec_16x16_64(WORD64 *out, STAND_IN_TWO_PRODUCTS) {
    NN_DEMAND_ONE_PRODUCT();
    for (int row = 0; row < rows; row++)
        out[row] = bias[row] + nn_short_products(matrix + row * row_stride, in, depth);
    return 0;
}
/* NOLINTEND(readability-non-const-parameter) */

#endif
