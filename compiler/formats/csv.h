/* Tables of text, as spreadsheets and scripts save them. */
#ifndef TINE_FORMATS_CSV_H
#define TINE_FORMATS_CSV_H

#include "base/cursor.h"
#include "base/vector.h"

typedef struct {
    Strings cells; /* without quotes or spaces round them, and without the empty ones at the end */
    int line;
} CsvRow;

typedef Vector(CsvRow) CsvRows;

/* The text of a file that a zero byte follows, after any byte order mark. Fails if it is not text. */
const char *plain_text(Context *cx, Bytes file, const char *name);

/* The rows that hold anything. Tabs, semicolons, commas or else spaces separate the cells. */
CsvRows parse_csv(Context *cx, const char *text, const char *name);

/* "" beyond the row's end. */
static inline const char *csv_cell(const CsvRow *row, int column) {
    return column < row->cells.count ? row->cells.items[column] : "";
}

/* Whether the cell is one decimal number, with that mark before its fraction, or NaN or infinity. */
bool parse_cell(const char *cell, char decimal_mark, double *number);

#endif
