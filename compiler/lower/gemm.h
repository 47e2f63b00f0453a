/* The sizes and strides of a matrix product. */
#ifndef TINE_LOWER_GEMM_H
#define TINE_LOWER_GEMM_H

#include "lower/lowering.h"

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
