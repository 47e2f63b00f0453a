/* Calibration: what the values of a float graph are like on sample data. */
#ifndef TINE_QUANTIZE_STATISTICS_H
#define TINE_QUANTIZE_STATISTICS_H

#include "quantize/dataset.h"

#include <math.h>

/* It always holds zero. */
typedef struct {
    float low, high;
} Range;

static inline Range join_ranges(Range a, Range b) {
    return (Range){fminf(a.low, b.low), fmaxf(a.high, b.high)};
}

typedef struct {
    bool is_known; /* false if it held a NaN or an infinity, or was not seen: it then stays float */
    Range for_int8, for_int16;
    bool is_pcm; /* 16-bit PCM holds every number that it had exactly */

    bool has_masked; /* it held masked numbers, and no NaN or +infinity */
    Range unmasked;

    const float *channel_means;            /* along the last axis, for bias correction; may be NULL */
    const RoundedWeights *rounded_weights; /* of the layer that makes the value; may be NULL */
    Encoding given;                        /* what the model file itself says, if its scale is not 0 */
} Statistics;

/* How ranges for 8 bits are chosen. The first is the default. */
typedef enum { RANGES_LEAST_ERROR, RANGES_PERCENTILE, RANGES_MIN_MAX, RANGE_METHOD_COUNT } RangeMethod;

/* As the command line has it. */
const char *range_method_name(RangeMethod method);

typedef struct {
    RangeMethod ranges;
    bool skips_bias_correction;
} CalibrationOptions;

/* Indexed by value id. Fails if a NaN reaches an output or a state. */
Statistics *calibrate(Graph *graph, Dataset samples, CalibrationOptions options);

#endif
