#include "ops/matmul.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "lower/gemm.h"
#include "lower/half_products.h"
#include "ops/checks.h"
#include "ops/dot_products.h"
#include "ops/integer_product.h"
#include "ops/linear.h"
#include "ops/views.h"

#include <math.h>

static Shape batch_of(const Value *matrices) {
    Shape shape = shape_of(matrices);
    return shape_remove(shape_remove(shape, shape.rank - 1), shape.rank - 2);
}

static Shape with_matrix(Context *cx, Shape batch, int64_t rows, int64_t columns) {
    return shape_append(cx, shape_append(cx, batch, rows), columns);
}

static Shape product_shape(Context *cx, const Node *node) {
    const Value *a = node->inputs[0], *b = node->inputs[1];
    require(cx, node,
            rank_of(a) >= 2 && rank_of(b) >= 2 && same_shape(batch_of(a), batch_of(b)) &&
                size_of(a, -1) == size_of(b, -2),
            "matrices that fit each other");
    return with_matrix(cx, batch_of(a), size_of(a, -2), size_of(b, -1));
}

static void infer_matmul(Context *cx, Node *node) {
    require_floats(cx, node);
    node->outputs[0]->type = plain_type(dtype_of(node->inputs[0]), product_shape(cx, node));
}

/* Of two F32 tensors, as F64. */
static Tensor sums_of_products(Context *cx, const Node *node, const Tensor *operands) {
    Tensor sums = new_tensor(cx, plain_type(F64, shape_of(node->outputs[0])));
    const float *a = operands[0].data, *b = operands[1].data;
    int64_t rows = size_of(node->inputs[0], -2), depth = size_of(node->inputs[0], -1);
    int64_t columns = size_of(node->inputs[1], -1);
    for (int64_t i = 0; i < shape_count(batch_of(node->inputs[0])); i++)
        dot_products(dense_rows(a + i * rows * depth, rows, depth),
                     (FloatRows){b + i * depth * columns, columns, 1, columns}, depth,
                     (double *)sums.data + i * rows * columns);
    return sums;
}

static void evaluate_matmul(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Tensor sums = sums_of_products(cx, node, inputs);
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_real(outputs, i, get_real(&sums, i));
    release_tensor(cx, &sums);
}

static bool has_dense_rows(View stack) {
    return stack.strides.of[1] > 0 && (stack.type.shape.dims[2] == 1 || stack.strides.of[2] == 1);
}

View stack_of_matrices(Lowering *lowering, Value *value, bool needs_dense_rows) {
    Shape shape = SHAPE(shape_count(batch_of(value)), size_of(value, -2), size_of(value, -1));
    View stack;
    if (!reshape_view(input_view(lowering, value), shape, &stack) ||
        (needs_dense_rows && !has_dense_rows(stack)))
        reshape_view(input_rows(lowering, value, DENSE), shape, &stack);
    return stack;
}

static void lower_halves(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"matmul_f16", "conv_f16.h", "convert_f16.h", false};
    View a = stack_of_matrices(lowering, node->inputs[0], true),
         b = stack_of_matrices(lowering, node->inputs[1], false);
    int column_axis = rank_of(node->outputs[0]) - 1;
    View panels = half_panels(lowering, b), c = result_rows(lowering, node->outputs[0], column_axis);
    const int64_t *dims = a.type.shape.dims, c_stride = row_stride(c, column_axis);
    HalfGemm gemm =
        half_gemm(lowering, dims[1], dims[2], b.type.shape.dims[2], a.strides.of[1], plain_finish(c_stride));
    Step *step = CALL(lowering, &kernel, dims[1], a, panels, c,
                      scratch(lowering, F32, half_scratch_count(lowering, gemm, false)));
    set_field(lowering, step, "batch", dims[0]);
    set_struct_field(lowering, step, "steps", "a b c",
                     SHAPE(a.strides.of[0], shape_count(panels.type.shape) / dims[0], dims[1] * c_stride));
    set_half_gemm_field(lowering, step, "gemm", gemm);
    step->macs = count_of(node->outputs[0]) * gemm.depth;
}

