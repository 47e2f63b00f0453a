/* Random operands of either integer width. */
#ifndef TINE_VALUES_INT_H
#define TINE_VALUES_INT_H

#include "values_s8.h"

tine_format choose_format(Trial *trial, const char *name);
/* Anything from all of the format to a few neighbouring numbers. */
void *new_steps(Trial *trial, tine_format format, int32_t count);
tine_scale any_scale(Trial *trial, int32_t least_shift, int32_t greatest_shift);

#endif
