#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(Text *text, size_t extra) {
    if (text->capacity - text->length > extra) return;
    size_t capacity = 2 * text->length + extra + 1;
    char *grown = allocate(text->cx, capacity, 1);
    if (text->length) memcpy(grown, text->data, text->length);
    text->data = grown;
    text->capacity = capacity;
}

void append_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) fail(text->cx, "a piece of text is longer than 2 GB");
    reserve(text, (size_t)length);
    text->length += (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
}

void append(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(text, format, arguments);
    va_end(arguments);
}

void append_bytes(Text *text, const void *bytes, size_t count) {
    reserve(text, count);
    if (count) memcpy(text->data + text->length, bytes, count);
    text->length += count;
}

const char *text_string(const Text *text) { return text->data ? text->data : ""; }

char *format(Context *cx, const char *format, ...) {
    Text text = {.cx = cx};
    va_list arguments;
    va_start(arguments, format);
    append_list(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

char *copy_string(Context *cx, const char *start, size_t length) {
    char *copy = allocate(cx, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

bool same_string(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && same_string(string + length - tail, suffix);
}

char *format_float(Context *cx, float value) {
    if (isnan(value)) return format(cx, "nan");
    char digits[32];
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtof(digits, NULL) == value) break;
    }
    return format(cx, "%s", digits);
}