static void lower_floats(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"matmul_f32", "matmul_f32.h", "vector.h", false};
    View a = stack_of_matrices(lowering, node->inputs[0], true);
    View b = stack_of_matrices(lowering, node->inputs[1], true);
    int column_axis = rank_of(node->outputs[0]) - 1;
    View c = result_rows(lowering, node->outputs[0], column_axis);
    int64_t rows = a.type.shape.dims[1], depth = a.type.shape.dims[2], c_stride = row_stride(c, column_axis);
    Step *step = CALL(lowering, &kernel, rows, a, b, c);
    step->division.row_granule = lowering->isa->f32.tile_rows;
    set_field(lowering, step, "batch", a.type.shape.dims[0]);
    set_struct_field(lowering, step, "steps", "a b c",
                     SHAPE(a.strides.of[0], b.strides.of[0], rows * c_stride));
    set_gemm_field(lowering, step, "gemm",
                   plain_gemm(depth, b.type.shape.dims[2], a.strides.of[1], b.strides.of[1], c_stride));
    step->macs = count_of(node->outputs[0]) * depth;
}

static void lower_matmul(Lowering *lowering, const Node *node) {
    (dtype_of(node->outputs[0]) == F16 ? lower_halves : lower_floats)(lowering, node);
}

static Value *quantize_matmul(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value *operands[2];
    if (size_of(node->inputs[0], -1) > LONGEST_INTEGER_PRODUCT ||
        !quantize_operands(graph, request->inputs, 2, operands))
        return NULL;
    return APPLY(graph, &op_integer_matmul, &(IntegerMatmul){request->outputs[0]}, operands[0], operands[1]);
}

static double depth_terms(const Node *node) { return (double)size_of(node->inputs[0], -1); }

const Operator op_matmul = {
    .name = "matmul",
    .required_inputs = 2,
    .max_inputs = 2,
    .infer = infer_matmul,
    .evaluate = evaluate_matmul,
    .terms = depth_terms,
    .lower = lower_matmul,
    .half_use = HALF_ALWAYS,
    .integer_use = INTEGER_ALWAYS,
    .quantize = quantize_matmul,
};

static void infer_integers(Context *cx, Node *node) {
    for (int i = 0; i < node->input_count; i++) require_integer_data(cx, node, node->inputs[i]);
    Encoding output = ((const IntegerMatmul *)node->attributes)->output;
    node->outputs[0]->type = quantized_type(cx, node, product_shape(cx, node), output);
    int64_t depth = size_of(node->inputs[0], -1);
    require(cx, node, depth > 0 && depth <= LONGEST_INTEGER_PRODUCT, "sums of 1 to 65536 products");
}

static int32_t shift_of(const Node *node) {
    const Value *a = node->inputs[0], *b = node->inputs[1];
    return sum_shift(size_of(a, -1) * greatest_steps(a->type) * greatest_steps(b->type));
}

static tine_scale scale_of(const Node *node) {
    double step = (double)node->inputs[0]->type.quantization.scale * node->inputs[1]->type.quantization.scale;
    return fixed_scale(ldexp(step / node->outputs[0]->type.quantization.scale, shift_of(node)));
}

static void evaluate_integers(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Tensor steps[] = {operand_steps(cx, &inputs[0], true), operand_steps(cx, &inputs[1], false)};
    Tensor sums = sums_of_products(cx, node, steps);
    int32_t shift = shift_of(node);
    tine_scale scale = scale_of(node);
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_steps(outputs, i, tine_rescale_any(shifted_sum(get_real(&sums, i), shift), scale));
    for (int i = 0; i < COUNT_OF(steps); i++) release_tensor(cx, &steps[i]);
    release_tensor(cx, &sums);
}

static void set_matrix_fields(Lowering *lowering, Step *step, const char *name, Type type, int64_t row_stride,
                              int64_t column_stride) {
    set_format_field(lowering, step, format(lowering->cx, "%s.format", name), format_of(type));
    set_field(lowering, step, format(lowering->cx, "%s.row_stride", name), row_stride);
    set_field(lowering, step, format(lowering->cx, "%s.column_stride", name), column_stride);
}

