/* What the library's rules for convolutions, dense layers and pooling share. */
#ifndef TINE_HIFI_LAYERS_H
#define TINE_HIFI_LAYERS_H

#include "hifi/rules.h"
#include "ops/linear_lower.h"

/* linear.c */

/* The bias, or zeros. */
View bias_or_zeros(Lowering *lowering, Value *bias, int64_t count);
/* Whether the library can rescale all of an integer layer's sums. */
bool suits_rescaling(Context *cx, const Node *node);
/* Appends the weights, bias, scales and scratch of tine_hifi_patches_wide, and sets its fields. */
void add_wide_product(Lowering *lowering, Step *step, const Node *node);

/* windows.c: the functions that take bands of an image, and their scratch */

bool touches_input(const Geometry *geometry);
bool suits_conv(const Job *job);
/* Each adds the scratch and the fields of the window to a step that has the other operands. */
void describe_conv(const Job *job, Step *step);
void describe_depthwise(const Job *job, Step *step);

#endif
