#include "data/tables.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "formats/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

typedef Vector(int) Columns;

typedef struct {
    Context *cx;
    const char *name;
    CsvRows headings, rows;
    int width;
} Sheet;

bool is_label_heading(const char *heading) {
    return !strcasecmp(heading, "label") || !strcasecmp(heading, "class") || !strcasecmp(heading, "target");
}

/* Also "(3)" and "1 234,5": they are meant as numbers, and must not be passed over as words. */
static bool is_numeric(const char *cell) {
    double number;
    bool has_letters = false;
    for (const char *c = cell; *c; c++) has_letters |= isalpha((unsigned char)*c) != 0;
    bool has_digits = strpbrk(cell, DIGITS) || strstr(cell, "\xef\xbc"); /* those of full width */
    bool is_error = same_string(cell, "#N/A") || (*cell == '#' && strpbrk(cell, "!?"));
    return is_error || (has_digits && !has_letters) || parse_cell(cell, '.', &number) ||
           parse_cell(cell, ',', &number);
}

/* As NumPy writes headings. A spreadsheet's #N/A is none. */
static bool is_comment(const CsvRow *row) {
    return same_string(row->cells.items[0], "#") || starts_with(row->cells.items[0], "# ");
}

static void drop_comment_mark(CsvRow *row) {
    if (row->cells.items[0][1])
        row->cells.items[0] += strlen("# ");
    else
        row->cells.items++, row->cells.count--;
}

static bool is_data(const CsvRow *row, int width) {
    if (is_comment(row)) return false;
    for (int i = 0; i < row->cells.count; i++)
        if (is_label_heading(row->cells.items[i])) return false;
    for (int i = 0; i < (row->cells.count < width ? 1 : width); i++)
        if (is_numeric(csv_cell(row, i))) return true;
    return false;
}

/* As pandas heads columns that have no names. */
static bool counts_up(Context *cx, const CsvRow *row, int from) {
    for (int i = from; i < row->cells.count; i++)
        if (!same_string(row->cells.items[i], format(cx, "%d", i - from))) return false;
    return row->cells.count > 1;
}

static Sheet split_off_headings(Context *cx, CsvRows all, const char *name) {
    int first = 0, width = all.count ? all.items[all.count - 1].cells.count : 0;
    if (all.count > 1 && counts_up(cx, &all.items[0], 0))
        fail(cx,
             "%s:%d: 0, 1, ... may be headings or data; head the columns with words, or write the 0 as 0.0",
             name, all.items[0].line);
    if (all.count > 1 && !*all.items[0].cells.items[0] && counts_up(cx, &all.items[0], 1)) first++;
    while (first < all.count && !is_data(&all.items[first], width)) first++;
    if (first == all.count) fail(cx, "%s holds no rows of numbers; save the table again", name);
    if (first > 1)
        note(cx, "%s: the data starts at line %d, below the headings", name, all.items[first].line);
    Sheet sheet = {cx, name, {all.items, first, first}, {all.items + first, all.count - first, 0}, 0};
    int widest_from = first - (first > 0 && !is_comment(&all.items[first - 1]));
    for (int i = 0; i < first; i++)
        if (is_comment(&all.items[i])) drop_comment_mark(&all.items[i]);
    for (int i = widest_from; i < all.count; i++)
        sheet.width = (int)max_of(sheet.width, all.items[i].cells.count);
    return sheet;
}

static bool has_heading(const Sheet *sheet, int column, bool (*fits)(const char *)) {
    for (int i = 0; i < sheet->headings.count; i++)
        if (fits(csv_cell(&sheet->headings.items[i], column))) return true;
    return false;
}

static bool has_cell(const Sheet *sheet, int column, bool (*fits)(const char *)) {
    for (int i = 0; i < sheet->rows.count; i++)
        if (fits(csv_cell(&sheet->rows.items[i], column))) return true;
    return false;
}

static bool is_filled(const char *cell) { return *cell != '\0'; }

static bool numbers_the_rows(const Sheet *sheet, int column) {
    if (column > 0 || sheet->headings.count == 0 || has_heading(sheet, column, is_filled)) return false;
    for (int i = 0; i < sheet->rows.count; i++) {
        const char *cell = csv_cell(&sheet->rows.items[i], column);
        if (cell[strspn(cell, DIGITS)]) return false;
    }
    return true;
}

/* A model does not know its columns' names, so only the user can see that they are in the wrong order. */
static void note_order(const Sheet *sheet, Columns columns) {
    enum { SHOWN = 8 };
    const CsvRow *names = &sheet->headings.items[sheet->headings.count - 1];
    Text list = {.cx = sheet->cx};
    for (int i = 0; i < columns.count && i < SHOWN; i++)
        append(&list, "%s%.20s", i ? ", " : "", csv_cell(names, columns.items[i]));
    note(sheet->cx, "columns go in as they stand (%s%s); --columns gives another order", list.data,
         columns.count > SHOWN ? ", ..." : "");
}

