/* The logarithm of a spectrum's bands. docs/arithmetic.md states the integer form's arithmetic. */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ops/band_levels.h"
#include "ops/checks.h"

#include <math.h>

static Bank bank_for(Context *cx, Value *const *inputs) {
    return bank_of(cx, inputs[SPECTRUM_FILTERS], size_of(inputs[SPECTRUM_BINS], -2));
}

static double step_of(const Value *bins) { return bins->type.quantization.scale; }

/* An integer magnitude has 15 bits of fraction. */
static double strength_unit(const Value *bins, const LogSpectrum *attributes) {
    return step_of(bins) * (attributes->magnitude ? 0x1p-15 : step_of(bins));
}

static double root_epsilon_steps(const Value *bins, const LogSpectrum *attributes) {
    return round(attributes->root_epsilon / (step_of(bins) * step_of(bins)));
}

static bool fits_integers(Bank bank, const Value *bins, const LogSpectrum *attributes) {
    return fits_bands(bank, strength_unit(bins, attributes), attributes, false) &&
           root_epsilon_steps(bins, attributes) <= INT32_MAX - 2 * INT16_MAX * INT16_MAX;
}

static Levels levels_of(const Node *node, Bank bank) {
    return plan_levels(bank, strength_unit(node->inputs[SPECTRUM_BINS], node->attributes), node->attributes);
}

static void infer_spectrum(Context *cx, Node *node) {
    const LogSpectrum *attributes = node->attributes;
    Value *x = node->inputs[SPECTRUM_BINS];
    require(cx, node, rank_of(x) >= 2 && size_of(x, -1) == 2 && size_of(x, -2) > 0, "rows of complex bins");
    require_spectrum(cx, node, size_of(x, -2));
    Bank bank = bank_for(cx, node->inputs);
    Shape shape = shape_with(shape_remove(shape_of(x), rank_of(x) - 1), rank_of(x) - 2, bank.bands);
    if (dtype_of(x) == F32) {
        node->outputs[0]->type = plain_type(F32, shape);
        return;
    }
    require_integer_data(cx, node, x);
    require(cx, node, fits_integers(bank, x, attributes), "scales and an epsilon that fit 64-bit bands");
    node->outputs[0]->type = quantized_type(cx, node, shape, attributes->output);
}

static double real_level(const LogSpectrum *attributes, Bank bank, int64_t band, Span span,
                         const float *row) {
    double sum = 0;
    for (int64_t bin = span.first; bin < span.end; bin++) {
        double real = row[2 * bin], imaginary = row[2 * bin + 1];
        double power = real * real + imaginary * imaginary;
        sum += weight_of_bin(bank, band, bin) *
               (attributes->magnitude ? sqrt(power + attributes->root_epsilon) : power);
    }
    sum = attributes->factor * sum + attributes->epsilon;
    if (sum < attributes->floor) sum = attributes->floor;
    return attributes->gain * (attributes->without_log ? sum : log(sum));
}

static int32_t integer_strength(const Node *node, const Tensor *bins, int64_t bin) {
    const LogSpectrum *attributes = node->attributes;
    int64_t real = max_of(get_steps(bins, 2 * bin), -INT16_MAX),
            imaginary = max_of(get_steps(bins, 2 * bin + 1), -INT16_MAX);
    int32_t power = (int32_t)(real * real + imaginary * imaginary);
    return attributes->magnitude
               ? tine_fixed_root(power + (int32_t)root_epsilon_steps(node->inputs[SPECTRUM_BINS], attributes))
               : power;
}

static void evaluate_integers(const Node *node, Bank bank, const Tensor *bins, Tensor *output) {
    Levels plan = levels_of(node, bank);
    for (int64_t band = 0; band < bank.bands; band++) {
        Span span = span_of(bank, band);
        for (int64_t row = 0, rows = tensor_count(output) / bank.bands; row < rows; row++) {
            int64_t sum = plan.epsilon;
            for (int64_t bin = span.first; bin < span.end; bin++)
                sum += weight_steps(&plan, band, bin) * integer_strength(node, bins, row * bank.bins + bin);
            set_integer(output, row * bank.bands + band, stored_level(&plan, sum, 0));
        }
    }
}

