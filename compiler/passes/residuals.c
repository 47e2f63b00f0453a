/* Fuses a residual add, and a clamp after it, into the float layer that computes one of its operands. */
#include "ops/elementwise.h"
#include "ops/views.h"
#include "passes/layer.h"
#include "passes/match.h"
#include "passes/pipeline.h"

/* A kernel reads the residual densely, so any view but a reshape would need a copy first. */
static bool is_dense(Value *value) {
    const Node *node = skip_reshapes(value)->producer;
    return !node || !node->op->is_view;
}

static Value *fuse_into(Graph *graph, Value *result, Value *residual) {
    Layer layer;
    if (!same_type(result->type, residual->type) || !is_dense(residual)) return NULL;
    if (!layer_behind(result, &layer) || is_clamped(&layer) || layer.inputs[LINEAR_RESIDUAL]) return NULL;
    layer.inputs[LINEAR_RESIDUAL] = reshape(graph, residual, shape_of(layer.node->outputs[0]));
    return reshape(graph, build_layer(graph, &layer), shape_of(result));
}

static Value *fuse_residual(Graph *graph, Node *node) {
    Value *fused = fuse_into(graph, node->inputs[0], node->inputs[1]);
    return fused ? fused : fuse_into(graph, node->inputs[1], node->inputs[0]);
}

static const Rule rules[] = {{&op_add, fuse_residual}, {NULL, fold_clamp}, {0}};

void fuse_residuals(Graph *graph) { REWRITE(graph, rules, view_rules); }
