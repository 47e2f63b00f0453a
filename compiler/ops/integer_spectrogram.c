/* `rfft` and `log_spectrum` in one, from I16 frames, so that the bins need not be cut to 16 bits. */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ops/band_levels.h"
#include "ops/checks.h"
#include "ops/fixed_fft.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    FixedFft fft;
    Bank bank;
    double strength_unit; /* the real power or magnitude that 1 stands for */
    double leg;           /* the root of the epsilon under a magnitude's root, in the bins' units */
    bool fits;
} Spectrogram;

static Spectrogram spectrogram_of(Context *cx, Value *const *inputs, const LogSpectrum *attributes) {
    Spectrogram plan = {.fft = plan_fixed_fft(cx, inputs[SPECTROGRAM_X], inputs[SPECTROGRAM_WINDOW])};
    double unit = plan.fft.unit;
    plan.bank = bank_of(cx, inputs[SPECTRUM_FILTERS], plan.fft.points + 1);
    plan.strength_unit = unit * (attributes->magnitude ? M_SQRT2 : unit);
    plan.leg = round(sqrtf(attributes->root_epsilon) / unit);
    plan.fits =
        plan.leg < 0x1p29 && fits_bands(plan.bank, plan.strength_unit, attributes, !attributes->magnitude);
    return plan;
}

static void infer_spectrogram(Context *cx, Node *node) {
    const LogSpectrum *attributes = node->attributes;
    const Value *x = node->inputs[SPECTROGRAM_X];
    require_fixed_fft(cx, node, x, node->inputs[SPECTROGRAM_WINDOW]);
    require_spectrum(cx, node, size_of(x, -1) / 2 + 1);
    Spectrogram plan = spectrogram_of(cx, node->inputs, attributes);
    require(cx, node, plan.fits, "scales, a window and an epsilon that fit integer bands");
    node->outputs[0]->type = quantized_type(
        cx, node, shape_with(shape_of(x), rank_of(x) - 1, plan.bank.bands), attributes->output);
}

/* Over sqrt(2). */
static int64_t magnitude_of(const int32_t *bin, int32_t leg) {
    int32_t legs[] = {abs(bin[0]), abs(bin[1]), leg}, power = 0;
    int32_t room = 30 - tine_bit_length((uint32_t)max_of(max_of(legs[0], legs[1]), leg));
    for (int i = 0; i < COUNT_OF(legs); i++) power += tine_multiply_high(legs[i] << room, legs[i] << room);
    return tine_fixed_root(power) >> room;
}

/* The sum is `upper * 2^32 + lower`. */
static int32_t evaluate_band(const Spectrogram *plan, const Levels *levels, int64_t band, Span span,
                             const int32_t *row) {
    int64_t upper = levels->epsilon_is_upper ? levels->epsilon : 0, lower = levels->epsilon - upper;
    for (int64_t i = span.first; i < span.end; i++) {
        const int32_t *bin = row + 2 * i;
        int64_t strength = levels->attributes->magnitude
                               ? magnitude_of(bin, (int32_t)plan->leg)
                               : (int64_t)bin[0] * bin[0] + (int64_t)bin[1] * bin[1];
        upper += (strength >> 32) * weight_steps(levels, band, i);
        lower += (strength & UINT32_MAX) * weight_steps(levels, band, i);
    }
    upper += lower >> 32;
    return upper >> 30 ? stored_level(levels, upper, 32)
                       : stored_level(levels, upper << 32 | (lower & UINT32_MAX), 0);
}

static void evaluate_spectrogram(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Spectrogram plan = spectrogram_of(cx, node->inputs, node->attributes);
    Levels levels = plan_levels(plan.bank, plan.strength_unit, node->attributes);
    Tensor bins = fixed_fft_bins(cx, &plan.fft, &inputs[SPECTROGRAM_X]);
    for (int64_t band = 0; band < plan.bank.bands; band++) {
        Span span = span_of(plan.bank, band);
        for (int64_t row = 0; row < bins.type.shape.dims[0]; row++) {
            const int32_t *parts = (const int32_t *)bins.data + 2 * row * plan.bank.bins;
            set_integer(outputs, row * plan.bank.bands + band,
                        evaluate_band(&plan, &levels, band, span, parts));
        }
    }
    release_tensor(cx, &bins);
}

static void lower_spectrogram(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"log_spectrogram_int", "log_spectrogram_int.h", "vector_complex_int.h",
                                  false};
    Spectrogram plan = spectrogram_of(lowering->cx, node->inputs, node->attributes);
    Levels levels = plan_levels(plan.bank, plan.strength_unit, node->attributes);
    FixedFftOperands operands =
        fixed_fft_operands(lowering, &plan.fft, node->inputs[SPECTROGRAM_X], 2 * plan.bank.bands);
    StoredBank filters = store_bank(lowering, plan.bank, I32, levels.weight_unit);
    int split = rank_of(node->outputs[0]) - 1;
    View output = result_rows(lowering, node->outputs[0], split);
    Step *step = CALL(lowering, &kernel, operands.rows, operands.x, operands.window, operands.tables.radices,
                      operands.tables.passes, operands.tables.turns, filters.spans, filters.weights, output,
                      operands.work);
    step->macs = operands.rows * filters.weight_count;
    set_fixed_fft_field(lowering, step, &plan.fft, &operands);
    set_field(lowering, step, "epsilon_is_upper", levels.epsilon_is_upper);
    int first = step->fields.count;
    set_spectrum_field(lowering, step, plan.bank, 0, row_stride(output, split));
    set_level_fields(lowering, step, &levels);
    set_field(lowering, step, "root_epsilon", (int64_t)plan.leg);
    nest_fields(lowering, step, first, "levels");
}

const Operator op_integer_spectrogram = {
    .name = "integer_spectrogram",
    SPECTRUM_ATTRIBUTES,
    .required_inputs = 1,
    .max_inputs = SPECTROGRAM_INPUT_COUNT,
    .infer = infer_spectrogram,
    .evaluate = evaluate_spectrogram,
    .lower = lower_spectrogram,
};

Value *integer_spectrogram(Graph *graph, Value *const inputs[SPECTROGRAM_INPUT_COUNT], LogSpectrum attributes,
                           double sample_noise, double least_level) {
    Spectrogram plan = spectrogram_of(graph->cx, inputs, &attributes);
    if (!plan.fits ||
        !resolves_floor(plan.bank, sample_noise * window_energy(&plan.fft), &attributes, least_level))
        return NULL;
    return add_node(graph, &op_integer_spectrogram, inputs, SPECTROGRAM_INPUT_COUNT, &attributes)->outputs[0];
}
