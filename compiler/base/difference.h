/* How far tensors are from their references. */
#ifndef TINE_BASE_DIFFERENCE_H
#define TINE_BASE_DIFFERENCE_H

#include "base/tensor.h"

typedef struct {
    double signal, noise; /* sums of squares */
    double max_error;
    int64_t mismatches;
} Difference;

/* Compares real numbers. A reference of the same integer type as a quantized tensor is taken to be on its
 * scale. */
void add_difference(Difference *difference, const Tensor *got, const Tensor *want);

/* The ratio of signal to noise. Infinite if they are equal; minus infinity if a NaN or an infinity is
 * misplaced. */
double decibels(Difference difference);

#endif
