/* How close a build must come to its references, in decibels. */
#ifndef TINE_DRIVER_TOLERANCE_H
#define TINE_DRIVER_TOLERANCE_H

#include "driver/compile.h"

/* Targets round floats differently, so a float layer inside a quantized model can move a number across a
 * step. Such a model cannot match the evaluator exactly, and must come this close. */
static const double MIXED_DECIBELS = 30;

/* Whether Tine quantized it, and can evaluate the result. */
bool can_evaluate_quantized(const Compilation *compilation);
/* Against the evaluator on the final graph; infinite for equality. A build that Tine did not quantize gets
 * `float_decibels`. */
double evaluator_decibels(const Compilation *compilation, double float_decibels);
/* Against the model as its author has it; NaN for no demand. */
double default_decibels(const Compilation *compilation);

#endif
