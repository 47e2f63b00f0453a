/* What several commands print. */
#ifndef TINE_CLI_REPORT_H
#define TINE_CLI_REPORT_H

#include "execute/measure.h"
#include "json_writer.h"
#include "options.h"

/* Compiles, and prints the graph if --dump-after asks for it. */
Compilation compile_and_dump(Context *cx, const Options *options);

/* Signals of any length if the model is streamed, and with their rate and a call's frames where those are
 * known. */
Samples samples_to_run(const Compilation *compilation, const Options *options);

/* "12.3 KB", with 1024 bytes to the KB */
const char *bytes_text(Context *cx, size_t bytes);
/* "1,234,567" */
const char *count_text(Context *cx, int64_t count);

/* Cells, row by row. An `alignment` has an 'l' or an 'r' per column. */
void print_table(const char *alignment, Strings cells);
#define ADD_ROW(cx, cells, ...)                             \
    add_cells((cx), (cells), (const char *[]){__VA_ARGS__}, \
              (int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)))
void add_cells(Context *cx, Strings *cells, const char *const *row, int count);

/* What `auto` chose, if it ran. */
void print_search(Context *cx, const Compilation *compilation);
void write_search(JsonWriter *json, const Compilation *compilation);

/* The measurement may be NULL. */
void print_costs(Context *cx, const Compilation *compilation, const Measurement *measurement);
void write_costs(JsonWriter *json, const Compilation *compilation, const EmitOptions *options,
                 const Measurement *measurement);

void write_tensor_type(JsonWriter *json, const char *name, Type type);

#endif
