/* Random float32 operands. */
#ifndef TINE_VALUES_F32_H
#define TINE_VALUES_F32_H

#include "trial.h"

/* Between -limit and limit. */
float *new_floats(Trial *trial, int32_t count, float limit);
/* Or NULL. */
float *new_optional_floats(Trial *trial, const char *name, int32_t count);
/* Puts a NaN or an infinity into some trials' operand. */
float *spoil(Trial *trial, float *data, int32_t count);
float *new_float_output(Trial *trial, int32_t count);

#endif
