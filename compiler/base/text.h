/* Strings, and a buffer to build them in. */
#ifndef TINE_BASE_TEXT_H
#define TINE_BASE_TEXT_H

#include "base/context.h"

#include <stdarg.h>

/* Start one with `Text text = {.cx = cx}`. It may hold any bytes, and always ends in a zero. */
typedef struct {
    Context *cx;
    char *data;
    size_t length, capacity;
} Text;

void append(Text *text, const char *format, ...) PRINTF_LIKE(2);
void append_list(Text *text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
void append_bytes(Text *text, const void *bytes, size_t count);
const char *text_string(const Text *text);

char *format(Context *cx, const char *format, ...) PRINTF_LIKE(2);
char *copy_string(Context *cx, const char *start, size_t length);

bool same_string(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);

/* The shortest decimal form that reads back as the same float. */
char *format_float(Context *cx, float value);

#endif
