/* The parameters that int8 microkernels take. Those in isa/portable/ state each contract. */
#ifndef TINE_LAYERS_S8_H
#define TINE_LAYERS_S8_H

#include "fixed_point.h"

typedef struct {
    int32_t depth;   /* a multiple of TINE_S8_DEPTH_GROUP, as is a_stride */
    int32_t columns; /* output channels */
    int32_t a_stride, c_stride;
    tine_output_s8 output;
    /* Where the instruction set takes rows of any length and stride: by how much they fall short of the
     * depth. */
    int32_t shortfall;
} tine_gemm_s8;

typedef struct {
    int32_t channels, input_zero_point;
    tine_output_s8 output;
} tine_depthwise_s8;

/* Each operand loses its zero point, gains this many bits and is scaled (by at most 1/2) before the sum. */
enum { TINE_ADD_S8_HEADROOM = 20 };

static inline int tine_is_one_half(tine_scale scale) {
    return scale.multiplier == (int32_t)1 << 30 && scale.shift == 0;
}

typedef struct {
    int32_t a_zero_point, b_zero_point;
    tine_scale a_scale, b_scale, sum_scale;
    tine_output_s8 output;
} tine_add_s8;

typedef struct {
    int32_t count, channels, stride; /* `count` rows of `channels`, `stride` apart */
    int32_t bias;                    /* takes the input's zero point out of the sum */
    tine_scale scale;
    tine_output_s8 output;
} tine_mean_s8;

#endif
