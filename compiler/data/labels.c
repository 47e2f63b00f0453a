#include "data/labels.h"

#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "data/tables.h"
#include "formats/csv.h"
#include "formats/npy.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef Vector(double) Numbers;

/* The pieces between separators, without spaces round them, and without empty ones. */
static Strings split(Context *cx, const char *text, const char *separators) {
    Strings pieces = {0};
    while (*(text += strspn(text, " \t"))) {
        size_t length = strcspn(text, separators), kept = length;
        while (kept > 0 && (text[kept - 1] == ' ' || text[kept - 1] == '\t')) kept--;
        if (kept > 0) push(cx, &pieces, copy_string(cx, text, kept));
        text += length + (text[length] != '\0');
    }
    return pieces;
}

Strings read_classes(Context *cx, const char *path, const Port *scores) {
    Strings names = split(cx, plain_text(cx, read_file(cx, path), path), "\r\n");
    if (names.count != count_of(scores->value) || names.count == 0)
        fail(cx,
             "%s names %d classes, but the output %s has %" PRId64
             " scores; give one name per line, in UTF-8",
             path, names.count, scores->name, count_of(scores->value));
    return names;
}

static int find_name(Strings names, const char *name) {
    for (int i = 0; i < names.count; i++)
        if (same_string(names.items[i], name)) return i;
    return -1;
}

/* A name comes first, since classes may well be called "1" to "10". NaN if it is neither. */
static double class_number(const char *word, Strings names) {
    double number;
    return find_name(names, word) >= 0      ? find_name(names, word)
           : parse_cell(word, '.', &number) ? number
                                            : NAN;
}

static void push_class(Context *cx, Numbers *labels, const char *word, Strings names, const char *path) {
    if (isnan(class_number(word, names)))
        fail(cx, "%s has the label '%.40s', which is %s", path, word,
             names.count ? "neither a number nor a line of the --classes file; spell it as that does"
                         : "not a class number; list the names with --classes FILE");
    push(cx, labels, class_number(word, names));
}

/* A line is one name, which may hold spaces and commas, or else a list. */
static Numbers labels_in_list(Context *cx, const char *text, Strings names, const char *path) {
    Strings lines = split(cx, text, "\r\n");
    Numbers labels = {0};
    for (int i = 0; i < lines.count; i++) {
        Strings words = find_name(names, lines.items[i]) >= 0 ? (Strings){&lines.items[i], 1, 1}
                                                              : split(cx, lines.items[i], " \t,;[]\"'");
        for (int j = 0; j < words.count; j++) push_class(cx, &labels, words.items[j], names, path);
    }
    return labels;
}

static Questions ask_of(Context *cx, const Samples *samples, bool joins_frames) {
    Questions questions = {0};
    for (int i = 0; i < samples->calls.count; i++) {
        if (joins_frames && questions.count && samples->calls.items[i].seconds > 0)
            questions.items[questions.count - 1].end++;
        else
            push(cx, &questions, (Question){i, i + 1, 0});
    }
    return questions;
}

/* A table may name a file with any part of its folders. NULL if it does not. */
static CsvRow *row_of_file(const Table *rows, const char *path) {
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        if (table_get(rows, tail)) return table_get(rows, tail);
    return NULL;
}

static const char *without_folders(const char *path, int count) {
    while (count-- > 0 && strchr(path, '/')) path = strchr(path, '/') + 1;
    return path;
}

/* The rows in the order of the samples' files, if the column names those below its first folders; else none.
 */
static CsvRows by_file(Context *cx, CsvRows rows, int column, int folders, const Samples *samples,
                       const char *path) {
    Questions files = ask_of(cx, samples, true);
    Table by_name = {.cx = cx};
    for (int i = 0; i < rows.count; i++)
        table_set(&by_name, without_folders(csv_cell(&rows.items[i], column), folders), &rows.items[i]);
    CsvRows ordered = {0};
    const char *missing = NULL;
    for (int i = 0; i < files.count; i++) {
        const char *file = samples->calls.items[files.items[i].first].path;
        const CsvRow *row = row_of_file(&by_name, file);
        if (row) push(cx, &ordered, *row);
        if (!row) missing = file;
    }
    if (ordered.count && missing) fail(cx, "%s has no row for %s; add one", path, missing);
    if (ordered.count && by_name.count < (size_t)rows.count)
        fail(cx, "%s names a file twice; give each one row, with its folder if need be", path);
    return ordered;
}

