/* Moves a window, and a factor on the bins, into the real FFT. Overlapping frames are then never stored. */
#include "ops/elementwise.h"
#include "ops/fourier.h"
#include "passes/match.h"
#include "passes/pipeline.h"
#include "passes/product.h"

static Value *absorb_window(Graph *graph, Node *node) {
    const Node *product = solely_made_by(node->inputs[RFFT_X], &op_mul);
    if (!has_constant_operand(product, &op_mul)) return NULL;
    Value *window = along_last_axis(graph, product->inputs[1], product->outputs[0]);
    if (!window) return NULL;
    if (node->inputs[RFFT_WINDOW]) window = binary(graph, &op_mul, window, node->inputs[RFFT_WINDOW]);
    return APPLY(graph, &op_rfft, NULL, product->inputs[0], window);
}

static Value *scale_window(Graph *graph, Node *node) {
    const Node *transform = solely_made_by(node->inputs[0], &op_rfft);
    double factor;
    if (!transform || !transform->inputs[RFFT_WINDOW] || !as_scaling(graph, node, &factor)) return NULL;
    return with_input(graph, transform, RFFT_WINDOW,
                      with_number(graph, &op_mul, transform->inputs[RFFT_WINDOW], factor));
}

const Rule window_rules[] = {{&op_rfft, absorb_window}, {&op_mul, scale_window}, {0}};
