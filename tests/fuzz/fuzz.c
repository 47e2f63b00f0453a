/* libFuzzer's entry. TINE_FUZZ names the target, and it works in the current folder; run.py sets both. */
#include "base/text.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

typedef struct {
    const char *name;
    void (*run)(Context *cx, Bytes bytes);
    bool is_text;
} FuzzTarget;

static const FuzzTarget *chosen_target(void) {
    static const FuzzTarget targets[] = {
        {"pt2", fuzz_pt2, true},        {"pickle", fuzz_pickle, false},    {"onnx", fuzz_model, false},
        {"tflite", fuzz_model, false},  {"npy", fuzz_npy, false},          {"data", fuzz_data, false},
        {"text", fuzz_model, true},     {"board", fuzz_board, true},       {"weights", fuzz_weights, false},
        {"module", fuzz_module, false}, {"protocol", fuzz_protocol, false}};
    const char *name = getenv("TINE_FUZZ");
    for (int i = 0; name && i < COUNT_OF(targets); i++)
        if (same_string(targets[i].name, name)) return &targets[i];
    abort();
}

typedef struct {
    Context *cx;
    Bytes bytes;
} Trial;

static void run_trial(void *argument) {
    const Trial *trial = argument;
    chosen_target()->run(trial->cx, trial->bytes);
}

/* A small budget turns large tensors into refusals, which keeps each trial quick. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Trial trial = {context_create((size_t)24 << 20, NULL), {data, size}};
    attempt(trial.cx, run_trial, &trial);
    context_destroy(trial.cx);
    return 0;
}

static uint32_t next_random(uint32_t *state) { return (*state = *state * 1664525U + 1013904223U) >> 8; }

static bool is_in_word(uint8_t c) {
    return (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '.' ||
           c == '-';
}

static bool starts_number(uint8_t c) { return (c >= '0' && c <= '9') || c == '-'; }

static Bytes random_word(Bytes text, bool wants_number, uint32_t *state) {
    size_t start = next_random(state) % text.size;
    while (start < text.size &&
           !(is_in_word(text.data[start]) && (start == 0 || !is_in_word(text.data[start - 1])) &&
             starts_number(text.data[start]) == wants_number))
        start++;
    size_t end = start;
    while (end < text.size && is_in_word(text.data[end])) end++;
    return (Bytes){text.data + start, end - start};
}

/* Changed bytes seldom leave text that parses, so most changes exchange a whole word or number. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "-2",
                                          "5",
                                          "8",
                                          "17",
                                          "65536",
                                          "2147483647",
                                          "-2147483648",
                                          "9223372036854775807",
                                          "-9223372036854775808",
                                          "1e38",
                                          "0.5",
                                          "1e-45"};
    uint32_t state = seed;
    if (!chosen_target()->is_text || size == 0 || next_random(&state) % 5 == 0)
        return LLVMFuzzerMutate(data, size, most);
    bool is_number = next_random(&state) % 2;
    Bytes old = random_word((Bytes){data, size}, is_number, &state),
          word = random_word((Bytes){data, size}, false, &state);
    const char *number = numbers[next_random(&state) % COUNT_OF(numbers)];
    if (is_number) word = (Bytes){(const uint8_t *)number, strlen(number)};
    uint8_t copy[128];
    if (word.size > sizeof copy || size - old.size + word.size > most) return size;
    size_t at = (size_t)(old.data - data);
    memcpy(copy, word.data, word.size);
    memmove(data + at + word.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy, word.size);
    return size - old.size + word.size;
}