static CsvRows in_file_order(Context *cx, CsvRows rows, const Samples *samples, const char *path) {
    enum { MOST_FOLDERS = 16 };
    int width = rows.count ? rows.items[0].cells.count : 0;
    for (int column = 0; column < width; column++) {
        for (int folders = 0; strchr(csv_cell(rows.items, column), '.') && folders < MOST_FOLDERS;
             folders++) {
            CsvRows ordered = by_file(cx, rows, column, folders, samples, path);
            if (ordered.count) return ordered;
            if (!strchr(without_folders(csv_cell(rows.items, column), folders), '/')) break;
        }
    }
    if (width > 1)
        note(cx, "warning: no column of %s names the data's files, so its rows count in the samples' order",
             path);
    return rows;
}

/* False unless a heading marks a column of labels. */
static bool labels_in_table(Context *cx, const char *text, Strings names, const Samples *samples,
                            const char *path, Numbers *labels) {
    enum { MOST_HEADING_ROWS = 8 };
    CsvRows rows = parse_csv(cx, text, path);
    for (int top = 0; top < rows.count && top < MOST_HEADING_ROWS; top++) {
        for (int column = 0; column < rows.items[top].cells.count; column++) {
            const char *heading = rows.items[top].cells.items[column];
            if (!is_label_heading(heading) || find_name(names, heading) >= 0) continue;
            rows = in_file_order(cx, (CsvRows){rows.items + top + 1, rows.count - top - 1, 0}, samples, path);
            for (int i = 0; i < rows.count; i++)
                push_class(cx, labels, csv_cell(&rows.items[i], column), names, path);
            return true;
        }
    }
    return false;
}

static Numbers labels_in_file(Context *cx, const char *path, Strings names, const Samples *samples) {
    Bytes file = read_file(cx, path);
    Numbers labels = {0};
    if (looks_like_npy(file)) {
        Tensor array = parse_npy(cx, file, path);
        for (int64_t i = 0; i < tensor_count(&array); i++) push(cx, &labels, get_real(&array, i));
        return labels;
    }
    const char *text = plain_text(cx, file, path);
    return labels_in_table(cx, text, names, samples, path, &labels) ? labels
                                                                    : labels_in_list(cx, text, names, path);
}

static bool is_class(double number, const Port *scores) {
    return number == floor(number) && number >= 0 && number < (double)count_of(scores->value);
}

static Questions answered(Context *cx, Numbers labels, const Port *scores, const Samples *samples,
                          const char *path) {
    if (count_of(scores->value) < 2)
        fail(cx, "labels need a score for each class, and the output %s is %s; compare in dB instead",
             scores->name, type_text(cx, scores->value->type));
    Questions questions = ask_of(cx, samples, labels.count != samples->calls.count);
    if (labels.count != questions.count)
        fail(cx, "%s has %d labels, but there are %d samples; give one for each, in their order", path,
             labels.count, questions.count);
    for (int i = 0; i < questions.count; i++) {
        if (!is_class(labels.items[i], scores))
            fail(cx, "%s gives sample %d the label %g; the output %s has the classes 0 to %" PRId64, path, i,
                 labels.items[i], scores->name, count_of(scores->value) - 1);
        questions.items[i].label = (int64_t)labels.items[i];
    }
    return questions;
}

Questions read_labels(Context *cx, const char *path, Strings names, const Port *scores,
                      const Samples *samples) {
    return answered(cx, labels_in_file(cx, path, names, samples), scores, samples, path);
}

/* Without names, words could be in any order, and numbers might count from 1. */
static bool are_plainly_classes(const Samples *samples, const Port *scores) {
    bool has_zero = false;
    for (int i = 0; i < samples->calls.count; i++) {
        double number = class_number(samples->calls.items[i].label, (Strings){0});
        if (!is_class(number, scores)) return false;
        has_zero |= number == 0;
    }
    return has_zero && count_of(scores->value) > 1;
}

Questions own_labels(Context *cx, Strings names, const Port *scores, const Samples *samples) {
    for (int i = 0; i < samples->calls.count; i++) {
        if (samples->calls.items[i].label) continue;
        if (names.count == 0) return (Questions){0};
        fail(cx, "--classes needs labels, and %s has none; add --labels FILE, or give each class a subfolder",
             samples->calls.items[i].path);
    }
    if (names.count == 0 && !are_plainly_classes(samples, scores)) {
        note(cx, "if '%s' and its like are classes, list the model's with --classes FILE to get the accuracy",
             samples->calls.items[0].label);
        return (Questions){0};
    }
    Questions questions = ask_of(cx, samples, true);
    Numbers labels = {0};
    for (int i = 0; i < questions.count; i++) {
        const Sample *sample = &samples->calls.items[questions.items[i].first];
        push_class(cx, &labels, sample->label, names, sample->path);
    }
    return answered(cx, labels, scores, samples, "the data");
}
