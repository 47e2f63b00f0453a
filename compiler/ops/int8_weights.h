/* Rounding one channel's weights to symmetric int8. */
#ifndef TINE_OPS_INT8_WEIGHTS_H
#define TINE_OPS_INT8_WEIGHTS_H

#include <stdint.h>

/* The step with the least rounding error among those that make the largest weight 127 or a little less,
 * unless they all lie on an int8 grid already, as those of a quantized file do. It is positive, or NaN if a
 * weight is not finite. */
float weight_step(const float *weights, int64_t count);

/* The step is at least that one. */
void round_weights(const float *weights, int64_t count, float step, int8_t *rounded);

#endif
