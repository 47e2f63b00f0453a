/* An einsum as transposes, reshapes and batched matrix products. */
#include "import/einsum.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "import/indexing.h"
#include "import/statistics.h"
#include "ops/elementwise.h"
#include "ops/matmul.h"

#include <string.h>

/* For integers, which must be exact, and for sums of no terms. */
static Value *matmul_by_terms(Graph *graph, Value *a, Value *b) {
    DType dtype = is_float(dtype_of(a)) ? F32 : I64;
    Value *rows = insert_axis(graph, cast(graph, a, dtype), rank_of(a));
    Value *terms = multiply(graph, rows, insert_axis(graph, cast(graph, b, dtype), rank_of(b) - 2));
    int axis = rank_of(terms) - 2;
    return cast(graph, remove_axis(graph, total(graph, &op_sum, terms, 1 << axis), axis), dtype_of(a));
}

Value *matrix_product(Graph *graph, Value *a, Value *b) {
    if (rank_of(a) == 0 || rank_of(b) == 0)
        fail(graph->cx, "a scalar has no matrix product; export the model again");
    Value *left = rank_of(a) == 1 ? insert_axis(graph, a, 0) : a,
          *right = rank_of(b) == 1 ? insert_axis(graph, b, 1) : b;
    Value *product =
        (is_float(dtype_of(a)) && count_of(a) > 0 ? matmul : matmul_by_terms)(graph, left, right);
    if (rank_of(a) == 1) product = remove_axis(graph, product, rank_of(product) - 2);
    return rank_of(b) == 1 ? remove_axis(graph, product, rank_of(product) - 1) : product;
}

Value *diagonal(Graph *graph, Value *x, int first, int second, int64_t offset) {
    int64_t rows = size_of(x, first), columns = size_of(x, second);
    offset = clamp_to(offset, -rows, columns);
    int64_t count = min_of(rows + min_of(offset, 0), columns - max_of(offset, 0));
    int last = rank_of(x) - 1;
    x = move_axis(graph, move_axis(graph, x, first, last), second - (second > first), last);
    int64_t start = offset < 0 ? -offset * columns : offset;
    return slice(graph, merge_axes(graph, x, last - 1, last + 1),
                 (Slice){last - 1, count ? start : 0, count, columns + 1});
}

/* A tensor with a letter per axis. The axes of an ellipsis get digits, counted from its end. */
typedef struct {
    Value *value;
    const char *labels;
} Term;

static const char ellipsis_labels[MAX_RANK + 1] = "76543210";

static _Noreturn void fail_equation(Context *cx) {
    fail(cx, "the einsum equation does not fit its operands; export the model again");
}

static int position_of(const char *labels, char label) {
    const char *found = strchr(labels, label);
    return found ? (int)(found - labels) : -1;
}

/* Those of `labels` that are among `others`, or those that are not. */
static const char *filter(Context *cx, const char *labels, const char *others, bool are_among) {
    Text kept = {.cx = cx};
    for (; *labels; labels++)
        if ((strchr(others, *labels) != NULL) == are_among) append_bytes(&kept, labels, 1);
    return text_string(&kept);
}

static const char *expand_ellipsis(Context *cx, const char *labels, int axis_count) {
    const char *dots = strstr(labels, "...");
    if (!dots) return labels;
    if (axis_count < 0) fail_equation(cx);
    return format(cx, "%.*s%s%s", (int)(dots - labels), labels, ellipsis_labels + MAX_RANK - axis_count,
                  dots + 3);
}

static const char *without(Context *cx, const char *labels, int axis) {
    return format(cx, "%.*s%s", axis, labels, labels + axis + 1);
}

static Term take_diagonals(Graph *graph, Term term) {
    for (int axis = 0; term.labels[axis]; axis++) {
        char label = term.labels[axis];
        int first = position_of(term.labels, label);
        if (first == axis) continue;
        term.value = diagonal(graph, term.value, first, axis, 0);
        term.labels = format(graph->cx, "%s%c",
                             without(graph->cx, without(graph->cx, term.labels, axis), first), label);
        axis = 0;
    }
    return term;
}

/* Sums over the axes that nothing needs any more. */
static Term keep_only(Graph *graph, Term term, const char *needed) {
    for (int axis = rank_of(term.value) - 1; axis >= 0; axis--) {
        if (strchr(needed, term.labels[axis])) continue;
        Value *sum =
            size_of(term.value, axis) == 1 ? term.value : total(graph, &op_sum, term.value, 1 << axis);
        term = (Term){remove_axis(graph, sum, axis), without(graph->cx, term.labels, axis)};
    }
    return term;
}

