/* The numbers in a CSV file, without its headings and its other columns. */
#ifndef TINE_DATA_TABLES_H
#define TINE_DATA_TABLES_H

#include "base/tensor.h"

typedef struct {
    Tensor numbers; /* F64 [rows, columns] */
    Strings labels; /* one for each row, or none */
} NumberTable;

/* Without `choices` of columns, it takes all that hold numbers. */
NumberTable parse_table(Context *cx, const char *text, Strings choices, const char *name);

/* Whether a column with this heading holds classes. */
bool is_label_heading(const char *heading);

#endif
