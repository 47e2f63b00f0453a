#include "json_writer.h"

#include "base/unicode.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_quoted(const char *string) {
    putchar('"');
    for (const char *start = string; *string; start = string) {
        uint32_t character = next_character(&string);
        if (is_control_character(character) || character == REPLACEMENT_CHARACTER || character == '"' ||
            character == '\\')
            printf("\\u%04" PRIx32, character);
        else
            fwrite(start, 1, (size_t)(string - start), stdout);
    }
    putchar('"');
}

static void begin_value(JsonWriter *json, const char *key) {
    if (json->needs_comma) printf(", ");
    json->needs_comma = true;
    if (!key) return;
    print_quoted(key);
    printf(": ");
}

void write_open(JsonWriter *json, const char *key, char bracket) {
    begin_value(json, key);
    putchar(bracket);
    json->depth++;
    json->needs_comma = false;
}

void write_close(JsonWriter *json, char bracket) {
    putchar(bracket);
    json->needs_comma = true;
    if (--json->depth == 0) putchar('\n');
}

void write_string(JsonWriter *json, const char *key, const char *string) {
    begin_value(json, key);
    if (string)
        print_quoted(string);
    else
        printf("null");
}

void write_integer(JsonWriter *json, const char *key, int64_t number) {
    begin_value(json, key);
    printf("%" PRId64, number);
}

void write_real(JsonWriter *json, const char *key, double number) {
    begin_value(json, key);
    if (isfinite(number))
        printf("%.9g", number);
    else
        printf("null");
}

void write_bool(JsonWriter *json, const char *key, bool truth) {
    begin_value(json, key);
    printf("%s", truth ? "true" : "false");
}

void write_shape(JsonWriter *json, const char *key, Shape shape) {
    write_open(json, key, '[');
    for (int axis = 0; axis < shape.rank; axis++) write_integer(json, NULL, shape.dims[axis]);
    write_close(json, ']');
}
