/* What follows a float layer's sums, as a simple loop apiece. */
#ifndef TINE_FINISH_FLOATS_H
#define TINE_FINISH_FLOATS_H

#include "counted_loops.h"
#include "layers_f32.h"

/* What is absent is NULL. The residual may be the output itself. */
typedef struct {
    const float *scales, *bias, *residual;
    float low, high;
} tine_float_finish;

TINE_INLINE void tine_finish_floats(tine_float_finish finish, int32_t count, float *restrict sums,
                                    float *output) {
    if (finish.scales) {
        TINE_FOR (j, count, 1) sums[j] *= finish.scales[j];
    }
    if (finish.bias) {
        TINE_FOR (j, count, 1) sums[j] += finish.bias[j];
    }
    if (finish.residual) {
        TINE_FOR (j, count, 1) sums[j] += finish.residual[j];
    }
    TINE_FOR (j, count, 1) output[j] = tine_vf_within(sums[j], finish.low, finish.high);
}

TINE_INLINE float tine_weight_at(const void *weights, int32_t at, const int is_w8) {
    return is_w8 ? (float)((const int8_t *)weights)[at] : ((const float *)weights)[at];
}

#endif
