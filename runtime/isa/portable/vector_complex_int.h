/* A vector of complex int32, here of one. The integer FFT is written once, on these primitives. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#include "single_complex_int.h"

#endif
