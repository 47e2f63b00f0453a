#include "base/difference.h"

#include <math.h>

static double real_at(const Tensor *tensor, Quantization quantization, int64_t index) {
    return quantization.scale != 0 ? dequantize_number(get_integer(tensor, index), quantization)
                                   : get_real(tensor, index);
}

void add_difference(Difference *difference, const Tensor *got, const Tensor *want) {
    bool are_steps = !is_quantized(want->type) && want->type.dtype == got->type.dtype;
    Quantization reference = are_steps ? got->type.quantization : want->type.quantization;
    for (int64_t i = 0, count = tensor_count(got); i < count; i++) {
        double x = real_at(got, got->type.quantization, i), y = real_at(want, reference, i);
        if (isfinite(y)) difference->signal += y * y;
        bool is_equal = x == y && (got->type.dtype != I64 || get_integer(got, i) == get_integer(want, i));
        if (is_equal || (isnan(x) && isnan(y))) continue;
        double error = isfinite(x - y) ? fabs(x - y) : INFINITY;
        difference->noise += error * error;
        if (error > difference->max_error) difference->max_error = error;
        difference->mismatches++;
    }
}

double decibels(Difference difference) {
    if (difference.mismatches == 0) return INFINITY;
    return isfinite(difference.noise) ? 10 * log10(difference.signal / difference.noise) : -INFINITY;
}
