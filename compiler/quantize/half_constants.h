/* Whether constants survive rounding to FP16. */
#ifndef TINE_QUANTIZE_HALF_CONSTANTS_H
#define TINE_QUANTIZE_HALF_CONSTANTS_H

#include "base/tensor.h"

typedef enum { HALF_FITS = 1, HALF_OVERFLOWS, HALF_UNDERFLOWS } HalfFit;

/* Of F32 numbers. They underflow if they are so small, as a whole, that rounding loses more than it does of
 * normal halves. `largest` is their greatest finite magnitude. */
HalfFit half_fit(const Tensor *floats, float *largest);

bool is_exact_half(float number);

/* As convert_tensor, but quick enough for weights. */
Tensor rounded_to_halves(Context *cx, const Tensor *floats);

#endif
