/* Checks of the Fourier transforms. Their turns are random, so that no misplaced one can pass for another. */
#include "checks.h"
#include "fft_f32.h"
#include "log_spectrogram_int.h"
#include "values_f32.h"
#include "values_int.h"

enum { TRIALS = 150, MOST_PASSES = 5 };

typedef struct {
    int32_t *radices;
    int32_t passes, points;
    int32_t turns; /* in the tables of all passes */
} Plan;

/* The radices come in the compiler's order. */
static Plan plan_of(Trial *trial, int32_t points) {
    Plan plan = {new_operand(trial, MOST_PASSES, sizeof(int32_t), ALIGNED), 0, points, points - 1};
    for (int32_t left = note(trial, "points", points); left > 1; plan.passes++) {
        int32_t radix = left % 4 == 0 ? 4 : 2;
        while (left % radix != 0) radix++;
        plan.radices[plan.passes] = radix;
        plan.turns += radix;
        left /= radix;
    }
    return plan;
}

static Plan choose_float_plan(Trial *trial) {
    static const int32_t factors[] = {2, 3, 4, 5, 7};
    int32_t points = 1;
    for (int32_t i = draw(trial, 0, 2); i >= 0; i--) points *= factors[draw(trial, 0, COUNT_OF(factors) - 1)];
    return plan_of(trial, points);
}

/* The roots of small radices and the last turns are true: a sweep has those built in, a plain pass not. */
static const float *new_tables(Trial *trial, Plan plan) {
    static const float roots[6][10] = {
        [2] = {1, 0, -1, 0},
        [3] = {1, 0, -0.5F, -0.8660254F, -0.5F, 0.8660254F},
        [4] = {1, 0, 0, -1, -1, 0, 0, 1},
        [5] = {1, 0, 0.309017F, -0.9510565F, -0.809017F, -0.5877853F, -0.809017F, 0.5877853F, 0.309017F,
               0.9510565F},
    };
    float *tables = new_floats(trial, 2 * plan.turns, 0.7F), *table = tables;
    for (int32_t i = 0, count = plan.points; i < plan.passes; i++) {
        const int32_t radix = plan.radices[i];
        for (int32_t j = 0; j < 2 * radix && radix < COUNT_OF(roots); j++) table[j] = roots[radix][j];
        count /= radix;
        for (int32_t j = 0; j < 2 * (radix - 1) && count == 1; j++) table[2 * radix + j] = (float)(1 - j % 2);
        table += 2 * (radix + (radix - 1) * count);
    }
    return tables;
}

static TINE_ISA_ATTRIBUTES void check_fft(Trial *trial) {
    const Plan plan = choose_float_plan(trial);
    const int32_t points = plan.points;
    const tine_fft_f32_layer layer = {points, points, plan.passes, 2 * points,
                                      choose(trial, "inverse", 0, 1)};
    const float *input = new_floats(trial, 2 * points, 1), *tables = new_tables(trial, plan);
    float *output = new_float_output(trial, 2 * points);
    float *scratch = new_operand(trial, 2 * points, sizeof *scratch, ALIGNED);
    tine_fft_f32(&layer, (tine_rows){0, 1}, input, plan.radices, tables, output, scratch);
}

/* They must be symmetric, since vectors pass each other in the middle. */
static TINE_ISA_ATTRIBUTES const float *new_mirror_turns(Trial *trial, int32_t points) {
    const int32_t count = points / 2 + 4;
    float *turns = new_floats(trial, 2 * count, 0.7F);
    for (int32_t k = (points + 1) / 2; k < tine_min(count, points); k++) {
        turns[2 * k] = turns[2 * (points - k)];
        turns[2 * k + 1] = 2 * k == points ? 0 : -turns[2 * (points - k) + 1];
    }
    return turns;
}