static Columns all_columns(const Sheet *sheet) {
    Columns columns = {0};
    for (int column = 0; column < sheet->width; column++) {
        bool is_empty = !has_cell(sheet, column, is_filled);
        if (has_heading(sheet, column, is_label_heading) ||
            (is_empty && !has_heading(sheet, column, is_filled)))
            continue;
        if (numbers_the_rows(sheet, column))
            note(sheet->cx, "%s: column 1 has no heading, and is passed over as the rows' numbers",
                 sheet->name);
        else if (!is_empty && !has_cell(sheet, column, is_numeric))
            note(sheet->cx, "%s: column %d holds words, and is passed over%s", sheet->name, column + 1,
                 sheet->headings.count ? "" : "; the first row has numbers, so it counts as data");
        else
            push(sheet->cx, &columns, column);
    }
    if (columns.count == 0) fail(sheet->cx, "%s holds labels alone; give it to --labels", sheet->name);
    if (columns.count > 1 && sheet->headings.count) note_order(sheet, columns);
    return columns;
}

static int headed(const Sheet *sheet, const char *name) {
    for (int i = sheet->headings.count - 1; i >= 0; i--)
        for (int column = 0; column < sheet->headings.items[i].cells.count; column++)
            if (strcasecmp(sheet->headings.items[i].cells.items[column], name) == 0) return column;
    return -1;
}

static Columns chosen_columns(const Sheet *sheet, Strings choices) {
    Columns columns = {0};
    for (int i = 0; i < choices.count; i++) {
        const char *choice = choices.items[i];
        char *end;
        long first = strtol(choice, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (*end) first = last = headed(sheet, choice) + 1;
        if (first < 1 || last < first || last > sheet->width)
            fail(sheet->cx, "%s has no column '%s'; give --columns its headings, or numbers from 1 to %d",
                 sheet->name, choice, sheet->width);
        for (long column = first; column <= last; column++) push(sheet->cx, &columns, (int)column - 1);
    }
    return columns;
}

static bool might_group_thousands(const char *cell, const char *comma) {
    const char *digits = cell + strcspn(cell, DIGITS);
    return *digits != '0' && comma - digits <= 3 && strspn(comma + 1, DIGITS) == 3 && !comma[4];
}

/* A comma, if some cell proves it and none has a point. */
static char decimal_mark(const Sheet *sheet, Columns columns) {
    bool is_proven = false;
    for (int i = 0; i < sheet->rows.count; i++) {
        for (int j = 0; j < columns.count; j++) {
            const char *cell = csv_cell(&sheet->rows.items[i], columns.items[j]), *comma = strchr(cell, ',');
            if (!comma && strchr(cell, '.')) return '.';
            is_proven |= comma && !strchr(cell, '.') && !might_group_thousands(cell, comma);
        }
    }
    return is_proven ? ',' : '.';
}

static double number_at(const Sheet *sheet, const CsvRow *row, int column, char mark) {
    double number;
    const char *cell = csv_cell(row, column);
    if (parse_cell(cell, mark, &number)) return number;
    if (!*cell)
        fail(sheet->cx, "%s:%d: column %d is empty; fill it in, or choose others with --columns", sheet->name,
             row->line, column + 1);
    fail(sheet->cx,
         "%s:%d: '%.40s' in column %d is no plain number; write it as in -1234%c5, or choose other --columns",
         sheet->name, row->line, cell, column + 1, mark);
}

/* It may be a missing time step. */
static void note_gap(const Sheet *sheet) {
    for (int i = 1; i < sheet->rows.count; i++) {
        if (sheet->rows.items[i].line == sheet->rows.items[i - 1].line + 1) continue;
        note(sheet->cx, "%s: lines without data are passed over, as before line %d", sheet->name,
             sheet->rows.items[i].line);
        return;
    }
}

NumberTable parse_table(Context *cx, const char *text, Strings choices, const char *name) {
    Sheet sheet = split_off_headings(cx, parse_csv(cx, text, name), name);
    Columns columns = choices.count ? chosen_columns(&sheet, choices) : all_columns(&sheet);
    Shape shape = SHAPE(sheet.rows.count, columns.count);
    check_shape(cx, shape);
    NumberTable table = {.numbers = new_tensor(cx, plain_type(F64, shape))};
    note_gap(&sheet);
    char mark = decimal_mark(&sheet, columns);
    double *number = table.numbers.data;
    for (int i = 0; i < sheet.rows.count; i++)
        for (int j = 0; j < columns.count; j++)
            *number++ = number_at(&sheet, &sheet.rows.items[i], columns.items[j], mark);
    for (int column = 0; column < sheet.width && table.labels.count == 0; column++)
        for (int i = 0; has_heading(&sheet, column, is_label_heading) && i < sheet.rows.count; i++)
            push(cx, &table.labels, csv_cell(&sheet.rows.items[i], column));
    return table;
}
