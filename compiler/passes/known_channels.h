/* Channels that hold one number whatever the model's input. A list has that number, or NaN, for each channel.
 * Those of a quantized tensor count steps from its zero point, so 0 is what padding holds in either case. */
#ifndef TINE_PASSES_KNOWN_CHANNELS_H
#define TINE_PASSES_KNOWN_CHANNELS_H

#include "passes/layer.h"

/* What each filter gives if it is all zero, or if it is depthwise and its `input` is known. */
float *known_after_layer(Context *cx, const Layer *layer, const float *input);

/* For an integer node that treats each of `width` channels on its own. `inputs` has a list for each operand
 * that is not constant. */
float *known_after_integer_node(Context *cx, const Node *node, const float *const *inputs, int64_t width);

/* Takes into the bias what the layer would make of these numbers in its input channels. */
void absorb_known_input(Graph *graph, Layer *layer, const float *numbers);

#endif
