/* Prints one JSON value to standard output as it is built. Keys are NULL inside arrays. */
#ifndef TINE_CLI_JSON_WRITER_H
#define TINE_CLI_JSON_WRITER_H

#include "base/shape.h"

typedef struct {
    int depth;
    bool needs_comma;
} JsonWriter;

/* The brackets are '{' and '}', or '[' and ']'. */
void write_open(JsonWriter *json, const char *key, char bracket);
void write_close(JsonWriter *json, char bracket);

/* NULL is null. */
void write_string(JsonWriter *json, const char *key, const char *string);
void write_integer(JsonWriter *json, const char *key, int64_t number);
/* JSON has no NaN or infinity, so those are null. */
void write_real(JsonWriter *json, const char *key, double number);
void write_bool(JsonWriter *json, const char *key, bool truth);
void write_shape(JsonWriter *json, const char *key, Shape shape);

#endif
