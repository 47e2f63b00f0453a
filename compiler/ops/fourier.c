#include "ops/fourier.h"

#include "ops/checks.h"
#include "ops/fourier_plan.h"

static int64_t length_of(const Node *node) {
    if (node->op == &op_irfft) return ((const InverseRealFft *)node->attributes)->length;
    return size_of(node->inputs[0], node->op == &op_rfft ? -1 : -2);
}

static bool is_inverse(const Node *node) {
    return node->op == &op_irfft || (node->op == &op_fft && ((const ComplexFft *)node->attributes)->inverse);
}

static int64_t transform_count(const Node *node) {
    const Value *x = node->inputs[0];
    return shape_product(shape_of(x), 0, rank_of(x) - (node->op == &op_rfft ? 1 : 2));
}

bool is_window_for(const Value *window, const Value *x) {
    return !window || (window->is_constant && dtype_of(window) == F32 && rank_of(window) == 1 &&
                       count_of(window) == size_of(x, -1));
}

static void infer_fourier(Context *cx, Node *node) {
    Shape shape = shape_of(node->inputs[0]);
    int last = shape.rank - 1;
    require_floats(cx, node);
    if (node->op != &op_rfft) require(cx, node, last > 0 && shape.dims[last] == 2, "complex numbers");
    int64_t length = length_of(node), bins = length / 2 + 1;
    require(cx, node, length > 0, "a positive length");
    if (node->op == &op_rfft) {
        require(cx, node, is_window_for(node->inputs[RFFT_WINDOW], node->inputs[RFFT_X]),
                "a constant window as long as a row");
        shape = shape_append(cx, shape_with(shape, last, bins), 2);
    }
    if (node->op == &op_irfft) {
        require(cx, node, shape.dims[last - 1] == bins, "length / 2 + 1 bins");
        shape = shape_with(shape_remove(shape, last), last - 1, length);
    }
    node->outputs[0]->type = plain_type(F32, shape);
}

static double complex input_element(const Node *node, const Tensor *inputs, const float *x, int64_t i) {
    int64_t length = length_of(node);
    if (node->op == &op_rfft)
        return node->inputs[RFFT_WINDOW] ? x[i] * get_real(&inputs[RFFT_WINDOW], i) : x[i];
    if (node->op == &op_irfft && i > length / 2) return x[2 * (length - i)] - x[2 * (length - i) + 1] * I;
    return x[2 * i] + x[2 * i + 1] * I;
}

/* The definition itself, in quadratic time. */
static void evaluate_fourier(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    int64_t length = length_of(node), rows = transform_count(node), parts = node->op == &op_irfft ? 1 : 2;
    int64_t results = tensor_count(outputs) / rows / parts;
    Tensor table = new_tensor(cx, plain_type(F64, SHAPE(length, 2))), row = new_tensor(cx, table.type);
    double complex *roots = table.data, *x = row.data;
    for (int64_t k = 0; k < length; k++) roots[k] = root_of_unity(k, length);
    float *output = outputs->data;
    for (int64_t i = 0; i < rows * results; i++) {
        int64_t k = i % results, turn = is_inverse(node) ? length - k : k;
        const float *input = (const float *)inputs->data + i / results * (tensor_count(inputs) / rows);
        for (int64_t j = 0; j < length && k == 0; j++) x[j] = input_element(node, inputs, input, j);
        double complex sum = 0;
        for (int64_t j = 0, root = 0; j < length; j++, root += root + turn < length ? turn : turn - length)
            sum += x[j] * roots[root];
        *output++ = (float)creal(sum);
        if (parts == 2) *output++ = (float)cimag(sum);
    }
    release_tensor(cx, &table);
    release_tensor(cx, &row);
}

static void lower_fourier(Lowering *lowering, const Node *node) {
    static const Kernel both = {"fft_f32", "fft_f32.h", "vector_complex.h", false};
    static const Kernel forward = {"rfft_f32", "fft_f32.h", "vector_complex.h", false};
    static const Kernel inverse = {"irfft_f32", "fft_f32.h", "vector_complex.h", false};
    int64_t length = length_of(node), rows = transform_count(node);
    bool is_real = node->op != &op_fft, is_halved = is_real && length % 2 == 0;
    int64_t points = is_halved ? length / 2 : length;
    int split = rank_of(node->inputs[0]) - (node->op == &op_rfft ? 1 : 2);
    View x = input_rows(lowering, node->inputs[0], split),
         output = result_rows(lowering, node->outputs[0], DENSE);
    FourierTables tables = fourier_tables(lowering, F32, points, is_halved);
    View work = scratch(lowering, F32, (is_real && !is_halved ? 4 : 2) * points);
    Step *step;
    if (node->op == &op_rfft)
        step = CALL(lowering, &forward, rows, x, input_rows(lowering, node->inputs[RFFT_WINDOW], DENSE),
                    tables.radices, tables.passes, tables.turns, output, work);
    else if (node->op == &op_irfft)
        step = CALL(lowering, &inverse, rows, x, tables.radices, tables.passes, tables.turns, output, work);
    else
        step = CALL(lowering, &both, rows, x, tables.radices, tables.passes, output, work);
    set_field(lowering, step, "length", length);
    set_field(lowering, step, "points", points);
    set_field(lowering, step, "passes", pass_count(points));
    set_field(lowering, step, "in_stride", row_stride(x, split));
    set_field(lowering, step, "is_inverse", is_inverse(node));
}

static double fourier_terms(const Node *node) { return (double)length_of(node); }

#define FOURIER(operator_name, inputs)                                                             \
    .name = (operator_name), .required_inputs = 1, .max_inputs = (inputs), .infer = infer_fourier, \
    .evaluate = evaluate_fourier, .terms = fourier_terms, .lower = lower_fourier

const Operator op_fft = {FOURIER("fft", 1), ATTRIBUTES(ComplexFft, ATTRIBUTE(ComplexFft, inverse, BOOL))};
const Operator op_rfft = {FOURIER("rfft", RFFT_INPUT_COUNT)};
const Operator op_irfft = {FOURIER("irfft", 1),
                           ATTRIBUTES(InverseRealFft, ATTRIBUTE(InverseRealFft, length, INT))};

Value *complex_fft(Graph *graph, Value *x, bool inverse) {
    return APPLY(graph, &op_fft, &(ComplexFft){inverse}, x);
}
Value *real_fft(Graph *graph, Value *x) { return APPLY(graph, &op_rfft, NULL, x); }

Value *inverse_real_fft(Graph *graph, Value *x, int64_t length) {
    return APPLY(graph, &op_irfft, &(InverseRealFft){length}, x);
}
