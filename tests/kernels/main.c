/* The kernel checker: compares an instruction set's kernels with the portable ones. It needs nothing but
 * platform.h, so it runs on a board as well. It prints a line per check, and exits with 1 if any failed. */
#include "checks.h"
#include "platform.h"

/* Define it to try other layers. */
#ifndef CHECKER_SEED
#define CHECKER_SEED 1
#endif

static void print(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    tine_platform_write(text, length);
}

static void print_number(int32_t number) {
    char text[sizeof "-2147483648"], *start = &text[sizeof text - 1];
    uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number;
    *start = 0;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--start = '-';
    print(start);
}

static float magnitude(float x) { return x < 0 ? -x : x; }

/* The checks keep their results near 1, so that one tolerance serves them all. */
static int are_close(float a, float b) {
    if (a == b || (a != a && b != b)) return 1;
    return magnitude(a - b) / (1 + magnitude(b)) < 2e-5F;
}

/* The first element that differs, or -1. */
static int32_t find_difference(Operand tuned, Operand portable, Comparison comparison) {
    if (comparison == SAME_BYTES) {
        for (size_t i = 0; i < tuned.size; i++)
            if (tuned.data[i] != portable.data[i]) return (int32_t)i;
        return -1;
    }
    const float *a = (const void *)tuned.data, *b = (const void *)portable.data;
    for (size_t i = 0; i < tuned.size / sizeof *a; i++)
        if (!are_close(a[i], b[i])) return (int32_t)i;
    return -1;
}

static int report(const Trial *trial, const char *fault) {
    print(fault);
    print(" in trial ");
    print_number(trial->number);
    for (int32_t i = 0; i < trial->choice_count; i++) {
        print(i ? ", " : ": ");
        print(trial->choices[i].name);
        print(" ");
        print_number(trial->choices[i].value);
    }
    print("\n");
    return 0;
}

static int run_trial(const Check *check, Trial *trial, uint8_t *memory, int32_t number) {
    begin_trial(trial, memory, CHECKER_SEED, number);
    check->run(trial);
    return end_trial(trial);
}

static int passes(const Check *tuned_check, const Check *portable_check) {
    static uint8_t memory[2][TRIAL_MEMORY] __attribute__((aligned(VECTOR_ALIGNMENT)));
    print(tuned_check->name);
    print(": ");
    for (int32_t number = 0; number < tuned_check->trials; number++) {
        Trial tuned, portable;
        if (!run_trial(portable_check, &portable, memory[0], number))
            return report(&portable, "the portable kernel wrote outside its operands");
        if (!run_trial(tuned_check, &tuned, memory[1], number))
            return report(&tuned, "the tuned kernel wrote outside its operands");
        const int32_t difference = find_difference(tuned.output, portable.output, tuned_check->comparison);
        if (difference < 0) continue;
        print("element ");
        print_number(difference);
        return report(&tuned, " differs");
    }
    print("ok\n");
    return 1;
}

int main(void) {
    static const Check *const lists[][2] = {
        {tuned_linear_s8, portable_linear_s8},
        {tuned_linear_wide, portable_linear_wide},
        {tuned_channelwise_s8, portable_channelwise_s8},
        {tuned_products_int, portable_products_int},
        {tuned_spectra, portable_spectra},
        {tuned_fourier, portable_fourier},
        {tuned_layers_f32, portable_layers_f32},
        {tuned_normalize_int, portable_normalize_int},
        {tuned_elementwise_int, portable_elementwise_int},
    };
    int status = 0;
    for (int32_t list = 0; list < COUNT_OF(lists); list++)
        for (int32_t i = 0; lists[list][0][i].name; i++)
            if (!passes(&lists[list][0][i], &lists[list][1][i])) status = 1;
    return status;
}
