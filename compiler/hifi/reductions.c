/* Sums, means, maxima and softmax. */
#include "base/arithmetic.h"
#include "hifi/rules.h"
#include "ops/integer_reduce.h"
#include "ops/normalizer.h"
#include "ops/table_softmax.h"

enum { ALIGNMENT = 16 };

static const char *reduction_obstacle(const Lowering *lowering, const Node *node) {
    enum { LONGEST_AXIS = 1024 };
    const Value *x = node->inputs[0];
    if (node->op == &op_integer_max) return NULL;
    if (dtype_of(x) != dtype_of(node->outputs[0])) return "it has no form that mixes int8 and int16";
    if (size_of(x, 1) < 2 || size_of(x, 1) > LONGEST_AXIS) return "it adds up from 2 to 1024 elements";
    if (!is_narrow_total(node)) return "its rescaling could overflow";
    tine_scale scale = narrow_total_scale(node);
    if (scale.multiplier == 1 << 30 && scale.shift == 1)
        return "it does not saturate a total whose factor is 1";
    return lowering->keeps_lines && can_end_chain(node) ? "it cannot take its input in bands of rows" : NULL;
}

static Step *lower_reduction(Lowering *lowering, const Node *node) {
    bool is_total = node->op != &op_integer_max;
    View x = input_rows(lowering, node->inputs[0], DENSE),
         output = result_rows(lowering, node->outputs[0], DENSE);
    const int64_t *dims = x.type.shape.dims;
    Step *step =
        CALL(lowering, typed_kernel(lowering, "hifi_reduce.h", is_total ? "total" : "greatest", x.type.dtype),
             dims[0], x, output);
    set_field(lowering, step, "size", dims[1]);
    set_field(lowering, step, "inner", dims[2]);
    add_checked_scratch(lowering, step,
                        round_up(dims[2] * dtype_size(is_total ? I32 : x.type.dtype), ALIGNMENT) + ALIGNMENT);
    if (is_total) {
        set_field(lowering, step, "input_zero_point", x.type.quantization.zero_point);
        set_field(lowering, step, "output_zero_point", output.type.quantization.zero_point);
        set_scale_field(lowering, step, "scale", narrow_total_scale(node));
    }
    return step;
}

const Rule reduction_rule = {reduction_obstacle, lower_reduction};

static Step *lower_softmax(Lowering *lowering, const Node *node) {
    const Value *result = node->outputs[0];
    result_rows(lowering, result, rank_of(result) - 1); /* so that it is not the input */
    return call_normalizer(lowering, node,
                           typed_kernel(lowering, "hifi_softmax.h", "softmax", dtype_of(result)), NULL, 0);
}

const Rule float_softmax_rule = {NULL, lower_softmax};

static Step *lower_table_softmax(Lowering *lowering, const Node *node) {
    Step *step = lower_softmax(lowering, node);
    add_checked_scratch(lowering, step, round_up(size_of(node->inputs[0], -1) * dtype_size(I32), ALIGNMENT));
    set_field(lowering, step, "reach", exponent_reach(node));
    set_scale_field(lowering, step, "scale", exponent_scale(node));
    return step;
}

const Rule table_softmax_rule = {NULL, lower_table_softmax};
