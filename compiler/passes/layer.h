/* A convolution or dense layer as a draft that a rule edits and then builds. */
#ifndef TINE_PASSES_LAYER_H
#define TINE_PASSES_LAYER_H

#include "ops/linear.h"

typedef struct {
    const Node *node;
    Value *inputs[LINEAR_INPUT_COUNT];
    Linear attributes;
} Layer;

bool as_any_layer(const Node *node, Layer *layer);
/* These are false unless the node is a layer with a float result. */
bool as_layer(const Node *node, Layer *layer);
/* The layer whose result goes only to this value, at most reshaped. */
bool layer_behind(const Value *value, Layer *layer);

/* Whether its weights and bias are constant floats, and it has no residual. */
bool is_plain(const Layer *layer);
bool is_clamped(const Layer *layer);
bool is_padded(const Layer *layer);
/* Whether changing its weights is worth the second copy that this costs if they are shared. */
bool may_scale_weights(const Layer *layer);

/* The result keeps the origin of the layer that the draft came from. */
Value *build_layer(Graph *graph, const Layer *layer);

/* Makes a plain layer without padding act as if `shift`, a constant per channel, were added to its input. */
void shift_layer_input(Graph *graph, Layer *layer, Value *shift);

/* The rule that moves a clamp into the layer before it. */
Value *fold_clamp(Graph *graph, Node *node);

#endif
