/* What the files that implement convolution and dense layers share. */
#ifndef TINE_OPS_LINEAR_LAYER_H
#define TINE_OPS_LINEAR_LAYER_H

#include "lower/pack.h"
#include "ops/linear.h"
#include "ops/rounding.h"

/* A dense layer is a convolution with a window of one pixel over a signal. */
typedef struct {
    Geometry geometry;
    Matrix matrix;
    int64_t channels; /* input channels of one group */
} LinearLayer;

LinearLayer linear_layer(Context *cx, const Node *node);

/* linear.h describes them. */
typedef enum { LINEAR_FLOAT, LINEAR_W8, LINEAR_NARROW, LINEAR_WIDE } LinearForm;

LinearForm linear_form(const Node *node);
static inline bool is_integer_form(LinearForm form) { return form == LINEAR_NARROW || form == LINEAR_WIDE; }

/* In the integer forms: from a channel's sum to the output's steps, and how those are stored. */
tine_scale channel_scale(const Node *node, float weight_scale);
tine_format linear_format(const Node *node);

/* The largest magnitude that a channel's sum can take, whatever the input. */
int64_t largest_sum(Context *cx, const Node *node, int64_t channel);
/* Whether no sum can overflow, before or while it is rescaled. */
bool has_safe_sums(Context *cx, const Node *node);
void require_safe_sums(Context *cx, const Node *node);

void evaluate_linear(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs);
void lower_linear(Lowering *lowering, const Node *node);
Value *quantize_linear(Graph *graph, const Node *node, const IntegerRequest *request);

#endif