void describe_integer_matmul(Lowering *lowering, Step *step, const Node *node, int64_t block) {
    View a = step->operands.items[0], b = step->operands.items[1], c = step->operands.items[2];
    int64_t rows = a.type.shape.dims[1], depth = a.type.shape.dims[2], columns = b.type.shape.dims[2];
    int64_t c_stride = row_stride(c, c.type.shape.rank - 1);
    set_struct_field(lowering, step, "sizes", "batch depth columns",
                     SHAPE(a.type.shape.dims[0], depth, columns));
    set_struct_field(lowering, step, "steps", "a b c",
                     SHAPE(a.strides.of[0], b.strides.of[0], rows * c_stride));
    set_matrix_fields(lowering, step, "a", a.type, a.strides.of[1], a.strides.of[2]);
    set_matrix_fields(lowering, step, "b", b.type, b.strides.of[1], b.strides.of[2]);
    set_matrix_fields(lowering, step, "c", c.type, c_stride, 1);
    set_field(lowering, step, "block", block);
    set_field(lowering, step, "shift", shift_of(node));
    set_scale_field(lowering, step, "scale", scale_of(node));
    step->macs = count_of(node->outputs[0]) * depth;
}

static void lower_integers(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"matmul_int", "matmul_int.h", "vector_int.h", false};
    View a = stack_of_matrices(lowering, node->inputs[0], false);
    View b = stack_of_matrices(lowering, node->inputs[1], false);
    int column_axis = rank_of(node->outputs[0]) - 1;
    View c = result_rows(lowering, node->outputs[0], column_axis);
    int64_t rows = a.type.shape.dims[1], depth = a.type.shape.dims[2], columns = b.type.shape.dims[2];
    int64_t fitting = max_of(lowering->block_bytes / (depth * dtype_size(I16)), 1);
    int64_t block =
        min_of(padded_columns(lowering, columns), 2 * padded_columns(lowering, divide_up(fitting, 2)));
    View left = scratch(lowering, I16, PRODUCT_ROWS * round_up(depth, 2));
    View strips = strips_scratch(lowering, depth, block);
    View sums = scratch(lowering, I32, PRODUCT_ROWS * block);

    describe_integer_matmul(lowering, CALL(lowering, &kernel, rows, a, b, c, left, strips, sums), node,
                            block);
}

const Operator op_integer_matmul = {
    .name = "integer_matmul",
    ATTRIBUTES(IntegerMatmul, ATTRIBUTE(IntegerMatmul, output, ENCODING)),
    .required_inputs = 2,
    .max_inputs = 2,
    .infer = infer_integers,
    .evaluate = evaluate_integers,
    .lower = lower_integers,
};

static bool is_constant_matrix(const Value *value) {
    return value->is_constant && shape_count(batch_of(value)) == 1;
}

static Value *as_matrix(Graph *graph, Value *value) {
    return reshape(graph, value, SHAPE(size_of(value, -2), size_of(value, -1)));
}

static Value *transposed(Graph *graph, Value *value) {
    return swap_axes(graph, value, rank_of(value) - 2, rank_of(value) - 1);
}

static Value *stacked(Graph *graph, Value *x, Shape batch) {
    return broadcast(graph, x, with_matrix(graph->cx, batch, size_of(x, -2), size_of(x, -1)));
}

Value *matmul(Graph *graph, Value *a, Value *b) {
    Context *cx = graph->cx;
    if (rank_of(a) < 2 || rank_of(b) < 2) fail(cx, "matmul needs matrices");
    Shape batch = broadcast_shapes(cx, batch_of(a), batch_of(b));
    if (is_constant_matrix(b)) {
        Value *weights = transposed(graph, as_matrix(graph, b));
        return raise_rank(graph, dense(graph, a, weights, NULL), batch.rank + 2);
    }
    if (is_constant_matrix(a)) {
        Value *weights = as_matrix(graph, a);
        return raise_rank(graph, transposed(graph, dense(graph, transposed(graph, b), weights, NULL)),
                          batch.rank + 2);
    }
    a = stacked(graph, a, batch);
    return APPLY(graph, &op_matmul, NULL, a, stacked(graph, b, batch));
}

Value *integer_matmul(Graph *graph, Value *a, Value *b, Encoding output) {
    if (rank_of(a) < 2 || rank_of(b) < 2) fail(graph->cx, "matmul needs matrices");
    Shape batch = broadcast_shapes(graph->cx, batch_of(a), batch_of(b));
    a = stacked(graph, a, batch);
    return APPLY(graph, &op_integer_matmul, &(IntegerMatmul){output}, a, stacked(graph, b, batch));
}
