/* A vector of int32, here of one lane. Integer kernels that serve both int8 and int16 are written once, on
 * this primitive and those of single_int.h. Nothing may overflow, and shift counts are 0 to 31. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "single_int.h"

TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) { return tine_multiply_high(a, b); }

#endif