static void evaluate_spectrum(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Bank bank = bank_for(cx, node->inputs);
    if (is_quantized(outputs->type)) {
        evaluate_integers(node, bank, inputs, outputs);
        return;
    }
    for (int64_t band = 0; band < bank.bands; band++) {
        Span span = span_of(bank, band);
        for (int64_t row = 0, rows = tensor_count(outputs) / bank.bands; row < rows; row++) {
            const float *bins = (const float *)inputs->data + 2 * row * bank.bins;
            set_real(outputs, row * bank.bands + band, real_level(node->attributes, bank, band, span, bins));
        }
    }
}

static Step *call_spectrum(Lowering *lowering, const Kernel *kernel, Bank bank, StoredBank filters,
                           View work) {
    const Node *node = lowering->node;
    int split = rank_of(node->outputs[0]) - 1;
    View input = input_rows(lowering, node->inputs[SPECTRUM_BINS], split);
    View output = result_rows(lowering, node->outputs[0], split);
    int64_t rows = shape_product(output.type.shape, 0, split);
    Step *step = CALL(lowering, kernel, rows, input, filters.spans, filters.weights, output, work);
    set_spectrum_field(lowering, step, bank, row_stride(input, split), row_stride(output, split));
    step->macs = rows * filters.weight_count;
    return step;
}

static void lower_integers(Lowering *lowering, const Node *node, Bank bank) {
    static const Kernel kernel = {"log_spectrum_int", "log_spectrum_int.h", "vector_int.h", false};
    Levels plan = levels_of(node, bank);
    View work = scratch(lowering, I32, bank.bins + 2 * bank.bands);
    Step *step =
        call_spectrum(lowering, &kernel, bank, store_bank(lowering, bank, I32, plan.weight_unit), work);
    set_level_fields(lowering, step, &plan);
    set_format_field(lowering, step, "input", format_of(node->inputs[SPECTRUM_BINS]->type));
    set_field(lowering, step, "root_epsilon",
              (int64_t)root_epsilon_steps(node->inputs[SPECTRUM_BINS], node->attributes));
}

static void lower_reals(Lowering *lowering, const LogSpectrum *attributes, Bank bank) {
    static const Kernel kernel = {"log_spectrum_f32", "log_spectrum_f32.h", "vector.h", false};
    int64_t most_lanes = min_of(lowering->isa->f32.panel, lowering->isa->alignment / dtype_size(F32));
    View work = bank.weights ? scratch(lowering, F32, bank.bins * most_lanes) : (View){0};
    Step *step = call_spectrum(lowering, &kernel, bank, store_bank(lowering, bank, F32, 1), work);
    set_float_field(lowering, step, "factor", attributes->factor);
    set_float_field(lowering, step, "epsilon", attributes->epsilon);
    set_float_field(lowering, step, "floor", attributes->floor);
    set_float_field(lowering, step, "gain", attributes->gain);
    set_float_field(lowering, step, "root_epsilon", attributes->root_epsilon);
}

static void lower_spectrum(Lowering *lowering, const Node *node) {
    Bank bank = bank_for(lowering->cx, node->inputs);
    if (is_quantized(node->outputs[0]->type))
        lower_integers(lowering, node, bank);
    else
        lower_reals(lowering, node->attributes, bank);
}

static Value *quantize_spectrum(Graph *graph, const Node *node, const IntegerRequest *request) {
    LogSpectrum attributes = *(const LogSpectrum *)node->attributes;
    attributes.output = request->outputs[0];
    Value *bins = request->inputs[SPECTRUM_BINS];
    Bank bank = bank_for(graph->cx, request->inputs);
    if (!fits_integers(bank, bins, &attributes) ||
        !resolves_floor(bank, step_of(bins) * step_of(bins) / 6, &attributes, request->least_output))
        return NULL;
    return APPLY(graph, &op_log_spectrum, &attributes, bins, request->inputs[SPECTRUM_FILTERS]);
}

const Operator op_log_spectrum = {
    .name = "log_spectrum",
    SPECTRUM_ATTRIBUTES,
    .required_inputs = 1,
    .max_inputs = SPECTRUM_INPUT_COUNT,
    .infer = infer_spectrum,
    .evaluate = evaluate_spectrum,
    .lower = lower_spectrum,
    .integer_use = INTEGER_ALWAYS,
    .wide_inputs = 1U << SPECTRUM_BINS,
    .quantize = quantize_spectrum,
};
