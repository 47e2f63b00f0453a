/* How the numbers of a value are distributed, and the ranges that suit them. */
#ifndef TINE_QUANTIZE_HISTOGRAM_H
#define TINE_QUANTIZE_HISTOGRAM_H

#include "quantize/statistics.h"

enum { HISTOGRAM_BINS = 512 };

/* Counts by sign and magnitude, 32 bins an octave, from the largest magnitude down. A larger number only
 * shifts the bins, so one pass is enough and the order of the data does not matter. Start one zeroed. */
typedef struct {
    Range extent;
    int64_t counts[2][HISTOGRAM_BINS]; /* positive, negative; the last bin has all that is smaller */
} Histogram;

/* The numbers are finite, and lie within `extent`. */
void add_to_histogram(Histogram *histogram, const float *numbers, int64_t count, Range extent);

/* The range to store in 8 bits. */
Range choose_range(const Histogram *histogram, RangeMethod method);

#endif