static TINE_ISA_ATTRIBUTES void check_real_fft(Trial *trial) {
    const Plan plan = choose_float_plan(trial);
    const int32_t length = 2 * plan.points, is_inverse = choose(trial, "inverse", 0, 1);
    const tine_rfft_f32_layer layer = {length, plan.points, plan.passes, 0, is_inverse};
    const float *input = new_floats(trial, is_inverse ? length + 2 : length, 1);
    const float *tables = new_tables(trial, plan), *turns = new_mirror_turns(trial, plan.points);
    const float *window = choose(trial, "window", 0, 1) ? new_floats(trial, length, 1) : NULL;
    float *output = new_float_output(trial, is_inverse ? length : length + 2);
    float *scratch = new_operand(trial, length, sizeof *scratch, ALIGNED);
    if (is_inverse)
        tine_irfft_f32(&layer, (tine_rows){0, 1}, input, plan.radices, tables, turns, output, scratch);
    else
        tine_rfft_f32(&layer, (tine_rows){0, 1}, input, window, plan.radices, tables, turns, output, scratch);
}

/* Of the widest vectors: the int32 in one, and the complex numbers. */
enum { MOST_WORDS = 32, MOST_PAIRS = 16, FRAMES = 2 };

/* Twice an odd number each, and small enough that a product does not grow. */
static int32_t *new_fixed_turns(Trial *trial, int32_t count) {
    int32_t *turns = new_operand(trial, 2 * count, sizeof *turns, ALIGNED);
    for (int32_t i = 0; i < 2 * count; i++) turns[i] = 4 * draw(trial, -(1 << 28), 1 << 28) + 2;
    return turns;
}

static const int32_t *new_fixed_mirror_turns(Trial *trial, int32_t points) {
    int32_t *turns = new_fixed_turns(trial, points / 2 + MOST_PAIRS);
    for (int32_t k = points / 2 + 1; k < points / 2 + MOST_PAIRS; k++)
        turns[2 * k] = turns[2 * (points - k)], turns[2 * k + 1] = -turns[2 * (points - k) + 1];
    turns[points] = turns[points + 1] = 2;
    return turns;
}

static TINE_ISA_ATTRIBUTES void check_fixed_fft(Trial *trial) {
    static const int32_t sizes[] = {32, 36, 40, 48, 60, 64, 72, 80, 96, 100, 128, 200};
    const Plan plan = plan_of(trial, sizes[trial->number % COUNT_OF(sizes)]);
    const int32_t length = 2 * plan.points, bins = plan.points + 1, stride = choose(trial, "hop", 1, length);
    const int32_t half = tine_round_up(3 * bins + 4 * MOST_WORDS, MOST_WORDS),
                  drop = choose(trial, "drop", 0, 15);
    const tine_frame_fft fft = {plan.points, plan.passes, half, stride, 7};
    const tine_format wide = {.bytes = 2, .min = INT16_MIN, .max = INT16_MAX};
    const int16_t *x = new_steps(trial, wide, extent(FRAMES, stride, length));
    const int16_t *window = new_steps(trial, wide, length);
    const int32_t *tables = new_fixed_turns(trial, plan.turns + MOST_PAIRS);
    const int32_t *turns = new_fixed_mirror_turns(trial, plan.points);
    int32_t *scratch = new_operand(trial, 2 * half, sizeof *scratch, ALIGNED);
    const tine_rows rows = choose_rows(trial, FRAMES);
    if (choose(trial, "levels", 0, 1)) {
        const tine_log_spectrum_int_layer levels = {
            {bins, bins, 0, bins, choose(trial, "magnitude", 0, 1), 0},
            wide,
            wide,
            {1, 0},
            5,
            -60 * (1 << 22),
            {1 << 30, -13}};
        tine_log_spectrogram_int(&(tine_log_spectrogram_int_layer){fft, levels, drop % 2}, rows, x, window,
                                 plan.radices, tables, turns, NULL, NULL,
                                 new_output(trial, FRAMES * bins, sizeof(int16_t)), scratch);
    } else {
        tine_rfft_int(&(tine_rfft_int_layer){fft, drop}, rows, x, window, plan.radices, tables, turns,
                      new_output(trial, FRAMES * 2 * bins, sizeof(int16_t)), scratch);
    }
}

const Check ON_THIS_SIDE(fourier)[] = {
    {"fft_f32", check_fft, TRIALS, CLOSE_FLOATS},
    {"rfft_f32", check_real_fft, TRIALS, CLOSE_FLOATS},
    {"fft_int", check_fixed_fft, TRIALS, SAME_BYTES},
    {0},
};
