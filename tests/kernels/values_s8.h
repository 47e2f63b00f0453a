/* Random int8 operands and requantization parameters, rich in extremes and ties. */
#ifndef TINE_VALUES_S8_H
#define TINE_VALUES_S8_H

#include "fixed_point.h"
#include "trial.h"

typedef struct {
    int32_t low, high;
    int only_ends;
} Values;

Values choose_values(Trial *trial, const char *name);
/* For weights and inputs whose products are small enough to need scales above 1. */
Values small_values(int32_t centre);
int32_t largest_distance(Values values, int32_t from);
int8_t *new_values(Trial *trial, int32_t count, Values values, Placement placement);

int32_t choose_zero_point(Trial *trial, const char *name);
tine_output_s8 choose_output(Trial *trial);

/* A scale that is valid for numbers up to `bound`, and mostly takes `typical` into the range of int8. */
tine_scale draw_scale(Trial *trial, int32_t typical, int32_t bound);

/* One output channel's parameters, for sums of `terms` products of at most this size. */
typedef struct {
    int32_t bias;
    tine_scale scale;
} Channel;

Channel draw_channel(Trial *trial, int32_t terms, int32_t largest_term);

#endif
