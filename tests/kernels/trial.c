/* Random choices, and operands between guard bytes. */
#include "trial.h"

#ifdef TINE_SANITIZE
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#ifdef __TI_COMPILER_VERSION__
#include <stdlib.h>
#define STOP abort
#else
#define STOP __builtin_trap
#endif

enum { GUARD_SIZE = 2 * VECTOR_ALIGNMENT, GUARD_BYTE = 0xa5 };

void begin_trial(Trial *trial, uint8_t *memory, uint32_t seed, int32_t number) {
    trial->number = number;
    trial->random = seed * 65537U + (uint32_t)number * 2654435761U;
    trial->memory = memory;
    trial->used = 0;
    trial->operand_count = trial->choice_count = 0;
}

int end_trial(Trial *trial) {
    ASAN_UNPOISON_MEMORY_REGION(trial->memory, trial->used);
    const uint8_t *byte = trial->memory;
    for (int32_t i = 0; i <= trial->operand_count; i++) {
        const Operand next =
            i < trial->operand_count ? trial->operands[i] : (Operand){trial->memory + trial->used, 0};
        for (; byte < next.data; byte++)
            if (*byte != GUARD_BYTE) return 0;
        byte += next.size;
    }
    return 1;
}

/* A counter through an integer hash. */
uint32_t draw_bits(Trial *trial) {
    uint32_t x = trial->random += 0x9e3779b9U;
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
}

int32_t draw(Trial *trial, int32_t low, int32_t high) {
    const uint32_t count = (uint32_t)high - (uint32_t)low + 1;
    return (int32_t)((uint32_t)low + (uint32_t)((uint64_t)draw_bits(trial) * count >> 32));
}

int32_t note(Trial *trial, const char *name, int32_t value) {
    if (trial->choice_count < TRIAL_MAX_CHOICES)
        trial->choices[trial->choice_count++] = (Choice){name, value};
    return value;
}

int32_t choose(Trial *trial, const char *name, int32_t low, int32_t high) {
    return note(trial, name, draw(trial, low, high));
}

int32_t choose_length(Trial *trial, const char *name, int32_t limit) {
    if (trial->number % 2) return note(trial, name, trial->number / 2 % limit + 1);
    const int32_t multiple = 8 << draw(trial, 0, 3);
    return note(trial, name, tine_min(limit, multiple * draw(trial, 1, 5)));
}

int32_t choose_stride(Trial *trial, const char *name, int32_t length) {
    return note(trial, name, draw(trial, 0, 2) ? length : length + draw(trial, 1, 40));
}

tine_rows choose_rows(Trial *trial, int32_t count) {
    if (draw(trial, 0, 1)) return (tine_rows){0, count};
    const int32_t begin = choose(trial, "first row", 0, count - 1);
    return (tine_rows){begin, choose(trial, "end row", begin, count)};
}

/* The padding may be wider than the window, which leaves outputs with no taps. */
static tine_axis choose_axis(Trial *trial, const char *name, int32_t size, int32_t longest) {
    tine_axis axis = {.input = choose(trial, name, 1, longest), .size = note(trial, "size", size)};
    axis.stride = choose(trial, "stride", 1, draw(trial, 1, 3));
    axis.dilation = choose(trial, "dilation", 1, draw(trial, 0, 3) ? 1 : 3);
    const int32_t reach = (size - 1) * axis.dilation + 1, usual = draw(trial, 0, 2);
    axis.before = note(trial, "before", usual ? reach / 2 : draw(trial, 0, reach));
    const int32_t after = usual ? reach / 2 : draw(trial, 0, reach);
    axis.output =
        note(trial, "output", tine_max(axis.input + axis.before + after - reach, 0) / axis.stride + 1);
    return axis;
}

tine_window choose_window(Trial *trial, int32_t in_channels, int32_t out_channels) {
    const int32_t longest = in_channels + out_channels > 128 ? 10 : 22, kind = draw(trial, 0, 5);
    tine_window window = {.batch = choose(trial, "batch", 1, draw(trial, 1, 2))};
    if (kind == 0) { /* a signal */
        window.y = choose_axis(trial, "length", draw(trial, 1, 9), 2 * longest);
        window.x = (tine_axis){.input = 1, .output = 1, .size = 1, .stride = 1, .dilation = 1};
    } else {
        window.y = choose_axis(trial, "height", kind > 3 ? 3 : draw(trial, 1, 4), 5);
        window.x = choose_axis(trial, "width", kind > 3 ? 3 : draw(trial, 1, 5), longest);
    }
    window.in_stride = choose_stride(trial, "input stride", in_channels);
    window.out_stride = choose_stride(trial, "output stride", out_channels);
    return window;
}

int32_t extent(int32_t rows, int32_t stride, int32_t length) { return (rows - 1) * stride + length; }

Matrix choose_matrix(Trial *trial, int32_t longest) {
    Matrix matrix = {.rows = choose(trial, "rows", 1, 4)};
    matrix.columns = choose_length(trial, "columns", longest);
    matrix.in_stride = choose_stride(trial, "input stride", matrix.columns);
    matrix.out_stride = choose_stride(trial, "output stride", matrix.columns);
    return matrix;
}

int32_t in_count(Matrix matrix) { return extent(matrix.rows, matrix.in_stride, matrix.columns); }
int32_t out_count(Matrix matrix) { return extent(matrix.rows, matrix.out_stride, matrix.columns); }

int32_t input_extent(const tine_window *window, int32_t channels) {
    return extent(window->batch * window->y.input * window->x.input, window->in_stride, channels);
}

int32_t output_extent(const tine_window *window, int32_t channels) {
    return extent(window->batch * window->y.output * window->x.output, window->out_stride, channels);
}

/* The sanitizer sees any access past the end, and those before the start to within 8 bytes. */
void *new_operand(Trial *trial, int32_t count, size_t element_size, Placement placement) {
    const size_t offset =
        placement == ANYWHERE && draw(trial, 0, 2) ? (size_t)draw(trial, 0, VECTOR_ALIGNMENT - 1) : 0;
    uint8_t *start = trial->memory + trial->used;
    const Operand operand = {start + GUARD_SIZE + (offset & -element_size), (size_t)count * element_size};
    const size_t total = (operand.size + 3 * (size_t)GUARD_SIZE) & -(size_t)VECTOR_ALIGNMENT;
    if (trial->used + total > TRIAL_MEMORY || trial->operand_count == TRIAL_MAX_OPERANDS) STOP();
    for (size_t i = 0; i < total; i++) start[i] = GUARD_BYTE;
    ASAN_POISON_MEMORY_REGION(start, total);
    ASAN_UNPOISON_MEMORY_REGION(operand.data, operand.size);
    trial->used += total;
    trial->operands[trial->operand_count++] = operand;
    return operand.data;
}

void *new_output(Trial *trial, int32_t count, size_t element_size) {
    return reuse_as_output(trial, new_operand(trial, count, element_size, ANYWHERE));
}

void *reuse_as_output(Trial *trial, void *operand) {
    for (int32_t i = 0; i < trial->operand_count; i++)
        if (trial->operands[i].data == operand) trial->output = trial->operands[i];
    return operand;
}
