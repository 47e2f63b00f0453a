#include "quantize/histogram.h"

#include "base/arithmetic.h"

#include <math.h>
#include <string.h>

enum { POSITIVE, NEGATIVE };
enum { LAST_BIN = HISTOGRAM_BINS - 1, DROPPED_BITS = 18 };

/* Of all numbers, on each side. */
static const double PERCENTILE_TAIL = 1e-4;

/* The exponent and the first five bits of the fraction, which grow with the magnitude. */
static int32_t magnitude_key(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (int32_t)((bits & INT32_MAX) >> DROPPED_BITS);
}

static int32_t top_key(Range extent) { return magnitude_key(fmaxf(extent.high, -extent.low)); }

static void shift_bins(int64_t *counts, int32_t distance) {
    for (int bin = LAST_BIN - 1; bin >= 0 && distance > 0; bin--) {
        counts[min_of(bin + distance, LAST_BIN)] += counts[bin];
        counts[bin] = 0;
    }
}

void add_to_histogram(Histogram *histogram, const float *numbers, int64_t count, Range extent) {
    int32_t old_top = top_key(histogram->extent);
    histogram->extent = join_ranges(histogram->extent, extent);
    int32_t top = top_key(histogram->extent);
    shift_bins(histogram->counts[POSITIVE], top - old_top);
    shift_bins(histogram->counts[NEGATIVE], top - old_top);
    for (int64_t i = 0; i < count; i++)
        histogram->counts[numbers[i] < 0][min_of(top - magnitude_key(numbers[i]), LAST_BIN)]++;
}

/* The magnitudes of one sign. Those in a bin lie between its ceiling and the next one's. */
typedef struct {
    const int64_t *counts;
    float ceilings[HISTOGRAM_BINS];
} Side;

static Side side_of(const Histogram *histogram, int sign) {
    Side side = {.counts = histogram->counts[sign]};
    float largest = sign == POSITIVE ? histogram->extent.high : -histogram->extent.low;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
        uint32_t bits = (uint32_t)max_of(top_key(histogram->extent) + 1 - bin, 0) << DROPPED_BITS;
        memcpy(&side.ceilings[bin], &bits, sizeof bits);
        side.ceilings[bin] = fminf(side.ceilings[bin], largest);
    }
    return side;
}

static float percentile_limit(const Side *side, const Side *other) {
    int64_t total = 0;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) total += side->counts[bin] + other->counts[bin];
    int64_t spare = (int64_t)((double)total * PERCENTILE_TAIL);
    for (int bin = 0; bin < LAST_BIN; bin++)
        if ((spare -= side->counts[bin]) < 0) return side->ceilings[bin];
    return side->ceilings[0]; /* a tensor this sparse is nothing but its tail */
}

static double bin_centre(const Side *side, int bin) {
    return ((double)side->ceilings[bin] + side->ceilings[bin + 1]) / 2;
}

static double clipping_error(const Side *side, double limit) {
    double error = 0;
    for (int bin = 0; bin < LAST_BIN && side->ceilings[bin] > limit; bin++)
        error += (double)side->counts[bin] * pow(bin_centre(side, bin) - limit, 2);
    return error;
}

/* A number far below one step becomes zero, and loses no more than itself. */
static double rounding_error(const Side *side, double step) {
    double error = 0;
    for (int bin = 0; bin < LAST_BIN; bin++)
        if (side->counts[bin])
            error += (double)side->counts[bin] * fmin(pow(bin_centre(side, bin), 2), step * step / 12);
    return error;
}

static float least_error_limit(const Side *side, const Side *other, float other_limit) {
    float best = side->ceilings[0];
    double least = INFINITY;
    for (int bin = 0; bin < LAST_BIN; bin++) {
        float limit = side->ceilings[bin];
        if (bin > 0 && limit == side->ceilings[bin - 1]) continue;
        double error = clipping_error(side, limit), step = ((double)limit + other_limit) / UINT8_MAX;
        if (error >= least) break;
        error += rounding_error(side, step) + rounding_error(other, step);
        if (error < least) least = error, best = limit;
    }
    return best;
}

Range choose_range(const Histogram *histogram, RangeMethod method) {
    if (method == RANGES_MIN_MAX) return histogram->extent;
    Side positive = side_of(histogram, POSITIVE), negative = side_of(histogram, NEGATIVE);
    if (method == RANGES_PERCENTILE)
        return (Range){-percentile_limit(&negative, &positive), percentile_limit(&positive, &negative)};
    /* Each end sets the step for the other, so they settle in turns. */
    Range range = histogram->extent;
    for (int turn = 0; turn < 2; turn++) {
        range.high = least_error_limit(&positive, &negative, -range.low);
        range.low = -least_error_limit(&negative, &positive, range.high);
    }
    return range;
}
