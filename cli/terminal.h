/* Text for a person: units, tables, colour, messages and progress. */
#ifndef TINE_CLI_TERMINAL_H
#define TINE_CLI_TERMINAL_H

#include "base/vector.h"

#include <stdio.h>

/* "12.3 KB", with 1024 bytes to the KB */
const char *bytes_text(Context *cx, size_t bytes);
/* "1,234,567" */
const char *count_text(Context *cx, int64_t count);

typedef enum { PLAIN, BOLD, GREEN, YELLOW, RED } Style;

/* In that style only on a terminal, and never with NO_COLOR. It prints no control character but newlines. */
void print_styled(FILE *stream, Style style, const char *text);

void print_error(const char *message);
void print_note(const char *message);

/* Cells, row by row. An `alignment` has an 'l' or an 'r' per column. */
void print_table(Context *cx, const char *alignment, Strings cells);
/* The same where the first row names the columns. */
void print_headed_table(Context *cx, const char *alignment, Strings cells);
#define ADD_ROW(cx, cells, ...)                             \
    add_cells((cx), (cells), (const char *[]){__VA_ARGS__}, \
              (int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)))
void add_cells(Context *cx, Strings *cells, const char *const *row, int count);

/* If standard error is a terminal, it shows what has been going on for more than a second. */
void show_progress(Context *cx);

#endif
