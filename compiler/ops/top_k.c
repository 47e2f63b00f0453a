/* The positions of the largest or smallest elements of each row. */
#include "lower/lowering.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "ops/reduce.h"
#include "ops/views.h"

#include <math.h>
#include <stdlib.h>

static void infer_top_k(Context *cx, Node *node) {
    const Value *x = node->inputs[0];
    int64_t count = ((const TopK *)node->attributes)->count;
    require_axis(cx, node, 0);
    require(cx, node, is_float(dtype_of(x)) || dtype_of(x) == I64, "floats or i64");
    require(cx, node, count >= 0 && count <= size_of(x, -1), "no more results than elements");
    node->outputs[0]->type = plain_type(I64, shape_with(shape_of(x), rank_of(x) - 1, count));
}

typedef struct {
    double real;
    int64_t integer, position;
    int direction;
} Candidate;

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    int order = (a->integer > b->integer) - (a->integer < b->integer);
    if (!order) order = (a->real > b->real) - (a->real < b->real);
    if (!order) order = !!isnan(a->real) - !!isnan(b->real);
    return order ? order * a->direction : (a->position > b->position) - (a->position < b->position);
}

static void evaluate_top_k(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    const TopK *attributes = node->attributes;
    int64_t size = size_of(node->inputs[0], -1);
    Candidate *candidates = NEW_ARRAY(cx, Candidate, size);
    for (int64_t row = 0; row < tensor_count(inputs) / size; row++) {
        for (int64_t i = 0; i < size; i++) {
            int64_t integer = inputs->type.dtype == I64 ? get_integer(inputs, row * size + i) : 0;
            candidates[i] =
                (Candidate){get_real(inputs, row * size + i), integer, i, attributes->smallest ? 1 : -1};
        }
        qsort(candidates, (size_t)size, sizeof *candidates, compare_candidates);
        for (int64_t i = 0; i < attributes->count; i++)
            set_integer(outputs, row * attributes->count + i, candidates[i].position);
    }
    release(cx, candidates, (size_t)size * sizeof *candidates);
}

static void lower_top_k(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"top_k", "top_k.h", NULL, false};
    const TopK *attributes = node->attributes;
    int last = rank_of(node->inputs[0]) - 1;
    View x = input_rows(lowering, node->inputs[0], DENSE),
         output = result_rows(lowering, node->outputs[0], DENSE);
    Step *step = CALL(lowering, &kernel, shape_product(x.type.shape, 0, last), x, output);
    set_field(lowering, step, "size", x.type.shape.dims[last]);
    set_field(lowering, step, "count", attributes->count);
    set_field(lowering, step, "bytes", dtype_size(x.type.dtype));
    set_field(lowering, step, "smallest", attributes->smallest);
}

/* Stored numbers are in the order of the real ones. */
static Value *quantize_top_k(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value *numbers = cast(graph, stored_numbers(graph, request->inputs[0]), I64);
    return rebuild_node(graph, node, &numbers)->outputs[0];
}

const Operator op_top_k = {
    .name = "top_k",
    ATTRIBUTES(TopK, ATTRIBUTE(TopK, count, INT), ATTRIBUTE(TopK, smallest, BOOL)),
    .required_inputs = 1,
    .max_inputs = 1,
    .infer = infer_top_k,
    .evaluate = evaluate_top_k,
    .lower = lower_top_k,
    .half_use = HALF_FOLLOWS,
    .integer_use = INTEGER_SAME_SCALE,
    .quantize = quantize_top_k,
};

Value *top_k(Graph *graph, Value *x, int axis, TopK attributes) {
    if (rank_of(x) == 0) return integer_scalar(graph, I64, 0);
    int last = rank_of(x) - 1;
    x = move_axis(graph, dtype_of(x) == F32 ? x : cast(graph, x, I64), axis, last);
    return move_axis(graph, APPLY(graph, &op_top_k, &attributes, x), last, axis);
}
