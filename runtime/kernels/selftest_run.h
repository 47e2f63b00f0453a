/* Runs a model on embedded samples, and compares its outputs. */
#ifndef TINE_SELFTEST_RUN_H
#define TINE_SELFTEST_RUN_H

#include "layer_checks.h"

typedef struct {
    const void *const *inputs, *const *expected;
    int32_t starts, ending; /* of a stream: whether a signal does, and 0 or 1 more than its last frames */
} tine_test_call;

typedef struct {
    float unit;        /* 1 over the greatest expected value, which keeps squares in range */
    float min_sqnr_db; /* TINE_EXACT_DB for the same numbers */
} tine_tolerance;

typedef struct {
    uint32_t values, mismatches;
    float signal, noise, max_error;
    int is_broken; /* by a NaN or an infinity that differs */
} tine_tally;

typedef struct {
    const tine_descriptor *model;
    const tine_test_call *calls;
    int32_t call_count, checked_calls;
    const tine_tolerance *tolerances;
    const tine_layer_sum *sums; /* of each checked layer in each checked call */
    float layer_tolerance;
    void *const *outputs;
} tine_test_suite;

/* For a positive number, to 0.001 dB. */
static inline float tine_decibels(float power) {
    int32_t octaves = 0;
    for (; power >= 2 && octaves < 200; octaves++) power /= 2;
    for (; power < 1 && octaves > -200; octaves--) power *= 2;
    const float z = (power - 1) / (power + 1), square = z * z;
    return 3.0103F * (float)octaves + 8.68589F * z * (1 + square * (1.0F / 3 + square / 5));
}

static inline float tine_sqnr(const tine_tally *tally) {
    if (tally->mismatches == 0) return TINE_EXACT_DB;
    if (tally->is_broken || tally->signal == 0 || !tine_is_finite(tally->noise)) return -TINE_EXACT_DB;
    return tine_decibels(tally->signal) - tine_decibels(tally->noise);
}

static inline void tine_tally_output(tine_tally *tally, const tine_tensor_info *output,
                                     tine_quantization quantization, float unit, const void *got,
                                     const void *expected) {
    uint32_t count = 1;
    for (uint32_t axis = 0; axis < output->rank; axis++) count *= (uint32_t)output->shape[axis];
    const int is_float = output->element == TINE_ELEMENT_F32 || output->element == TINE_ELEMENT_F16;
    for (uint32_t i = 0, size = count ? output->bytes / count : 0; i < count; i++, tally->values++) {
        const float a = tine_stored_number(output->element, got, (ptrdiff_t)i),
                    b = tine_stored_number(output->element, expected, (ptrdiff_t)i);
        int differs =
            is_float && a != b && (a == a || b == b); /* NOLINT(misc-redundant-expression): two NaNs agree */
        for (uint32_t byte = i * size; !is_float && byte < (i + 1) * size;
             byte++) /* floats lack the digits of long integers */
            differs |= ((const uint8_t *)got)[byte] != ((const uint8_t *)expected)[byte];
        tally->mismatches += (uint32_t)differs;
        if (!tine_is_finite(a) || !tine_is_finite(b)) {
            tally->is_broken |= differs;
            continue;
        }
        const float error = tine_distance(a, b), value = (b - (float)quantization.zero_point) * unit;
        const float real_error = quantization.scale == 0 ? error : error * quantization.scale;
        tally->signal += value * value, tally->noise += error * unit * error * unit;
        if (real_error > tally->max_error) tally->max_error = real_error;
    }
}

static inline tine_status tine_make_call(const tine_test_suite *suite, void *state,
                                         const tine_test_call *call, tine_tally *tallies) {
    const tine_descriptor *model = suite->model;
    tine_status status = call->starts ? model->reset(state) : TINE_OK;
    if (status == TINE_OK && call->ending) status = model->finish(state, call->ending - 1);
    if (status == TINE_OK) status = model->run(state, call->inputs, suite->outputs);
    for (uint32_t i = 0; status == TINE_OK && i < model->output_count; i++)
        tine_tally_output(&tallies[i], &model->outputs[i], model->quantization(state, model->input_count + i),
                          suite->tolerances[i].unit, suite->outputs[i], call->expected[i]);
    return status;
}

/* Returns whether all outputs pass. */
static inline int tine_judge(const tine_test_suite *suite, const tine_tally *tallies,
                             tine_selftest_report *report) {
    for (uint32_t i = 0; i < suite->model->output_count; i++) {
        const float sqnr = tine_sqnr(&tallies[i]), least = suite->tolerances[i].min_sqnr_db;
        if (i > 0 && sqnr >= least && sqnr >= report->sqnr_db) continue;
        report->output = (int32_t)i, report->sqnr_db = sqnr, report->min_sqnr_db = least;
        report->values = tallies[i].values, report->mismatches = tallies[i].mismatches;
        report->max_error = tallies[i].max_error;
        if (sqnr < least) return 0;
    }
    return 1;
}

/* `tallies` are zeros, one for each output. `hook` is the state's pointer to the checks, or NULL without any.
 */
static inline tine_status tine_selftest(const tine_test_suite *suite, void *state, tine_layer_checks **hook,
                                        tine_tally *tallies, tine_selftest_report *report) {
    tine_selftest_report found = {.layer = -1, .layer_call = -1};
    tine_layer_checks checks = {suite->sums, suite->layer_tolerance, -1};
    tine_status status = suite->model->reset(state);
    for (; status == TINE_OK && found.calls < suite->call_count; found.calls++) {
        if (hook && found.calls < suite->checked_calls) *hook = &checks;
        status = tine_make_call(suite, state, &suite->calls[found.calls], tallies);
        if (hook) *hook = NULL;
        if (found.layer < 0 && checks.first_wrong >= 0)
            found.layer = checks.first_wrong, found.layer_call = found.calls;
    }
    const int passes = tine_judge(suite, tallies, &found);
    const tine_status restored = suite->model->reset(state);
    if (report) *report = found;
    return status != TINE_OK ? status : passes ? restored : TINE_ERROR_SELFTEST;
}

#endif
