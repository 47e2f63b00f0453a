/* Weights in the layouts that the matrix products read. */
#ifndef TINE_LOWER_PACK_H
#define TINE_LOWER_PACK_H

#include "lower/lowering.h"

/* Weights [groups * columns, depth], whatever axes the depth is split into. */
typedef struct {
    int64_t groups, columns, depth;
} Matrix;

Matrix weights_matrix(const Value *weights, int64_t groups);

/* As panels; runtime/isa/portable/gemm_s8.h draws the layout. */
Tensor pack_matrix(Context *cx, Tensor weights, Matrix matrix, const Packing *packing);
/* The same for a constant, which is stored once. */
View packed_weights(Lowering *lowering, Value *weights, int64_t groups, const Packing *packing);

/* The same for a float kernel, which reads whole vectors of int8 weights. */
View packed_for_floats(Lowering *lowering, Value *weights, int64_t groups, Packing packing);

/* Rows of numbers per column, [rows, groups * columns], with each panel's together. */
View packed_parameters(Lowering *lowering, const Tensor *parameters, int64_t groups, const Packing *packing);

/* The same two for an int8 depthwise layer. */
View depthwise_weights(Lowering *lowering, Value *weights);
View depthwise_parameters(Lowering *lowering, const Tensor *parameters);

/* The right operand of a float product, packed if it is constant. Constant I8 weights are for
 * tine_multiply_w8. */
typedef struct {
    View view;
    Matrix matrix;
    int64_t stride; /* 0 if packed */
} FloatWeights;

FloatWeights float_weights(Lowering *lowering, Value *weights, int64_t groups);

/* A tine_gemm_f32. */
typedef struct {
    int64_t depth, columns, a_stride, b_stride, c_stride, residual_stride;
    float low, high;
} Gemm;

/* Without a clamp or a residual. */
Gemm plain_gemm(int64_t depth, int64_t columns, int64_t a_stride, int64_t b_stride, int64_t c_stride);
void set_gemm_field(Lowering *lowering, Step *step, const char *name, Gemm gemm);

/* How many of `rows` to multiply at a time, in blocks of about equal size that suit the cache. */
int64_t block_rows(const Lowering *lowering, const Packing *packing, int64_t rows, int64_t depth);

#endif
