/* A vector of floats, here of one lane. Every float32 kernel is written once, on this primitive and those of
 * single_float.h. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "single_float.h"

/* a * b + c, rounded once or twice. */
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return a * b + c; }

#endif
