/* Lowers a sum over all pixels of a quantized tensor so that a chain of bands can end in it. */
#ifndef TINE_OPS_RUNNING_SUM_H
#define TINE_OPS_RUNNING_SUM_H

#include "lower/lowering.h"

/* x has a row per pixel, which come in `lines`, and the result is one such row. Returns the step that
 * finishes, whose divisor or scale the caller sets. */
Step *lower_running_sum(Lowering *lowering, View x, int64_t lines, View result);

#endif
