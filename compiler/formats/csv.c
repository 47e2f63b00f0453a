#include "formats/csv.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINE_ENDS "\r\n"

const char *plain_text(Context *cx, Bytes file, const char *name) {
    const char *text = (const char *)file.data;
    if (strlen(text) < file.size) fail(cx, "%s is not plain text; save it as UTF-8", name);
    return starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

/* Titles may hold anything, so the last line decides. */
static char guess_separator(const char *text) {
    const char *telling = text;
    for (const char *line = text; *line; line += strspn(line, LINE_ENDS)) {
        size_t length = strcspn(line, LINE_ENDS);
        if (strspn(line, " `") < length) telling = line;
        line += length;
    }
    for (const char *separator = "\t;,"; *separator; separator++) {
        bool is_quoted = false;
        for (const char *c = telling; *c && !strchr(LINE_ENDS, *c); c++) {
            is_quoted ^= *c == '"';
            if (*c == *separator && !is_quoted) return *separator;
        }
    }
    return ' ';
}

typedef struct {
    Context *cx;
    const char *at, *name;
    char separator;
    int line;
} Scanner;

static bool is_padding(const Scanner *scanner, char c) {
    return c == ' ' || (c == '\t' && scanner->separator != '\t');
}

static void skip_padding(Scanner *scanner) {
    while (is_padding(scanner, *scanner->at)) scanner->at++;
}

static void read_quoted(Scanner *scanner, Text *cell) {
    int first_line = scanner->line;
    for (scanner->at++; scanner->at[0] != '"' || scanner->at[1] == '"'; scanner->at++) {
        if (!*scanner->at)
            fail(scanner->cx, "%s:%d: a quotation mark is never closed; close or remove it", scanner->name,
                 first_line);
        scanner->at += *scanner->at == '"';
        scanner->line += *scanner->at == '\n';
        append_bytes(cell, scanner->at, 1);
    }
    scanner->at++;
}

static const char *read_cell(Scanner *scanner) {
    Text cell = {.cx = scanner->cx};
    skip_padding(scanner);
    if (*scanner->at == '"') read_quoted(scanner, &cell);
    size_t length = strcspn(scanner->at, (char[]){scanner->separator, '\r', '\n', '\0'});
    append_bytes(&cell, scanner->at, length);
    scanner->at += length;
    while (cell.length && is_padding(scanner, cell.data[cell.length - 1])) cell.data[--cell.length] = '\0';
    return text_string(&cell);
}

static CsvRow read_row(Scanner *scanner) {
    CsvRow row = {.line = scanner->line};
    do {
        const char *cell = read_cell(scanner);
        push(scanner->cx, &row.cells, cell);
    } while (*scanner->at == scanner->separator && scanner->at++);
    while (row.cells.count && !*row.cells.items[row.cells.count - 1]) row.cells.count--;
    scanner->at += starts_with(scanner->at, "\r\n") ? 2 : *scanner->at != '\0';
    scanner->line++;
    return row;
}

CsvRows parse_csv(Context *cx, const char *text, const char *name) {
    Scanner scanner = {cx, text, name, guess_separator(text), 1};
    if (starts_with(text, "sep=") && text[4] && strchr("\t;,|", text[4])) { /* Excel's own hint */
        scanner.separator = text[4];
        read_row(&scanner);
    }
    CsvRows rows = {0};
    while (*scanner.at) {
        CsvRow row = read_row(&scanner);
        if (row.cells.count && !starts_with(row.cells.items[0], "```")) push(cx, &rows, row);
    }
    return rows;
}

bool parse_cell(const char *cell, char decimal_mark, double *number) {
    static const char typographic_minus[] = "\xe2\x88\x92";
    char digits[128], *end;
    bool has_minus = starts_with(cell, typographic_minus);
    int length = snprintf(digits, sizeof digits, "%s%s", has_minus ? "-" : "",
                          cell + (has_minus ? strlen(typographic_minus) : 0));
    if (length <= 0 || length >= (int)sizeof digits || strpbrk(digits, decimal_mark == ',' ? ".xX(" : "xX("))
        return false;
    char *mark = strchr(digits, decimal_mark);
    if (mark) *mark = '.';
    *number = strtod(digits, &end);
    return *end == '\0';
}
