#include "ops/int8_weights.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* For small numbers, with ties to even. Unlike `rint`, it needs no call on any machine. */
static double nearest(double x) { return x + 0x1.8p52 - 0x1.8p52; }

static bool is_on_grid(const float *weights, int64_t count, double step) {
    const double tolerance = 0x1p-12; /* allows for a few float roundings, as from folding a norm */
    for (int64_t i = 0; i < count; i++) {
        double steps = weights[i] / step;
        if (fabs(steps - nearest(steps)) > tolerance || nearest(steps) > INT8_MAX) return false;
    }
    return true;
}

/* The finest grid that fits, or 0: a few weights may fit a coarse one by chance, which would be too coarse
 * for the bias. */
static double finest_grid(const float *weights, int64_t count, double peak) {
    for (int steps = INT8_MAX; steps > INT8_MAX / 2; steps--)
        if (is_on_grid(weights, count, peak / steps)) return peak / steps;
    return is_on_grid(weights, count, peak / -INT8_MIN) ? peak / -INT8_MIN : 0;
}

static double rounding_error(const float *weights, int64_t count, double step) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++) {
        double error = weights[i] - step * nearest(weights[i] / step);
        sum += error * error;
    }
    return sum;
}

/* The fewer the weights, the likelier it is that a slightly coarser step happens to suit them all. */
static double best_step(const float *weights, int64_t count, double peak) {
    enum { EFFORT = 4096, MAX_TRIALS = 256 };
    int trials = (int)fmin((double)EFFORT / (double)count, MAX_TRIALS);
    double reach = fmin(0.2, 6.0 / (double)count), best = peak / INT8_MAX, least = INFINITY;
    for (int trial = 0; trial < trials; trial++) {
        double step = peak / INT8_MAX * (1 + reach * trial / trials),
               error = rounding_error(weights, count, step);
        if (error < least) least = error, best = step;
    }
    return best;
}

float weight_step(const float *weights, int64_t count) {
    float peak = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!isfinite(weights[i])) return NAN;
        peak = fabsf(weights[i]) > peak ? fabsf(weights[i]) : peak;
    }
    if (peak == 0) return FLT_MIN;
    double grid = finest_grid(weights, count, peak);
    return fmaxf((float)(grid > 0 ? grid : best_step(weights, count, peak)), FLT_MIN);
}

void round_weights(const float *weights, int64_t count, float step, int8_t *rounded) {
    for (int64_t i = 0; i < count; i++) rounded[i] = (int8_t)nearest(weights[i] / step);
}
