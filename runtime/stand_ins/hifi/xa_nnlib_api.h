/* Tine's stand-in for the part of Cadence's HiFi NN library that it calls. This is not the library: it has
 * the same prototypes and argument checks, and plain C for the documented arithmetic.
 *
 * STAND_IN_HIFI, 4 or 5, chooses whose functions and scratch sizes it has. TFLITE_SINGLE_ROUNDING does what
 * it does in the library. */
#ifndef TINE_STAND_IN_XA_NNLIB_API_H
#define TINE_STAND_IN_XA_NNLIB_API_H

#include "nnlib_fixed_point.h"
#include "nnlib_floats.h"
#include "nnlib_integers.h"
#include "nnlib_moves.h"
#include "nnlib_products.h"
#include "nnlib_scratch.h"
#include "nnlib_windows.h"

#endif
