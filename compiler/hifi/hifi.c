#include "hifi/hifi.h"

#include "base/text.h"
#include "hifi/rules.h"
#include "ops/attention.h"
#include "ops/elementwise.h"
#include "ops/integer_binary.h"
#include "ops/integer_reduce.h"
#include "ops/linear.h"
#include "ops/lstm_q15.h"
#include "ops/matmul.h"
#include "ops/normalize.h"
#include "ops/pool.h"
#include "ops/recurrent.h"
#include "ops/table_softmax.h"
#include "target/licensed.h"

#include <inttypes.h>

static const struct {
    const Rule *rule;
    const Operator *ops[4];
} rules[] = {
    {&linear_rule, {&op_conv, &op_dense}},
    {&pool_rule, {&op_max_pool, &op_average_pool}},
    {&float_function_rule, {&op_sigmoid, &op_tanh, &op_sqrt, &op_rsqrt}},
    {&float_arithmetic_rule, {&op_add, &op_sub, &op_mul, &op_div}},
    {&float_bound_rule, {&op_clamp, &op_minimum, &op_maximum}},
    {&integer_arithmetic_rule, {&op_integer_add, &op_integer_sub, &op_integer_mul}},
    {&integer_extreme_rule, {&op_integer_minimum, &op_integer_maximum}},
    {&quantize_rule, {&op_quantize, &op_quantize_away}},
    {&dequantize_rule, {&op_dequantize}},
    {&requantize_rule, {&op_requantize}},
    {&reduction_rule, {&op_integer_mean, &op_integer_sum, &op_integer_max}},
    {&float_softmax_rule, {&op_softmax}},
    {&table_softmax_rule, {&op_table_softmax}},
    {&float_matmul_rule, {&op_matmul}},
    {&integer_matmul_rule, {&op_integer_matmul}},
    {&float_attention_rule, {&op_attention}},
    {&integer_attention_rule, {&op_integer_attention}},
    {&recurrent_rule, {&op_lstm, &op_gru, &op_rnn}},
    {&lstm_q15_rule, {&op_lstm_q15}},
};

static const Rule *rule_for(const Operator *op) {
    for (int i = 0; i < COUNT_OF(rules); i++)
        for (int j = 0; j < COUNT_OF(rules[i].ops); j++)
            if (rules[i].ops[j] == op) return rules[i].rule;
    return NULL;
}

static const char *why_no_rule(const Operator *op) {
    if (op == &op_lookup) return "a table gives any function of one tensor in a load or two";
    if (op == &op_integer_softmax) return "its softmax has only TFLite's scale and roundings";
    return "it has no such function";
}

static const char *obstacle(const Lowering *lowering, const Node *node) {
    const Rule *rule = rule_for(node->op);
    if (!rule) return why_no_rule(node->op);
    DType dtype = dtype_of(node->outputs[0]);
    if (dtype != F32 && !is_quantized(node->outputs[0]->type))
        return dtype == F16 ? "few cores have FP16" : "it has no form for plain integers";
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && count_of(node->inputs[i]) == 0) return "it refuses empty tensors";
    return rule->obstacle ? rule->obstacle(lowering, node) : NULL;
}

static void lower(Lowering *lowering, const Node *node) {
    Step *step = rule_for(node->op)->lower(lowering, node);
    if (!step) return;
    step->library.is_called = true;
    if (!step->is_float) step->library.rounding_check = "tine_hifi_rounds_twice";
}

const Library *library_for(const Isa *isa) {
    static const Library library = {"Cadence's NN library", obstacle, lower, adopt_copy};
    return isa == &isa_hifi || isa == &isa_hifi5 ? &library : NULL;
}

bool is_hifi5(const Lowering *lowering) { return lowering->isa == &isa_hifi5; }

const Kernel *named_kernel(const Lowering *lowering, const char *header, const char *name) {
    Kernel *kernel = NEW(lowering->cx, Kernel);
    *kernel = (Kernel){format(lowering->cx, "hifi_%s", name), header, header, false};
    return kernel;
}

const Kernel *typed_kernel(const Lowering *lowering, const char *header, const char *name, DType dtype) {
    const char *suffix = dtype == I8 ? "s8" : dtype == I16 ? "s16" : "f32";
    return named_kernel(lowering, header, format(lowering->cx, "%s_%s", name, suffix));
}

void add_checked_scratch(Lowering *lowering, Step *step, int64_t bytes) {
    push(lowering->cx, &step->operands, scratch(lowering, I8, bytes));
    set_field(lowering, step, "scratch_bytes", bytes);
    step->library.scratch_check = format(lowering->cx, "tine_%s_fits", step->kernel->name);
}

View zeros(Lowering *lowering, DType dtype, int64_t count) {
    const char *key = format(lowering->cx, "zeros %d %" PRId64, dtype, count);
    View *view = table_get(&lowering->packed, key);
    if (!view) {
        view = NEW(lowering->cx, View);
        *view = stored(lowering, new_tensor(lowering->cx, plain_type(dtype, SHAPE(count))));
        table_set(&lowering->packed, key, view);
    }
    return *view;
}
