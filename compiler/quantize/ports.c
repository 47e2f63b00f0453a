#include "quantize/ports.h"

#include "ops/quantized.h"
#include "passes/rewrite.h"

static Value *take_over_input(Graph *graph, Node *node, void *data) {
    (void)data;
    Value *x = node->inputs[0];
    if (node->op != &op_quantize_away || x->uses > 1) return NULL;
    for (int i = 0; i < graph->inputs.count; i++) {
        Port *port = &graph->inputs.items[i];
        if (port->value != x) continue;
        x->type = node->outputs[0]->type;
        port->file_dtype = dtype_of(x);
        return x;
    }
    return NULL;
}

void expose_integer_ports(Graph *graph) {
    for (int i = 0; i < graph->outputs.count; i++) {
        Port *port = &graph->outputs.items[i];
        Value *real = port->value;
        if (!made_by(real, &op_dequantize)) continue;
        port->value = real->producer->inputs[0];
        port->value->uses++;
        port->file_dtype = dtype_of(port->value);
        drop_use(graph, real);
    }
    sweep(graph, take_over_input, NULL);
}
