#include "quantize/half_constants.h"

#include "../../runtime/f16.h"

#include <math.h>

HalfFit half_fit(const Tensor *floats, float *largest) {
    const double most_noise = 0x1p-16; /* 48 dB; normal halves keep at least 66 */
    const float *numbers = floats->data;
    double signal = 0, noise = 0;
    *largest = 0;
    for (int64_t i = 0, count = tensor_count(floats); i < count; i++) {
        if (!isfinite(numbers[i])) continue;
        double error = (double)tine_f16_to_float(tine_f16_from_float(numbers[i])) - numbers[i];
        signal += (double)numbers[i] * numbers[i];
        noise += error * error;
        if (fabsf(numbers[i]) > *largest) *largest = fabsf(numbers[i]);
    }
    return isinf(noise) ? HALF_OVERFLOWS : noise > most_noise * signal ? HALF_UNDERFLOWS : HALF_FITS;
}

bool is_exact_half(float number) { return tine_f16_to_float(tine_f16_from_float(number)) == number; }

Tensor rounded_to_halves(Context *cx, const Tensor *floats) {
    Tensor halves = new_tensor(cx, plain_type(F16, floats->type.shape));
    for (int64_t i = 0, count = tensor_count(floats); i < count; i++)
        ((tine_f16 *)halves.data)[i] = tine_f16_from_float(((const float *)floats->data)[i]);
    return halves;
}
