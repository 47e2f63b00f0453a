/* A vector of complex floats, here of one. The float32 FFT is written once, on these primitives. */
#ifndef TINE_VECTOR_COMPLEX_H
#define TINE_VECTOR_COMPLEX_H

#include "single_complex.h"

#endif
