/* Judges the vector layer of one instruction set by the C library in doubles. */
#include "functions.h"
#include "vector_math.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#ifndef RANDOM_BATCHES
#define RANDOM_BATCHES 200
#endif

enum { BATCH = 1024, OPERANDS = 3 };

typedef struct {
    float operands[OPERANDS][BATCH];
} Batch;

typedef struct {
    double value, ulps, slack;
} Expected;

typedef struct {
    const char *name;
    void (*compute)(const Batch *batch, float *results);
    Expected (*expect)(double a, double b, double c);
} Function;

static double smaller(double a, double b) { return isnan(a) || a < b ? a : b; }
static double larger(double a, double b) { return isnan(a) || a > b ? a : b; }

static double python_remainder(double a, double b) {
    double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/* In floats, because PyTorch's result for a large quotient depends on its roundings. */
static double python_floor_div(float a, float b) {
    if (b == 0) return a / b;
    float rest = fmodf(a, b), quotient = (a - rest) / b;
    if (rest != 0 && (rest < 0) != (b < 0)) quotient -= 1;
    if (quotient == 0) return copysignf(0, a / b);
    return quotient - floorf(quotient) > 0.5f ? floorf(quotient) + 1 : floorf(quotient);
}

#define DEFINE(name, arguments, value, ulps, slack)                                                     \
    TINE_KERNEL void compute_##name(const Batch *batch, float *results) {                               \
        for (int i = 0; i < BATCH; i += TINE_LANES) {                                                   \
            tine_vf a = tine_vf_load(batch->operands[0] + i), b = tine_vf_load(batch->operands[1] + i); \
            tine_vf c = tine_vf_load(batch->operands[2] + i);                                           \
            (void)b, (void)c, tine_vf_store(results + i, tine_vf_##name arguments);                     \
        }                                                                                               \
    }                                                                                                   \
    static Expected expect_##name(double a, double b, double c) {                                       \
        return (void)b, (void)c, (Expected){value, ulps, slack};                                        \
    }

VECTOR_FUNCTIONS(DEFINE)

#define ROW(name, ...) {#name, compute_##name, expect_##name},

static void compute_software_sqrt(const Batch *batch, float *results) {
    for (int i = 0; i < BATCH; i++) results[i] = tine_sqrt_in_software(batch->operands[0][i]);
}

static const Function functions[] = {{"sqrt in software", compute_software_sqrt, expect_sqrt},
                                     VECTOR_FUNCTIONS(ROW)};

/* Infinity counts as the float after the largest. */
static double error_in_ulps(float got, double value) {
    double limit = 0x1p128, bounded = fmin(fmax(value, -limit), limit);
    int exponent = ilogb(fmin(fmax(fabs(value), FLT_MIN), FLT_MAX));
    return fabs(fmin(fmax(got, -limit), limit) - bounded) / ldexp(1, exponent - TINE_FRACTION_BITS);
}

static bool is_right(float got, Expected expected) {
    if (isnan(got) || isnan(expected.value)) return isnan(got) && isnan(expected.value);
    if (fabs(got - expected.value) < expected.slack) return true;
    if (!signbit(got) != !signbit(expected.value)) return false;
    if (got == (float)expected.value) return true;
    return expected.value != 0 && !isinf(expected.value) &&
           error_in_ulps(got, expected.value) < expected.ulps;
}

static void check_batch(const Batch *batch) {
    for (size_t f = 0; f < sizeof functions / sizeof *functions; f++) {
        float results[BATCH];
        functions[f].compute(batch, results);
        for (int i = 0; i < BATCH; i++) {
            double a = batch->operands[0][i], b = batch->operands[1][i], c = batch->operands[2][i];
            Expected expected = functions[f].expect(a, b, c);
            if (!is_right(results[i], expected))
                fail_msg("%s of %.9g, %.9g, %.9g is %.9g, not %.9g", functions[f].name, a, b, c, results[i],
                         expected.value);
        }
    }
}

