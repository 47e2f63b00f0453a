/* Products of two computed tensors: matmul and attention. */
#include "base/arithmetic.h"
#include "hifi/rules.h"
#include "ops/attention_layer.h"
#include "ops/integer_product.h"

/* As tine_hifi_pitch. */
static int64_t pitch(int64_t depth) { return round_up(depth, 8); }

static Step *lower_float_matmul(Lowering *lowering, const Node *node) {
    View a = as_rows(lowering, stack_of_matrices(lowering, node->inputs[0], false), DENSE);
    View b = as_rows(
        lowering, transpose_view(stack_of_matrices(lowering, node->inputs[1], false), SHAPE(0, 2, 1)), DENSE);
    int last = rank_of(node->outputs[0]) - 1;
    View c = result_rows(lowering, node->outputs[0], last);
    const int64_t *dims = a.type.shape.dims, columns = c.type.shape.dims[last];
    Step *step = CALL(lowering, named_kernel(lowering, "hifi_matmul.h", "matmul_f32"), dims[1], a, b, c,
                      zeros(lowering, F32, columns));
    set_field(lowering, step, "batch", dims[0]);
    set_field(lowering, step, "rows", dims[1]);
    set_field(lowering, step, "depth", dims[2]);
    set_field(lowering, step, "columns", columns);
    set_field(lowering, step, "c_stride", row_stride(c, last));
    step->macs = count_of(node->outputs[0]) * dims[2];
    return step;
}

const Rule float_matmul_rule = {NULL, lower_float_matmul};

static Step *lower_integer_matmul(Lowering *lowering, const Node *node) {
    enum { LEAST_BLOCK = 8 }; /* columns that repay staging each row again */
    View a = stack_of_matrices(lowering, node->inputs[0], false),
         b = stack_of_matrices(lowering, node->inputs[1], false);
    View c = result_rows(lowering, node->outputs[0], rank_of(node->outputs[0]) - 1);
    int64_t depth = pitch(size_of(node->inputs[0], -1));
    int64_t block = min_of(size_of(node->outputs[0], -1),
                           max_of(lowering->block_bytes / (depth * dtype_size(I16)), LEAST_BLOCK));
    View bias = zeros(lowering, I16, block), left = scratch(lowering, I16, depth);
    View staged = scratch(lowering, I16, block * depth), sums = scratch(lowering, I64, block);
    Step *step = CALL(lowering, named_kernel(lowering, "hifi_matmul.h", "matmul_int"), a.type.shape.dims[1],
                      a, b, c, bias, left, staged, sums);
    describe_integer_matmul(lowering, step, node, block);
    return step;
}

const Rule integer_matmul_rule = {NULL, lower_integer_matmul};

/* Heads usually are a transposed view, which the library can read as it lies. */
static View separate_rows(Lowering *lowering, Value *value) {
    View view = input_view(lowering, value);
    bool is_fine = (size_of(value, 3) == 1 || view.strides.of[3] == 1) &&
                   (size_of(value, 2) == 1 || view.strides.of[2] >= size_of(value, 3));
    return is_fine ? view : dense_copy(lowering, view);
}

static Step *lower_float_attention(Lowering *lowering, const Node *node) {
    enum { BLOCK = 8 };
    const Attention *attributes = node->attributes;
    AttentionSizes n = attention_sizes(node);
    View query = separate_rows(lowering, node->inputs[ATTENTION_QUERY]),
         key = separate_rows(lowering, node->inputs[ATTENTION_KEY]);
    View value = input_view(lowering, node->inputs[ATTENTION_VALUE]),
         mask = input_view(lowering, node->inputs[ATTENTION_MASK]);
    View output = attention_result(lowering, node),
         bias = zeros(lowering, F32, max_of(n.keys, n.value_depth));
    int64_t block = min_of(n.queries, BLOCK);
    Step *step =
        CALL(lowering, named_kernel(lowering, "hifi_attention_f32.h", "attention_f32"), n.queries, query, key,
             value, mask, output, bias, scratch(lowering, F32, (n.value_depth + block) * n.keys));
    describe_attention(lowering, step, node, attributes->causal);
    set_field(lowering, step, "block", block);
    set_float_field(lowering, step, "scale", attributes->scale);
    return step;
}

const Rule float_attention_rule = {NULL, lower_float_attention};

static Step *lower_integer_attention(Lowering *lowering, const Node *node) {
    AttentionSizes n = attention_sizes(node);
    int64_t width = pitch(max_of(n.keys, max_of(n.depth, n.value_depth)));
    View operands[ATTENTION_INPUT_COUNT + 6], *next = operands;
    for (int i = 0; i < ATTENTION_INPUT_COUNT; i++) *next++ = input_view(lowering, node->inputs[i]);
    *next++ = attention_result(lowering, node);
    *next++ = zeros(lowering, I16, width);
    *next++ = scratch(lowering, I16, n.keys * pitch(n.depth));
    *next++ = scratch(lowering, I16, n.value_depth * pitch(n.keys));
    *next++ = scratch(lowering, I16, width);
    *next = scratch(lowering, I64, width);
    Step *step = call_kernel(lowering, named_kernel(lowering, "hifi_attention_int.h", "attention_int"),
                             n.queries, operands, COUNT_OF(operands));
    describe_integer_attention(lowering, step, node, width);
    return step;
}

const Rule integer_attention_rule = {NULL, lower_integer_attention};
