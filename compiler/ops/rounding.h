/* From real numbers and scales to the integers that kernels take. */
#ifndef TINE_OPS_ROUNDING_H
#define TINE_OPS_ROUNDING_H

#include "../../runtime/kernels/fixed_point.h"
#include "lower/lowering.h"

/* The nearest fixed-point form of a factor that is not negative. One below 2^-31 becomes 0, and one above
 * 2^30 that. */
tine_scale fixed_scale(double factor);

/* Whether tine_rescale is safe for sums up to this magnitude. */
bool can_rescale(int64_t bound, tine_scale scale);

/* With a clamp given in real numbers. */
tine_format clamped_format(Encoding encoding, float low, float high);
tine_format format_of(Type type);
tine_output_s8 output_s8(Encoding encoding, float low, float high);

/* An element less the zero point. */
int32_t get_steps(const Tensor *tensor, int64_t index);
/* Adds the zero point, and saturates. */
void set_steps(Tensor *tensor, int64_t index, int32_t steps);

/* Kernels compute on asymmetric I8 and symmetric I16. */
bool is_integer_data(Type type);
void require_integer_data(Context *cx, const Node *node, const Value *value);
/* Fails unless it is such data. */
Type quantized_type(Context *cx, const Node *node, Shape shape, Encoding encoding);

void set_scale_field(Lowering *lowering, Step *step, const char *name, tine_scale scale);
void set_format_field(Lowering *lowering, Step *step, const char *name, tine_format format);
void set_output_field(Lowering *lowering, Step *step, const char *name, tine_output_s8 output);

#endif
