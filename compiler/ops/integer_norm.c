/* The integer forms of layer norm and RMS norm. */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/normalizer.h"
#include "ops/rounding.h"

#include <math.h>

/* Normalised numbers, their products with the gains, and the biases each stay within 2^VALUE_BITS. Both parts
 * of the energy stay within 2^ENERGY_BITS. */
enum { VALUE_BITS = 29, ENERGY_BITS = 61, MIN_FRACTION_BITS = 2, MAX_FRACTION_BITS = 16 };

/* runtime/kernels/norm_int.h explains the integers. */
typedef struct {
    bool fits;
    int32_t energy_bits, epsilon, epsilon_shift, unit, unit_shift, fraction_bits;
    double per_gain, per_bias; /* from their real numbers to the kernel's */
} Arithmetic;

/* The largest magnitude, or infinity if there is a NaN. */
static double peak_of(Context *cx, Value *value, double if_absent) {
    if (!value) return if_absent;
    Tensor numbers = constant_tensor(cx, value);
    double peak = 0;
    for (int64_t i = 0; i < tensor_count(&numbers); i++) {
        double number = get_real(&numbers, i);
        peak = isnan(number) ? INFINITY : fmax(peak, fabs(number));
    }
    return peak;
}

/* How often a magnitude can be doubled and stay below 2^bits. */
static int headroom(double magnitude, int bits) {
    return bits - 1 - ilogb(fmin(fmax(magnitude, 1), 0x1p100));
}

static Arithmetic plan_arithmetic(Context *cx, Value *const *inputs, IntegerNorm norm) {
    double count = (double)size_of(inputs[NORM_X], -1), step = inputs[NORM_X]->type.quantization.scale;
    double epsilon = norm.epsilon / (step * step), output_step = norm.output.quantization.scale;
    if (!(epsilon >= 0)) return (Arithmetic){.fits = false};

    /* No normalised number exceeds the root of the count, nor the widest deviation over that of epsilon. */
    double widest = dtype_of(inputs[NORM_X]) == I8 ? UINT8_MAX : UINT16_MAX;
    double reach = epsilon > 0 ? fmin(sqrt(count), widest / sqrt(epsilon)) : sqrt(count);
    double peak = fmax(reach * peak_of(cx, inputs[NORM_GAIN], 1), peak_of(cx, inputs[NORM_BIAS], 0));
    Arithmetic plan = {
        .energy_bits = headroom(count * fmax(0x1p30, epsilon), ENERGY_BITS),
        .fraction_bits = (int32_t)min_of(headroom(peak / output_step, VALUE_BITS), MAX_FRACTION_BITS),
    };
    plan.fits = plan.energy_bits >= 0 && plan.fraction_bits >= MIN_FRACTION_BITS;
    if (!plan.fits) return plan;

    double weight = ldexp(count, plan.energy_bits);
    plan.epsilon_shift = (int32_t)max_of(-headroom(epsilon * weight, 30), 0);
    plan.epsilon = (int32_t)lrint(ldexp(epsilon * weight, -plan.epsilon_shift));
    plan.unit = (int32_t)ldexp(frexp(ldexp(sqrt(weight) / reach, VALUE_BITS), &plan.unit_shift), 31);
    plan.per_bias = ldexp(1 / output_step, plan.fraction_bits);
    plan.per_gain = ldexp(reach * plan.per_bias, 31 - VALUE_BITS);
    return plan;
}

static Arithmetic arithmetic_of(Context *cx, const Node *node) {
    return plan_arithmetic(cx, node->inputs, *(const IntegerNorm *)node->attributes);
}

/* Cut off, since rounding could reach 2^31. */
static int32_t to_fixed(double real, double factor) { return (int32_t)(real * factor); }

static bool has_constant_affine(Value *const *inputs) {
    for (int i = NORM_GAIN; i <= NORM_BIAS; i++)
        if (inputs[i] && !(inputs[i]->is_constant && dtype_of(inputs[i]) == F32 &&
                           has_shape(inputs[i], SHAPE(size_of(inputs[NORM_X], -1)))))
            return false;
    return true;
}

static void infer_norm(Context *cx, Node *node) {
    const Value *x = node->inputs[NORM_X];
    require_integer_data(cx, node, x);
    require(cx, node, rank_of(x) > 0 && size_of(x, -1) > 0, "a last axis with elements");
    require(cx, node, has_constant_affine(node->inputs), "a constant float gain and bias per channel");
    node->outputs[0]->type =
        quantized_type(cx, node, shape_of(x), ((const IntegerNorm *)node->attributes)->output);
    require(cx, node, arithmetic_of(cx, node).fits,
            "an epsilon, a gain and a bias that are not vast against its scales");
}

