#include "ir/scanner.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_word_part(char c) { return isalnum((unsigned char)c) || (c && strchr("_.+-", c)); }

char peek_character(Scanner *scanner) {
    scanner->at += strspn(scanner->at, " \t\r");
    if (*scanner->at == '#') scanner->at += strcspn(scanner->at, "\n");
    return *scanner->at;
}

bool at_line_end(Scanner *scanner) { return peek_character(scanner) == '\n' || !*scanner->at; }

void fail_expecting(Scanner *scanner, const char *expected) {
    if (at_line_end(scanner)) fail(scanner->cx, "expected %s at the end of the line", expected);
    fail(scanner->cx, "expected %s before '%.*s'", expected, (int)strcspn(scanner->at, " \r\n"), scanner->at);
}

bool accept_character(Scanner *scanner, char c) {
    bool found = peek_character(scanner) == c;
    scanner->at += found;
    return found;
}

void expect_character(Scanner *scanner, char c) {
    if (!accept_character(scanner, c)) fail_expecting(scanner, format(scanner->cx, "'%c'", c));
}

const char *scan_word(Scanner *scanner, const char *expected) {
    if (!is_word_part(peek_character(scanner))) fail_expecting(scanner, expected);
    const char *start = scanner->at;
    while (is_word_part(*scanner->at)) scanner->at++;
    return copy_string(scanner->cx, start, (size_t)(scanner->at - start));
}

bool has_list_item(Scanner *scanner, int64_t index, char closing) {
    if (accept_character(scanner, closing)) return false;
    if (index > 0 && !accept_character(scanner, ','))
        fail_expecting(scanner, format(scanner->cx, "',' or '%c'", closing));
    return true;
}

bool is_number_word(const char *word) {
    char *end;
    (void)strtof(word, &end);
    return !*end;
}

static float to_float(Context *cx, const char *word) {
    if (!is_number_word(word)) fail(cx, "expected a number, not '%s'", word);
    return strtof(word, NULL);
}

static int64_t to_integer(Context *cx, const char *word, DType dtype) {
    const DTypeInfo *info = dtype_info(dtype);
    char *end;
    errno = 0;
    int64_t number = strtoll(word, &end, 10);
    if (*end || errno || number < info->min || number > info->max)
        fail(cx, "expected a whole number from %" PRId64 " to %" PRId64 ", not '%s'", info->min, info->max,
             word);
    return number;
}

float scan_float(Scanner *scanner) { return to_float(scanner->cx, scan_word(scanner, "a number")); }

int64_t scan_integer(Scanner *scanner, DType dtype) {
    return to_integer(scanner->cx, scan_word(scanner, "a whole number"), dtype);
}

bool scan_bool(Scanner *scanner) {
    const char *word = scan_word(scanner, "true or false");
    if (!same_string(word, "true") && !same_string(word, "false"))
        fail(scanner->cx, "expected true or false, not '%s'", word);
    return same_string(word, "true");
}

Shape scan_list(Scanner *scanner) {
    Shape list = {0};
    expect_character(scanner, '[');
    while (has_list_item(scanner, list.rank, ']'))
        list = shape_append(scanner->cx, list, scan_integer(scanner, I32));
    return list;
}

DType scan_dtype(Scanner *scanner) {
    const char *word = scan_word(scanner, "an element type");
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (same_string(word, dtype_info(dtype)->name) && dtype_info(dtype)->c_type) return dtype;
    fail(scanner->cx, "'%s' is not an element type of graphs, such as f32 or i64", word);
}

static Quantization scan_quantization(Scanner *scanner) {
    expect_character(scanner, '(');
    float scale = scan_float(scanner);
    if (!(scale > 0) || isinf(scale)) fail(scanner->cx, "a scale must be positive and finite");
    expect_character(scanner, ',');
    int32_t zero_point = (int32_t)scan_integer(scanner, I16);
    expect_character(scanner, ')');
    return (Quantization){scale, zero_point};
}

Encoding scan_encoding(Scanner *scanner) {
    DType dtype = peek_character(scanner) == '(' ? I8 : scan_dtype(scanner);
    return (Encoding){dtype, scan_quantization(scanner)};
}

Type scan_type(Scanner *scanner) {
    expect_character(scanner, ':');
    Type type = {.dtype = scan_dtype(scanner)};
    type.shape = scan_list(scanner);
    if (!is_float(type.dtype) && peek_character(scanner) == '(')
        type.quantization = scan_quantization(scanner);
    return type;
}

void fill_with_number(Context *cx, Tensor *tensor, int64_t first, int64_t end, const char *word) {
    DType dtype = tensor->type.dtype;
    float real = to_float(cx, word);
    int64_t integer = is_float(dtype) ? 0 : to_integer(cx, word, dtype);
    for (int64_t i = first; i < end; i++) {
        if (is_float(dtype))
            set_real(tensor, i, real);
        else
            set_integer(tensor, i, integer);
    }
}

/* SplitMix64, as a fraction in [0, 1). */
static double next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

static void scan_random(Scanner *scanner, Tensor *tensor) {
    const DTypeInfo *info = dtype_info(tensor->type.dtype);
    double low = info->is_float ? -1 : (double)info->min, high = info->is_float ? 1 : (double)info->max;
    expect_character(scanner, '(');
    uint64_t state = (uint64_t)scan_integer(scanner, I64);
    if (accept_character(scanner, ',')) {
        low = info->is_float ? scan_float(scanner) : (double)scan_integer(scanner, tensor->type.dtype);
        expect_character(scanner, ',');
        high = info->is_float ? scan_float(scanner) : (double)scan_integer(scanner, tensor->type.dtype);
    }
    expect_character(scanner, ')');
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++) {
        double number = low + next_random(&state) * (high - low + !info->is_float);
        set_real(tensor, i, info->is_float ? number : floor(number));
    }
}

static void scan_elements(Scanner *scanner, Tensor *tensor) {
    int64_t count = tensor_count(tensor), given = 0;
    for (; has_list_item(scanner, given, ']'); given++) {
        const char *word = scan_word(scanner, "a number");
        if (same_string(word, "..."))
            fail(scanner->cx, "this constant is abbreviated; give all its elements");
        if (given < count) fill_with_number(scanner->cx, tensor, given, given ? given + 1 : count, word);
    }
    if (given != count && given != 1)
        fail(scanner->cx, "%s needs %" PRId64 " numbers, not %" PRId64, type_text(scanner->cx, tensor->type),
             count, given);
}

Tensor scan_tensor(Scanner *scanner) {
    Tensor tensor = new_tensor(scanner->cx, scan_type(scanner));
    expect_character(scanner, '=');
    if (accept_character(scanner, '[')) {
        scan_elements(scanner, &tensor);
        return tensor;
    }
    const char *word = scan_word(scanner, "zeros, random(SEED), a number or a list");
    if (same_string(word, "random"))
        scan_random(scanner, &tensor);
    else if (!same_string(word, "zeros"))
        fill_with_number(scanner->cx, &tensor, 0, tensor_count(&tensor), word);
    return tensor;
}
