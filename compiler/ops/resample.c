#include "ops/resample.h"

#include "ir/evaluate.h"
#include "lower/lowering.h"
#include "ops/checks.h"

enum { X, SOURCES, WEIGHTS };

static int axis_of(const Node *node) { return (int)((const Resample *)node->attributes)->axis; }

static void infer_resample(Context *cx, Node *node) {
    Value *x = node->inputs[X], *sources = node->inputs[SOURCES], *weights = node->inputs[WEIGHTS];
    require_axis(cx, node, ((const Resample *)node->attributes)->axis);
    require(cx, node,
            is_float(dtype_of(x)) && dtype_of(sources) == I32 && dtype_of(weights) == dtype_of(x) &&
                sources->is_constant && rank_of(sources) == 2 && size_of(sources, 1) > 0 &&
                has_shape(weights, shape_of(sources)),
            "floats, and a constant table of sources with their weights");
    Tensor table = constant_tensor(cx, sources);
    for (int64_t i = 0; i < count_of(sources); i++)
        require(cx, node, get_integer(&table, i) >= 0 && get_integer(&table, i) < size_of(x, axis_of(node)),
                "sources inside the axis");
    node->outputs[0]->type =
        plain_type(dtype_of(x), shape_with(shape_of(x), axis_of(node), size_of(sources, 0)));
}

static void evaluate_resample(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    AxisSplit split = split_at(inputs[X].type.shape, axis_of(node));
    int64_t positions = size_of(node->inputs[SOURCES], 0), taps = size_of(node->inputs[SOURCES], 1);
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++) {
        int64_t outer = i / split.inner / positions, position = i / split.inner % positions;
        double sum = 0;
        for (int64_t tap = position * taps; tap < (position + 1) * taps; tap++) {
            int64_t source = outer * split.size + get_integer(&inputs[SOURCES], tap);
            sum += get_real(&inputs[WEIGHTS], tap) *
                   get_real(&inputs[X], source * split.inner + i % split.inner);
        }
        set_real(outputs, i, sum);
    }
}

static void lower_resample(Lowering *lowering, const Node *node) {
    static const Kernel kernels[] = FLOAT_KERNELS("resample", "resample_float.h");
    View operands[4];
    for (int i = 0; i < 3; i++) operands[i] = input_rows(lowering, node->inputs[i], DENSE);
    operands[3] = result_rows(lowering, node->outputs[0], DENSE);
    AxisSplit split = split_at(shape_of(node->inputs[X]), axis_of(node));
    int64_t positions = size_of(node->inputs[SOURCES], 0), taps = size_of(node->inputs[SOURCES], 1);
    Step *step = call_kernel(lowering, float_kernel(kernels, node), positions, operands, 4);
    set_field(lowering, step, "outer", split.outer);
    set_field(lowering, step, "size", split.size);
    set_field(lowering, step, "inner", split.inner);
    set_field(lowering, step, "positions", positions);
    set_field(lowering, step, "taps", taps);
    step->macs = count_of(node->outputs[0]) * taps;
}

const Operator op_resample = {
    .name = "resample",
    ATTRIBUTES(Resample, ATTRIBUTE(Resample, axis, INT)),
    .required_inputs = 3,
    .max_inputs = 3,
    .infer = infer_resample,
    .evaluate = evaluate_resample,
    .lower = lower_resample,
    .half_use = HALF_FOLLOWS,
};

Value *resample(Graph *graph, Value *x, Value *sources, Value *weights, int axis) {
    return APPLY(graph, &op_resample, &(Resample){axis}, x, sources, weights);
}
