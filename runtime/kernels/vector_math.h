/* Each float operator NAME as tine_vf_NAME, with PyTorch's results on zeros, infinities and NaN. Errors are a
 * few units in the last place, with or without a fused multiply-add. */
#ifndef TINE_VECTOR_MATH_H
#define TINE_VECTOR_MATH_H

#include "vector_math_basic.h"
#include "vector_math_exp.h"
#include "vector_math_log.h"
#include "vector_math_trig.h"

#endif