static void all_pairs_of_special_values_are_right(void **state) {
    (void)state;
    /* 7.729179e28 is the float that is nearest to a multiple of pi / 2. */
    static const float sizes[] = {0,
                                  FLT_TRUE_MIN,
                                  1e-40f,
                                  FLT_MIN,
                                  1e-20f,
                                  0.1f,
                                  0.49999997f,
                                  0.5f,
                                  0.99999994f,
                                  1,
                                  1.0000001f,
                                  1.5f,
                                  TINE_HALF_PI,
                                  2,
                                  2.5f,
                                  3,
                                  2 * TINE_HALF_PI,
                                  15,
                                  16,
                                  88,
                                  88.7f,
                                  89,
                                  103,
                                  104,
                                  TINE_LARGE_ANGLE,
                                  8388607.5f,
                                  8388609,
                                  0x1p24f,
                                  7.729179e28f,
                                  FLT_MAX,
                                  TINE_INFINITY,
                                  TINE_NAN};
    enum { SIZES = sizeof sizes / sizeof *sizes, VALUES = 2 * SIZES };
    Batch batch;
    for (int pair = 0; pair < VALUES * VALUES; pair++) {
        int picks[OPERANDS] = {pair % VALUES, pair / VALUES, pair % (VALUES - 1)};
        for (int k = 0; k < OPERANDS; k++)
            batch.operands[k][pair % BATCH] = picks[k] % 2 ? -sizes[picks[k] / 2] : sizes[picks[k] / 2];
        if ((pair + 1) % BATCH == 0 || pair + 1 == VALUES * VALUES) check_batch(&batch);
    }
}

static uint32_t random_bits(uint64_t *seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*seed >> 32);
}

static float random_number(uint64_t *seed) {
    uint32_t bits = random_bits(seed);
    float unit = (float)(int32_t)bits * 0x1p-31f;
    float any = (tine_float_bits){.bits = bits}.number;
    if (isnan(any)) any = NAN; /* libm treats signalling NaNs apart */
    float kinds[] = {
        any, any, unit * 2, unit * 12, unit * 300, rintf(unit * 40) / 2, rintf(unit * 5000) * TINE_HALF_PI};
    return kinds[random_bits(seed) % (sizeof kinds / sizeof *kinds)];
}

static void random_values_are_right(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < RANDOM_BATCHES; round++) {
        Batch batch;
        for (int k = 0; k < OPERANDS; k++)
            for (int i = 0; i < BATCH; i++) batch.operands[k][i] = random_number(&seed);
        check_batch(&batch);
    }
}

TINE_KERNEL float power(float x, int y) {
    return tine_vf_first(tine_vf_pow(tine_vf_splat(x), tine_vf_splat((float)y)));
}

static void powers_that_fit_a_float_are_exact(void **state) {
    (void)state;
    for (int y = -149; y < 128; y++) assert_true(power(2, y) == ldexpf(1, y));
    for (int x = 3; x < 4096; x++)
        for (int y = 0; pow(x, y) <= 0x1p24; y++) assert_true(power((float)-x, y) == pow(-x, y));
}

TINE_KERNEL void parts_stay_within_their_lanes(void **state) {
    (void)state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    float *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    float *end = memory + page / sizeof(float);
    assert_int_equal(mprotect(end, page, PROT_NONE), 0);
    for (int lanes = 1; lanes <= TINE_LANES; lanes++) {
        float values[TINE_LANES], loaded[TINE_LANES];
        for (int i = 0; i < TINE_LANES; i++) values[i] = (float)(10 * lanes + i);
        tine_vf_store_part(end - lanes, tine_vf_load(values), lanes);
        tine_vf_store(loaded, tine_vf_load_part(end - lanes, lanes));
        for (int i = 0; i < TINE_LANES; i++) assert_true(loaded[i] == (i < lanes ? values[i] : 0));
    }
    munmap(memory, 2 * page);
}

TINE_KERNEL void reductions_see_every_lane(void **state) {
    (void)state;
    for (int lane = 0; lane < TINE_LANES; lane++) {
        float values[TINE_LANES];
        for (int i = 0; i < TINE_LANES; i++) values[i] = i == lane ? -1 : -3;
        assert_true(tine_vf_first(tine_vf_load(values)) == values[0]);
        assert_true(tine_vf_sum_lanes(tine_vf_load(values)) == 2 - 3 * TINE_LANES);
        assert_true(tine_vf_max_lanes(tine_vf_load(values)) == -1);
        values[lane] = TINE_NAN;
        assert_true(isnan(tine_vf_max_lanes(tine_vf_load(values))));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_pairs_of_special_values_are_right),
        cmocka_unit_test(random_values_are_right),
        cmocka_unit_test(powers_that_fit_a_float_are_exact),
        cmocka_unit_test(parts_stay_within_their_lanes),
        cmocka_unit_test(reductions_see_every_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
