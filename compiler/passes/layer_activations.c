/* Moves an activation into the FP16 layer before it. */
#include "ops/views.h"
#include "passes/layer.h"
#include "passes/pipeline.h"

static Value *fuse_activation(Graph *graph, Node *node) {
    Layer layer;
    if (dtype_of(node->outputs[0]) != F16 || !is_layer_activation(node->op) ||
        !layer_behind(node->inputs[0], &layer))
        return NULL;
    if (is_clamped(&layer) || layer.inputs[LINEAR_RESIDUAL] || layer.attributes.activation) return NULL;
    layer.attributes.activation = node->op;
    return reshape(graph, build_layer(graph, &layer), shape_of(node->outputs[0]));
}

static const Rule activation_rules[] = {{NULL, fuse_activation}, {0}};

void fuse_activations(Graph *graph) { REWRITE(graph, activation_rules, view_rules); }
