/* What the FP16 products are lowered with; runtime/kernels/gemm_f16.h has their layout. */
#ifndef TINE_LOWER_HALF_PRODUCTS_H
#define TINE_LOWER_HALF_PRODUCTS_H

#include "lower/pack.h"

/* Copies matrices [groups, depth, columns] into panels while the model runs. */
View half_panels(Lowering *lowering, View matrices);
/* The same of weights, which are packed now if they are constant. */
View half_weights(Lowering *lowering, Value *weights, int64_t groups);

/* A tine_finish_f16. */
typedef struct {
    int64_t output_stride, residual_stride;
    float low, high;
    const Operator *activation; /* may be NULL */
} HalfFinish;

HalfFinish plain_finish(int64_t output_stride);
/* Sets `finish`, and `apply` to the form of the function that has the activation. */
void set_finish_fields(Lowering *lowering, Step *step, const char *prefix, const char *function,
                       HalfFinish finish);

/* A tine_gemm_f16. */
typedef struct {
    int64_t depth, columns, a_stride, block;
    HalfFinish finish;
} HalfGemm;

HalfGemm half_gemm(const Lowering *lowering, int64_t rows, int64_t depth, int64_t columns, int64_t a_stride,
                   HalfFinish finish);
void set_half_gemm_field(Lowering *lowering, Step *step, const char *name, HalfGemm gemm);
/* The floats of scratch that it needs. */
int64_t half_scratch_count(const Lowering *lowering, HalfGemm gemm, bool gathers);

#endif
