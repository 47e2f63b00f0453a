/* Prints the most float32 multiply-accumulates that this core does in a second. Build it with -march=native.
 */
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

/* Enough sums to hide the latency of two or three units, and few enough for 16 registers. */
enum { SUMS = 14, STEPS = 1 << 22, ROUNDS = 25 };

typedef float vector __attribute__((vector_size(LANES * sizeof(float))));

static volatile float opaque = 0.5F;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double macs_per_second(void) {
    const vector factor = (vector){0} + opaque;
    vector sums[SUMS];
    for (int i = 0; i < SUMS; i++) sums[i] = factor * (float)i;
    const double began = seconds();
    for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 16
        for (int i = 0; i < SUMS; i++) sums[i] = sums[i] * factor + factor;
    }
    vector total = factor;
#pragma GCC unroll 16
    for (int i = 0; i < SUMS; i++) total += sums[i];
    for (int lane = 0; lane < LANES; lane++) opaque = total[lane] / (4 * SUMS);
    return (double)STEPS * SUMS * LANES / (seconds() - began);
}

int main(void) {
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double rate = macs_per_second();
        if (rate > best) best = rate;
    }
    return printf("%.0f\n", best) < 0;
}
