/* The integer form of `rfft`. */
#include "base/arithmetic.h"
#include "ops/checks.h"
#include "ops/fixed_fft.h"
#include "ops/fourier.h"

#include <math.h>

/* Any bin fits int16 once it has lost so many bits. */
enum { MOST_BIN_DROP = 15 };

static FixedFft fft_of(Context *cx, const Node *node) {
    return plan_fixed_fft(cx, node->inputs[RFFT_X], node->inputs[RFFT_WINDOW]);
}

static int64_t drop_of(const Node *node) { return ((const IntegerRealFft *)node->attributes)->drop; }

static float step_of(const FixedFft *fft, int64_t drop) { return (float)ldexp(fft->unit, (int)drop); }

static void infer_transform(Context *cx, Node *node) {
    const Value *x = node->inputs[RFFT_X];
    require_fixed_fft(cx, node, x, node->inputs[RFFT_WINDOW]);
    require(cx, node, drop_of(node) >= 0 && drop_of(node) <= MOST_BIN_DROP, "a drop of 0 to 15 bits");
    FixedFft fft = fft_of(cx, node);
    Encoding output = {I16, {step_of(&fft, drop_of(node)), 0}};
    require(cx, node, isnormal(output.quantization.scale), "a finite window that is not all zeros");
    Shape bins = shape_with(shape_of(x), rank_of(x) - 1, fft.points + 1);
    node->outputs[0]->type = encoded_type(output, shape_append(cx, bins, 2));
}

static int64_t narrowed(int64_t part, int64_t drop) {
    return min_of(max_of((part + (1 << drop >> 1)) >> drop, INT16_MIN), INT16_MAX);
}

static void evaluate_transform(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    FixedFft fft = fft_of(cx, node);
    Tensor bins = fixed_fft_bins(cx, &fft, &inputs[RFFT_X]);
    for (int64_t i = 0, count = tensor_count(&bins); i < count; i++)
        set_integer(outputs, i, narrowed(get_integer(&bins, i), drop_of(node)));
    release_tensor(cx, &bins);
}

static void lower_transform(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"rfft_int", "fft_int.h", "vector_complex_int.h", false};
    FixedFft fft = fft_of(lowering->cx, node);
    FixedFftOperands operands = fixed_fft_operands(lowering, &fft, node->inputs[RFFT_X], 0);
    View output = result_rows(lowering, node->outputs[0], DENSE);
    Step *step = CALL(lowering, &kernel, operands.rows, operands.x, operands.window, operands.tables.radices,
                      operands.tables.passes, operands.tables.turns, output, operands.work);
    set_fixed_fft_field(lowering, step, &fft, &operands);
    set_field(lowering, step, "drop", drop_of(node));
}

const Operator op_integer_rfft = {
    .name = "integer_rfft",
    ATTRIBUTES(IntegerRealFft, ATTRIBUTE(IntegerRealFft, drop, INT)),
    .required_inputs = 1,
    .max_inputs = RFFT_INPUT_COUNT,
    .infer = infer_transform,
    .evaluate = evaluate_transform,
    .lower = lower_transform,
};

Value *integer_real_fft(Graph *graph, Value *x, Value *window, float step) {
    FixedFft fft = plan_fixed_fft(graph->cx, x, window);
    IntegerRealFft attributes = {(int64_t)fmin(fmax(round(log2(step / fft.unit)), 0), MOST_BIN_DROP)};
    return isnormal(step_of(&fft, attributes.drop)) ? APPLY(graph, &op_integer_rfft, &attributes, x, window)
                                                    : NULL;
}
