/* Rules that cancel joining against slicing, and that turn indexing by constants into both. */
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/concat.h"
#include "ops/index.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

/* Flattening a long chain of concats link by link would take quadratic time. */
enum { MOST_FLATTENED_PARTS = 64 };
/* Padding by reflection needs three. */
enum { MOST_RUNS = 4 };

static int axis_of(const Node *concat_node) { return (int)ATTRIBUTES_OF(Concat, concat_node).axis; }

static Value *drop_concat_of_one(Graph *graph, Node *node) {
    (void)graph;
    return node->input_count == 1 ? node->inputs[0] : NULL;
}

static Value *flatten_concats(Graph *graph, Node *node) {
    Values parts = {0};
    for (int i = 0; i < node->input_count; i++) {
        const Node *inner = solely_made_by(node->inputs[i], &op_concat);
        if (inner && axis_of(inner) == axis_of(node) && inner->input_count < MOST_FLATTENED_PARTS)
            for (int j = 0; j < inner->input_count; j++) push(graph->cx, &parts, inner->inputs[j]);
        else
            push(graph->cx, &parts, node->inputs[i]);
    }
    return parts.count > node->input_count ? concat(graph, parts.items, parts.count, axis_of(node)) : NULL;
}

/* Whether the second slice starts where the first ends. */
static bool continues(const Node *first, const Node *second) {
    if (!first || !second || first->inputs[0] != second->inputs[0]) return false;
    Slice a = ATTRIBUTES_OF(Slice, first), b = ATTRIBUTES_OF(Slice, second);
    return a.axis == b.axis && a.step == b.step && b.start == a.start + a.count * a.step;
}

static Value *join_adjacent_slices(Graph *graph, Node *node) {
    Values parts = {0};
    for (int i = 0; i < node->input_count; i++) {
        Value *part = node->inputs[i];
        const Node *first = made_by(part, &op_slice);
        if (first && ATTRIBUTES_OF(Slice, first).axis == axis_of(node)) {
            Slice run = ATTRIBUTES_OF(Slice, first);
            while (i + 1 < node->input_count &&
                   continues(node->inputs[i]->producer, made_by(node->inputs[i + 1], &op_slice)))
                run.count += size_of(node->inputs[++i], axis_of(node));
            if (part != node->inputs[i]) part = slice(graph, first->inputs[0], run);
        }
        push(graph->cx, &parts, part);
    }
    return parts.count < node->input_count ? concat(graph, parts.items, parts.count, axis_of(node)) : NULL;
}

/* Taking a tensor apart along one axis and stacking it along another only moves that axis. */
static Value *restack_is_transpose(Graph *graph, Node *node) {
    const Node *first = made_by(skip_reshapes(node->inputs[0]), &op_slice), *previous = NULL;
    for (int i = 0; i < node->input_count; i++) {
        const Node *piece = made_by(skip_reshapes(node->inputs[i]), &op_slice);
        if (!piece || ATTRIBUTES_OF(Slice, piece).count != 1 || (i && !continues(previous, piece)))
            return NULL;

        previous = piece;
    }
    Slice all = ATTRIBUTES_OF(Slice, first);
    all.count = node->input_count;
    Shape result = shape_of(node->outputs[0]);
    int64_t outer = shape_product(result, 0, axis_of(node));
    Value *pieces = move_axis(graph, slice(graph, first->inputs[0], all), (int)all.axis, 0);
    pieces = reshape(graph, pieces, SHAPE(all.count, outer, count_of(node->inputs[0]) / outer));
    return reshape(graph, swap_axes(graph, pieces, 0, 1), result);
}

/* A slice takes from the parts themselves if it lies within one, or if nothing else needs them joined. */
static Value *slice_of_concat(Graph *graph, Node *node) {
    const Node *joined = made_by(node->inputs[0], &op_concat);
    Slice range = ATTRIBUTES_OF(Slice, node);
    if (!joined || axis_of(joined) != range.axis) return NULL;
    bool may_span = node->inputs[0]->uses == 1 && range.step == 1;
    Values pieces = {0};
    for (int i = 0; i < joined->input_count; i++) {
        int64_t size = size_of(joined->inputs[i], axis_of(joined));
        int64_t first = range.start, last = first + (range.count - 1) * range.step;
        if (min_of(first, last) >= 0 && max_of(first, last) < size)
            return slice(graph, joined->inputs[i], range);
        int64_t start = max_of(first, 0), count = min_of(last + 1, size) - start;
        if (may_span && count > 0)
            push(graph->cx, &pieces, narrow(graph, joined->inputs[i], axis_of(joined), start, count));
        range.start -= size;
    }
    return may_span ? concat(graph, pieces.items, pieces.count, axis_of(joined)) : NULL;
}

static bool starts_with_all(const int64_t *index, int64_t left, int64_t size) {
    int64_t count = 0;
    while (count < min_of(left, size) && index[count] == count) count++;
    return count == size && size > 1;
}

/* The evenly spaced indices from `first` on. They stop before a whole axis of that size, so that padding is
 * joined to the tensor itself. */
static Slice run_from(const Tensor *indices, int64_t first, int64_t axis, int64_t size) {
    const int64_t *index = (const int64_t *)indices->data + first;
    int64_t left = tensor_count(indices) - first;
    Slice run = {axis, index[0], 1, left > 1 ? index[1] - index[0] : 1};
    while (run.count < left && index[run.count] == run.start + run.count * run.step &&
           !starts_with_all(index + run.count, left - run.count, size))
        run.count++;
    return run;
}

static Value *take_run(Graph *graph, Value *x, Slice run) {
    if (run.step != 0) return slice(graph, x, run);
    Value *one = narrow(graph, x, (int)run.axis, run.start, 1);
    return broadcast(graph, one, shape_with(shape_of(x), (int)run.axis, run.count));
}

static Value *take_is_slices(Graph *graph, Node *node) {
    if (!node->inputs[1]->is_constant) return NULL;
    Tensor indices = constant_tensor(graph->cx, node->inputs[1]);
    int axis = (int)ATTRIBUTES_OF(Gather, node).axis, count = 0;
    for (int64_t i = 0; i < tensor_count(&indices); i++)
        if (get_integer(&indices, i) < 0 || get_integer(&indices, i) >= size_of(node->inputs[0], axis))
            return NULL;
    Value *parts[MOST_RUNS];
    for (int64_t done = 0; done < tensor_count(&indices); done += size_of(parts[count++], axis)) {
        if (count == MOST_RUNS) return NULL;
        parts[count] =
            take_run(graph, node->inputs[0], run_from(&indices, done, axis, size_of(node->inputs[0], axis)));
    }
    return concat(graph, parts, count, axis);
}

const Rule concat_rules[] = {
    {&op_concat, drop_concat_of_one},
    {&op_concat, flatten_concats},
    {&op_concat, join_adjacent_slices},
    {&op_concat, restack_is_transpose},
    {&op_slice, slice_of_concat},
    {&op_take, take_is_slices},
    {0},
};
