/* The fixed-point functions are as accurate as they claim, and their lane-wise twins agree exactly. */
#include "vector_fixed_math.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const double TOLERANCE = 0x1p-21;

typedef struct {
    int32_t (*scalar)(int32_t x);
    void (*lanes)(const int32_t *x, int32_t *results);
    double (*real)(double x);
    int input_bits, output_bits;
    int32_t least_input, least_result;
} Function;

#define ON_LANES(name)                                                                           \
    TINE_KERNEL void name##_lanes(const int32_t *x, int32_t *results) {                          \
        tine_vi_store_s32(results, tine_vi_##name(tine_vi_load_s32(x, TINE_WORDS)), TINE_WORDS); \
    }

ON_LANES(reciprocal_1p)
ON_LANES(rsqrt_1p)
ON_LANES(log2)
ON_LANES(exp2_negative)
ON_LANES(sigmoid)
ON_LANES(tanh)

static int32_t narrow_log2(int32_t x) { return tine_fixed_log2(x); }
static double reciprocal_1p(double t) { return 1 / (1 + t); }
static double rsqrt_1p(double t) { return 1 / sqrt(1 + t); }
static double exp2_negative(double x) { return exp2(-x); }
static double sigmoid(double x) { return 1 / (1 + exp(-x)); }

static const Function FUNCTIONS[] = {
    {tine_reciprocal_1p, reciprocal_1p_lanes, reciprocal_1p, 31, 30, 0, 0},
    {tine_rsqrt_1p, rsqrt_1p_lanes, rsqrt_1p, 31, 30, 0, 0},
    {narrow_log2, log2_lanes, log2, 0, 24, 1, 0},
    {tine_fixed_exp2_negative, exp2_negative_lanes, exp2_negative, 24, 30, 0, 0},
    {tine_fixed_sigmoid, sigmoid_lanes, sigmoid, 24, 30, -INT32_MAX, 0},
    {tine_fixed_tanh, tanh_lanes, tanh, 24, 30, -INT32_MAX, -TINE_ONE_Q30},
};

/* x in one lane, and smaller numbers in the others. */
static TINE_ISA_ATTRIBUTES void check_at(const Function *function, int32_t x) {
    int32_t inputs[TINE_WORDS], results[TINE_WORDS];
    for (int32_t lane = 0; lane < TINE_WORDS; lane++)
        inputs[lane] = tine_max(x / (lane + 1), function->least_input);
    function->lanes(inputs, results);
    for (int32_t lane = 0; lane < TINE_WORDS; lane++) {
        double expected = function->real(ldexp(inputs[lane], -function->input_bits));
        assert_int_equal(results[lane], function->scalar(inputs[lane]));
        assert_true(fabs(ldexp(results[lane], -function->output_bits) - expected) < TOLERANCE);
        assert_true(results[lane] >= function->least_result && results[lane] <= TINE_ONE_Q30);
    }
}

static void functions_agree_and_are_accurate(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
        for (int32_t x = INT32_MAX; x >= 0; x -= 1 + x / 4096) {
            check_at(&FUNCTIONS[i], x);
            if (FUNCTIONS[i].least_input < 0) check_at(&FUNCTIONS[i], -x);
        }
}

static void check_scale(tine_scale scale, double expected) {
    assert_true(scale.multiplier >= TINE_ONE_Q30);
    assert_true(fabs(ldexp(scale.multiplier, scale.shift - 31) / expected - 1) < TOLERANCE);
}

static void wide_numbers_are_accurate(void **state) {
    (void)state;
    for (int64_t x = INT64_MAX; x > 0; x -= 1 + x / 4096) {
        int32_t power = ilogb((double)x);
        check_scale(tine_fixed_reciprocal(x, power + 7), ldexp(1 / (double)x, power + 7));
        check_scale(tine_fixed_rsqrt(x, 5), 32 / sqrt((double)x));
        check_scale(tine_scale_product(tine_fixed_rsqrt(x, power / 2), tine_fixed_rsqrt(3, 0)),
                    ldexp(1 / sqrt(3 * (double)x), power / 2));
        assert_true(fabs(ldexp(tine_fixed_log2(x), -24) - log2((double)x)) < TOLERANCE);
    }
}

static void ends_are_exact(void **state) {
    (void)state;
    assert_int_equal(tine_fixed_exp2_negative(0), TINE_ONE_Q30);
    assert_int_equal(tine_fixed_exp2_negative(31 * TINE_ONE_Q24), 0);
    assert_int_equal(tine_fixed_log2(1024), 10 * TINE_ONE_Q24);
    assert_int_equal(tine_fixed_tanh(0), 0);
    assert_int_equal(tine_fixed_sigmoid(-INT32_MAX), 0);
    assert_int_equal(tine_fixed_reciprocal(INT64_MAX, 0).multiplier, 0);
    assert_int_equal(tine_fixed_rsqrt(1, 40).shift, 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions_agree_and_are_accurate),
                                       cmocka_unit_test(wide_numbers_are_accurate),
                                       cmocka_unit_test(ends_are_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
