/* How the sums of an FP16 layer become its results: clamp(activation(sum) + residual). */
#ifndef TINE_FINISH_F16_H
#define TINE_FINISH_F16_H

#include "vector_f16.h"

/* The most products that are added in FP16 before their sum joins one in float32. */
enum { TINE_F16_CHUNK = 32 };

typedef struct {
    int32_t output_stride, residual_stride;
    float low, high;
} tine_finish_f16;

/* Where a block of results goes. The bias and the residual may be NULL; the residual may be the output
 * itself. */
typedef struct {
    const tine_f16 *bias, *residual;
    tine_f16 *output;
} tine_results_f16;

TINE_INLINE tine_results_f16 tine_results_at(const tine_finish_f16 *finish, tine_results_f16 results,
                                             int32_t row, int32_t column) {
    if (results.bias) results.bias += column;
    if (results.residual) results.residual += row * finish->residual_stride + column;
    results.output += row * finish->output_stride + column;
    return results;
}

TINE_INLINE tine_vf16 tine_bias_f16(tine_results_f16 results, int32_t column, int32_t lanes) {
    return results.bias ? tine_vf16_load(results.bias + column, lanes) : tine_vf16_splat(0);
}

/* The finish, ready for many vectors. */
typedef struct {
    tine_vf16 low, high;
    int32_t output_stride, residual_stride, is_clamped;
} tine_ending_f16;

TINE_INLINE tine_ending_f16 tine_ending_of(const tine_finish_f16 *finish) {
    return (tine_ending_f16){tine_vf16_splat(finish->low), tine_vf16_splat(finish->high),
                             finish->output_stride, finish->residual_stride,
                             finish->low > -TINE_INFINITY || finish->high < TINE_INFINITY};
}

/* Of a vector that has been through the activation. */
TINE_INLINE void tine_store_result_f16(const tine_ending_f16 *ending, tine_results_f16 to, int32_t row,
                                       int32_t column, tine_vf16 x, int32_t lanes) {
    if (to.residual)
        x = tine_vf16_add(x, tine_vf16_load(to.residual + row * ending->residual_stride + column, lanes));
    if (ending->is_clamped) x = tine_vf16_at_most(tine_vf16_at_least(x, ending->low), ending->high);
    tine_vf16_store(to.output + row * ending->output_stride + column, x, lanes);
}

typedef tine_vf16 tine_activation_f16(tine_vf16 x);

TINE_INLINE tine_vf16 tine_in_floats(tine_vf16 x, tine_vf (*function)(tine_vf)) {
    tine_vf parts[TINE_F16_PARTS];
    TINE_UNROLL
    for (int j = 0; j < TINE_F16_PARTS; j++) parts[j] = function(tine_vf16_part(x, j));
    return tine_vf16_join(parts);
}

TINE_INLINE tine_vf16 tine_vf16_linear(tine_vf16 x) { return x; }
TINE_INLINE tine_vf16 tine_vf16_sigmoid(tine_vf16 x) { return tine_in_floats(x, tine_vf_sigmoid); }
TINE_INLINE tine_vf16 tine_vf16_tanh(tine_vf16 x) { return tine_in_floats(x, tine_vf_tanh); }
TINE_INLINE tine_vf16 tine_vf16_gelu(tine_vf16 x) { return tine_in_floats(x, tine_vf_gelu); }
TINE_INLINE tine_vf16 tine_vf16_gelu_tanh(tine_vf16 x) { return tine_in_floats(x, tine_vf_gelu_tanh); }

/* A kernel has a function for each, and its layer names the one that it needs, so the rest stay out. */
#define TINE_EACH_ACTIVATION_F16(DEFINE) \
    DEFINE(linear) DEFINE(silu) DEFINE(sigmoid) DEFINE(tanh) DEFINE(gelu) DEFINE(gelu_tanh)

#endif
