/* One complex float, with the FPU's fused multiplication. */
#ifndef TINE_VECTOR_COMPLEX_H
#define TINE_VECTOR_COMPLEX_H

#include "vector.h"

#define TINE_SINGLE_COMPLEX_FMA tine_vf_fma
#include "single_complex.h"

#endif