static void evaluate_row(const Node *node, const Arithmetic *plan, const Tensor *inputs, Tensor *output,
                         int64_t first) {
    const float *gain = inputs[NORM_GAIN].data, *bias = inputs[NORM_BIAS].data;
    int64_t size = size_of(node->inputs[NORM_X], -1), sum = 0, squares = 0;
    if (node->op == &op_integer_layer_norm)
        for (int64_t i = 0; i < size; i++) sum += get_steps(inputs, first + i);
    int64_t centre = sum / size, rest = sum % size;
    for (int64_t i = 0; i < size; i++) {
        int64_t deviation = get_steps(inputs, first + i) - centre;
        squares += deviation * deviation;
    }
    int64_t one = (int64_t)1 << plan->energy_bits, epsilon = (int64_t)plan->epsilon << plan->epsilon_shift;
    int64_t energy = max_of(squares * one - rest * rest * one / size + epsilon, 1);
    int32_t bits = 30;
    while (bits > 14 && squares >> 2 * (30 - bits)) bits--;
    tine_scale scale =
        tine_scale_product(tine_fixed_rsqrt(energy, plan->unit_shift - bits), (tine_scale){plan->unit, 0});

    for (int64_t i = 0; i < size; i++) {
        int64_t deviation = (get_steps(inputs, first + i) - centre) * (1 << bits) - rest * (1 << bits) / size;
        int32_t fine = tine_multiply_high(tine_rescale_any((int32_t)deviation, scale),
                                          to_fixed(gain ? gain[i] : 1, plan->per_gain));
        if (bias) fine += to_fixed(bias[i], plan->per_bias);
        set_steps(output, first + i, tine_round_shift(fine, plan->fraction_bits));
    }
}

static void evaluate_norm(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Arithmetic plan = arithmetic_of(cx, node);
    for (int64_t first = 0; first < tensor_count(outputs); first += size_of(node->inputs[NORM_X], -1))
        evaluate_row(node, &plan, inputs, outputs, first);
}

static View stored_fixed(Lowering *lowering, Value *value, double factor) {
    if (!value) return (View){0};
    Tensor real = constant_tensor(lowering->cx, value),
           fixed = new_tensor(lowering->cx, plain_type(I32, shape_of(value)));
    for (int64_t i = 0; i < count_of(value); i++)
        set_integer(&fixed, i, to_fixed(get_real(&real, i), factor));
    return stored(lowering, fixed);
}

static void lower_norm(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"norm_int", "norm_int.h", "vector_int.h", false};
    Arithmetic plan = arithmetic_of(lowering->cx, node);
    View affine[] = {stored_fixed(lowering, node->inputs[NORM_GAIN], plan.per_gain),
                     stored_fixed(lowering, node->inputs[NORM_BIAS], plan.per_bias)};
    Step *step = call_normalizer(lowering, node, &kernel, affine, COUNT_OF(affine));
    set_field(lowering, step, "is_centred", node->op == &op_integer_layer_norm);
    set_format_field(lowering, step, "input", format_of(node->inputs[NORM_X]->type));
    set_format_field(lowering, step, "output", format_of(node->outputs[0]->type));
    set_field(lowering, step, "energy_bits", plan.energy_bits);
    set_field(lowering, step, "epsilon", plan.epsilon);
    set_field(lowering, step, "epsilon_shift", plan.epsilon_shift);
    set_field(lowering, step, "unit", plan.unit);
    set_field(lowering, step, "unit_shift", plan.unit_shift);
    if (!node->inputs[NORM_GAIN]) set_field(lowering, step, "gain", to_fixed(1, plan.per_gain));
    set_field(lowering, step, "fraction_bits", plan.fraction_bits);
}

#define NORM(operator_name)                                                                               \
    .name = (operator_name),                                                                              \
    ATTRIBUTES(IntegerNorm, ATTRIBUTE(IntegerNorm, epsilon, FLOAT),                                       \
               ATTRIBUTE(IntegerNorm, output, ENCODING)),                                                 \
    .required_inputs = 1, .max_inputs = NORM_INPUT_COUNT, .infer = infer_norm, .evaluate = evaluate_norm, \
    .lower = lower_norm

const Operator op_integer_layer_norm = {NORM("integer_layer_norm")};
const Operator op_integer_rms_norm = {NORM("integer_rms_norm")};

Value *quantize_norm(Graph *graph, const Node *node, const IntegerRequest *request) {
    IntegerNorm norm = {((const Norm *)node->attributes)->epsilon, request->outputs[0]};
    if (!has_constant_affine(request->inputs) || !plan_arithmetic(graph->cx, request->inputs, norm).fits)
        return NULL;
    const Operator *op = node->op == &op_layer_norm ? &op_integer_layer_norm : &op_integer_rms_norm;
    return add_node(graph, op, request->inputs, NORM_INPUT_COUNT, &norm)->outputs[0];
}
