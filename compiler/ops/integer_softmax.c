/* The integer forms of softmax and its logarithm. Whatever is too large for them saturates, so any scales do.
 */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ops/checks.h"
#include "ops/normalizer.h"
#include "ops/rounding.h"

#include <math.h>

/* A term of the logarithm saturates at 2^29 or above, which with these bits is still outside int16. */
enum { FRACTION_BITS = 12 };

/* runtime/kernels/softmax_int.h explains them. */
typedef struct {
    tine_scale to_exponent, to_output, from_input, from_exponent;
} Scales;

static Scales scales_of(const Node *node) {
    double input = node->inputs[0]->type.quantization.scale,
           output = node->outputs[0]->type.quantization.scale;
    return (Scales){fixed_scale(ldexp(input / M_LN2, 24)), fixed_scale(ldexp(1 / output, -30)),
                    fixed_scale(ldexp(input / output, FRACTION_BITS)),
                    fixed_scale(ldexp(M_LN2 / output, FRACTION_BITS - 24))};
}

static void infer_softmax(Context *cx, Node *node) {
    const Value *x = node->inputs[0];
    require_integer_data(cx, node, x);
    require(cx, node, rank_of(x) > 0 && size_of(x, -1) > 0, "a last axis with elements");
    node->outputs[0]->type =
        quantized_type(cx, node, shape_of(x), ((const IntegerSoftmax *)node->attributes)->output);
}

static int32_t exponential(const Scales *scales, int32_t below_peak) {
    return tine_fixed_exp2_negative(tine_rescale_any(below_peak, scales->to_exponent));
}

static int32_t probability(const Scales *scales, int32_t below_peak, int64_t total) {
    return tine_rescale_any(exponential(scales, below_peak),
                            tine_scale_product(tine_fixed_reciprocal(total, 30), scales->to_output));
}

static int32_t log_probability(const Scales *scales, int32_t below_peak, int64_t total) {
    int32_t log_total = tine_rescale_any(tine_fixed_log2(total) - 30 * TINE_ONE_Q24, scales->from_exponent);
    return -tine_round_shift(tine_rescale_any(below_peak, scales->from_input) +
                                 (int32_t)min_of(log_total, 1 << 29),
                             FRACTION_BITS);
}

static void evaluate_softmax(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Scales scales = scales_of(node);
    int64_t size = size_of(node->inputs[0], -1);
    for (int64_t first = 0, count = tensor_count(outputs); first < count; first += size) {
        int32_t peak = INT32_MIN;
        int64_t total = 0;
        for (int64_t i = first; i < first + size; i++) peak = (int32_t)max_of(peak, get_steps(inputs, i));
        for (int64_t i = first; i < first + size; i++)
            total += exponential(&scales, peak - get_steps(inputs, i));
        for (int64_t i = first; i < first + size; i++)
            set_steps(outputs, i,
                      (node->op == &op_integer_softmax ? probability : log_probability)(
                          &scales, peak - get_steps(inputs, i), total));
    }
}

static Step *call_softmax(Lowering *lowering, const Node *node, const Kernel *kernel, View work) {
    Step *step = call_normalizer(lowering, node, kernel, &work, work.buffer != NULL);
    set_format_field(lowering, step, "input", format_of(node->inputs[0]->type));
    set_format_field(lowering, step, "output", format_of(node->outputs[0]->type));
    set_scale_field(lowering, step, "to_exponent", scales_of(node).to_exponent);
    return step;
}

static void lower_softmax(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"softmax_int", "softmax_int.h", "vector_int.h", false};
    Step *step = call_softmax(lowering, node, &kernel, scratch(lowering, I32, size_of(node->inputs[0], -1)));
    set_scale_field(lowering, step, "to_output", scales_of(node).to_output);
}

static void lower_log_softmax(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"log_softmax_int", "softmax_int.h", "vector_int.h", false};
    Step *step = call_softmax(lowering, node, &kernel, (View){0});
    set_scale_field(lowering, step, "from_input", scales_of(node).from_input);
    set_scale_field(lowering, step, "from_exponent", scales_of(node).from_exponent);
    set_field(lowering, step, "fraction_bits", FRACTION_BITS);
}

#define SOFTMAX(operator_name)                                                                        \
    .name = (operator_name), ATTRIBUTES(IntegerSoftmax, ATTRIBUTE(IntegerSoftmax, output, ENCODING)), \
    .required_inputs = 1, .max_inputs = 1, .infer = infer_softmax, .evaluate = evaluate_softmax

const Operator op_integer_softmax = {SOFTMAX("integer_softmax"), .lower = lower_softmax};
const Operator op_integer_log_softmax = {SOFTMAX("integer_log_softmax"), .lower = lower_log_softmax};

Value *quantize_softmax(Graph *graph, const Node *node, const IntegerRequest *request) {
    const Operator *op = node->op == &op_softmax ? &op_integer_softmax : &op_integer_log_softmax;
    return APPLY(graph, op, &(IntegerSoftmax){request->outputs[0]}, request->inputs[0]);
}
