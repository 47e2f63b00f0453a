#include "execute/labels.h"

#include "base/files.h"
#include "base/text.h"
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

static Strings lines_of(Context *cx, Bytes file, const char *path) {
    const char *text = (const char *)file.data;
    if (strlen(text) < file.size) fail(cx, "%s is not plain text; save it as UTF-8", path);
    return split(cx, starts_with(text, "\xef\xbb\xbf") ? text + 3 : text, "\r\n");
}

Strings read_classes(Context *cx, const char *path, const Port *scores) {
    Strings names = lines_of(cx, read_file(cx, path), path);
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

/* A name comes first, since classes may well be called "1" to "10". */
static double class_number(Context *cx, const char *word, Strings names, const char *path) {
    if (find_name(names, word) >= 0) return find_name(names, word);
    char *end;
    double number = strtod(word, &end);
    if (*end == '\0') return number;
    fail(cx, "%s has the label '%.40s', which is %s", path, word,
         names.count ? "neither a number nor a line of the --classes file; spell it as that does"
                     : "not a class number; list the names with --classes FILE");
}

/* A line is one name, which may hold spaces and commas, or else a list. */
static Numbers labels_in_text(Context *cx, Strings lines, Strings names, const char *path) {
    Numbers labels = {0};
    for (int i = 0; i < lines.count; i++) {
        Strings words = find_name(names, lines.items[i]) >= 0 ? (Strings){&lines.items[i], 1, 1}
                                                              : split(cx, lines.items[i], " \t,;[]\"'");
        for (int j = 0; j < words.count; j++)
            push(cx, &labels, class_number(cx, words.items[j], names, path));
    }
    return labels;
}

static Numbers labels_in_file(Context *cx, const char *path, Strings names) {
    Bytes file = read_file(cx, path);
    if (!starts_with((const char *)file.data, "\x93NUMPY"))
        return labels_in_text(cx, lines_of(cx, file, path), names, path);
    Tensor array = parse_npy(cx, file, path);
    Numbers labels = {0};
    for (int64_t i = 0; i < tensor_count(&array); i++) push(cx, &labels, get_real(&array, i));
    return labels;
}

const int64_t *read_labels(Context *cx, const char *path, Strings names, const Port *scores, int samples) {
    int64_t classes = count_of(scores->value);
    if (classes < 2)
        fail(cx, "--labels needs a score for each class, and the output %s is %s; compare in dB instead",
             scores->name, type_text(cx, scores->value->type));
    Numbers numbers = labels_in_file(cx, path, names);
    if (numbers.count != samples)
        fail(cx, "%s has %d labels, but there are %d samples; give one for each, in their order", path,
             numbers.count, samples);
    int64_t *labels = NEW_ARRAY(cx, int64_t, samples);
    for (int i = 0; i < samples; i++) {
        double number = numbers.items[i];
        if (number != floor(number) || number < 0 || number >= (double)classes)
            fail(cx, "%s gives sample %d the label %g; the output %s has the classes 0 to %" PRId64, path, i,
                 number, scores->name, classes - 1);
        labels[i] = (int64_t)number;
    }
    return labels;
}

int64_t largest_at(const Tensor *tensor) {
    int64_t best = 0;
    for (int64_t i = 1; i < tensor_count(tensor); i++)
        if (get_real(tensor, i) > get_real(tensor, best)) best = i;
    return best;
}

int count_correct(Tensor *const *outputs, const int64_t *labels, int samples) {
    int correct = 0;
    for (int i = 0; i < samples; i++) correct += largest_at(&outputs[i][0]) == labels[i];
    return correct;
}
