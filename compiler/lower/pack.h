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

#endif
