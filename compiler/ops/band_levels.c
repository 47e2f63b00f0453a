#include "ops/band_levels.h"

#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/checks.h"

#include <math.h>

/* As in the kernel: the total weight of the heaviest band, and the fraction of a logarithm. */
enum { BAND_BITS = 29, LOGARITHM_BITS = 22 };

const LogSpectrum plain_spectrum = {.factor = 1, .gain = 1};

static bool is_amount(float number) { return isfinite(number) && number >= 0; }

static bool is_valid_bank(Context *cx, Value *filters, int64_t bins) {
    if (!filters->is_constant || dtype_of(filters) != F32 || rank_of(filters) != 2 ||
        size_of(filters, 1) != bins)
        return false;
    const float *weights = constant_tensor(cx, filters).data;
    for (int64_t i = 0; i < count_of(filters); i++)
        if (!is_amount(weights[i])) return false;
    return true;
}

void require_spectrum(Context *cx, const Node *node, int64_t bins) {
    const LogSpectrum *attributes = node->attributes;
    Value *filters = node->inputs[SPECTRUM_FILTERS];
    require(cx, node, !filters || is_valid_bank(cx, filters, bins),
            "constant filters that fit the bins and are not negative");
    require(cx, node,
            is_amount(attributes->factor) && is_amount(attributes->gain) && attributes->factor > 0 &&
                attributes->gain > 0 && is_amount(attributes->epsilon) && is_amount(attributes->floor) &&
                is_amount(attributes->root_epsilon),
            "a positive factor and gain, and epsilons and a floor that are not negative");
}

/* The real numbers that 1 stands for in an integer weight and in an integer band. */
typedef struct {
    double weight, band;
} Units;

static Units units_of(Bank bank, double strength_unit, const LogSpectrum *attributes) {
    double weight = ldexp(heaviest_band(bank), -BAND_BITS);
    return (Units){weight, attributes->factor * weight * strength_unit};
}

/* Without the logarithm, a band is only ever shifted right. */
bool fits_bands(Bank bank, double strength_unit, const LogSpectrum *attributes, bool are_long) {
    double unit = units_of(bank, strength_unit, attributes).band;
    if (attributes->without_log && !(2 * attributes->gain * unit < attributes->output.quantization.scale))
        return false;
    return log2(unit) > -190 && log2(unit) < 160 && attributes->epsilon / unit < (are_long ? 0x1p93 : 0x1p61);
}

bool resolves_floor(Bank bank, double noise, const LogSpectrum *attributes, double least_level) {
    if (attributes->without_log) return true;
    double band = attributes->factor * heaviest_band(bank) * (attributes->magnitude ? sqrt(noise) : noise);
    return band <= fmax(exp(least_level / attributes->gain), fmaxf(attributes->floor, attributes->epsilon));
}

Levels plan_levels(Bank bank, double strength_unit, const LogSpectrum *attributes) {
    Units units = units_of(bank, strength_unit, attributes);
    double epsilon = attributes->epsilon / units.band;
    Levels plan = {.attributes = attributes,
                   .bank = bank,
                   .weight_unit = units.weight,
                   .epsilon_is_upper = epsilon >= 0x1p61};
    plan.epsilon = llround(ldexp(epsilon, plan.epsilon_is_upper ? -32 : 0));
    double gain = (double)attributes->gain / attributes->output.quantization.scale, floor = attributes->floor;
    if (attributes->without_log) {
        int exponent;
        plan.scale.multiplier = (int32_t)ldexp(frexp(gain * units.band, &exponent), 31);
        plan.offset = -exponent - 1;
    } else {
        plan.scale = fixed_scale(ldexp(gain * M_LN2, -LOGARITHM_BITS));
        plan.offset = (int32_t)lround(ldexp(log2(units.band), LOGARITHM_BITS));
        floor = log(floor);
    }
    plan.output = clamped_format(attributes->output, (float)(attributes->gain * floor), INFINITY);
    return plan;
}

int64_t weight_steps(const Levels *plan, int64_t band, int64_t bin) {
    return llround(weight_of_bin(plan->bank, band, bin) / plan->weight_unit);
}

static int32_t level_of(const Levels *plan, int64_t band, int32_t doublings) {
    if (!plan->attributes->without_log) {
        int32_t logarithm = tine_fixed_log2(max_of(band, 1)) >> (24 - LOGARITHM_BITS);
        return tine_rescale_any(logarithm + plan->offset + (doublings << LOGARITHM_BITS), plan->scale);
    }
    for (; band > INT32_MAX; band >>= 1) doublings++;
    int64_t shift = min_of(max_of(plan->offset - doublings, 0), 31);
    return ((tine_multiply_high((int32_t)band, plan->scale.multiplier) >> shift) + 1) >> 1;
}

int32_t stored_level(const Levels *plan, int64_t band, int32_t doublings) {
    return tine_narrow(level_of(plan, band, doublings), plan->output);
}

void set_level_fields(Lowering *lowering, Step *step, const Levels *plan) {
    set_format_field(lowering, step, "output", plan->output);
    set_struct_field(lowering, step, "epsilon", "high low",
                     SHAPE(plan->epsilon >> 31, plan->epsilon & INT32_MAX));
    set_field(lowering, step, "offset", plan->offset);
    set_scale_field(lowering, step, "scale", plan->scale);
}

void set_spectrum_field(Lowering *lowering, Step *step, Bank bank, int64_t input_stride,
                        int64_t output_stride) {
    const LogSpectrum *attributes = lowering->node->attributes;
    set_struct_field(lowering, step, "spectrum",
                     "bins bands input_stride output_stride of_magnitude without_log",
                     SHAPE(bank.bins, bank.bands, input_stride, output_stride, attributes->magnitude,
                           attributes->without_log));
}