/* An axis of size 1 broadcasts, which is the same as not being there. */
static Term drop_unit_axes(Graph *graph, Term term) {
    for (int axis = rank_of(term.value) - 1; axis >= 0; axis--)
        if (size_of(term.value, axis) == 1)
            term = (Term){remove_axis(graph, term.value, axis), without(graph->cx, term.labels, axis)};
    return term;
}

/* Appends the sizes of these axes; one that the term lacks has size 1. */
static Shape append_sizes(Context *cx, Shape shape, Term term, const char *labels) {
    for (; *labels; labels++) {
        int axis = position_of(term.labels, *labels);
        shape = shape_append(cx, shape, axis < 0 ? 1 : size_of(term.value, axis));
    }
    return shape;
}

static Value *arrange(Graph *graph, Term term, const char *labels) {
    Shape order = {0};
    for (const char *label = labels; *label; label++)
        if (strchr(term.labels, *label))
            order = shape_append(graph->cx, order, position_of(term.labels, *label));
    return reshape(graph, transpose(graph, term.value, order),
                   append_sizes(graph->cx, (Shape){0}, term, labels));
}

static Value *as_matrices(Graph *graph, Term term, const char *batch, const char *rows, const char *columns) {
    int first_row = (int)strlen(batch), first_column = first_row + (int)strlen(rows);
    Value *x = arrange(graph, term, format(graph->cx, "%s%s%s", batch, rows, columns));
    return merge_axes(graph, merge_axes(graph, x, first_column, rank_of(x)), first_row, first_column);
}

static Term contract(Graph *graph, Term a, Term b, const char *needed) {
    Context *cx = graph->cx;
    a = keep_only(graph, a, format(cx, "%s%s", needed, b.labels));
    b = keep_only(graph, b, format(cx, "%s%s", needed, a.labels));
    const char *shared = filter(cx, a.labels, b.labels, true);
    const char *batch = filter(cx, shared, needed, true), *summed = filter(cx, shared, needed, false);
    const char *rows = filter(cx, a.labels, shared, false), *columns = filter(cx, b.labels, shared, false);
    const char *labels = format(cx, "%s%s%s", batch, rows, columns);
    Value *left = *summed ? as_matrices(graph, a, batch, rows, summed) : arrange(graph, a, labels);
    Value *right = *summed ? as_matrices(graph, b, batch, summed, columns) : arrange(graph, b, labels);
    Shape shape =
        append_sizes(cx, append_sizes(cx, append_sizes(cx, (Shape){0}, a, batch), a, rows), b, columns);
    return (Term){reshape(graph, (*summed ? matrix_product : multiply)(graph, left, right), shape), labels};
}

/* Without an arrow: the ellipsis, then the letters that occur once, in the order of their codes. */
static const char *output_labels(Context *cx, const char *equation, const char *all_labels) {
    int ellipsis_rank = 0;
    while (ellipsis_rank < MAX_RANK && strchr(all_labels, '0' + ellipsis_rank)) ellipsis_rank++;
    const char *arrow = strstr(equation, "->");
    Text labels = {.cx = cx};
    append(&labels, "%s", expand_ellipsis(cx, arrow ? arrow + 2 : "...", ellipsis_rank));
    for (int letter = 'A'; letter <= 'z' && !arrow; letter++)
        if (strchr(all_labels, letter) && strchr(all_labels, letter) == strrchr(all_labels, letter))
            append(&labels, "%c", letter);
    return text_string(&labels);
}

Value *einsum(Graph *graph, const char *equation, Value *const *operands, int count) {
    Context *cx = graph->cx;
    equation = filter(cx, equation, " ", false);
    Term *terms = NEW_ARRAY(cx, Term, count);
    Text all_labels = {.cx = cx};
    const char *rest = equation;
    for (int i = 0; i < count; i++) {
        int length = (int)strcspn(rest, ",-"), rank = rank_of(operands[i]);
        const char *labels = expand_ellipsis(cx, copy_string(cx, rest, (size_t)length), rank - (length - 3));
        rest += length + (rest[length] == ',');
        if ((int)strlen(labels) != rank) fail_equation(cx);
        append(&all_labels, "%s", labels);
        terms[i] = drop_unit_axes(graph, take_diagonals(graph, (Term){operands[i], labels}));
    }
    const char *output = output_labels(cx, equation, text_string(&all_labels));
    Term result = terms[0];
    for (int i = 1; i < count; i++) {
        const char *needed = output;
        for (int later = i + 1; later < count; later++)
            needed = format(cx, "%s%s", needed, terms[later].labels);
        result = contract(graph, result, terms[i], needed);
    }
    return arrange(graph, keep_only(graph, result, output), output);
}
