#include "quantize/pcm.h"

#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "passes/rewrite.h"

#include <math.h>
#include <string.h>

const Encoding PCM_ENCODING = {I16, {0x1p-15F, 0}};

static void redirect(Value **slot, Value *from, Value *to) {
    if (*slot != from) return;
    *slot = to;
    from->uses--;
    to->uses++;
}

/* The nodes from `first` on go before all others. */
static void move_to_front(Graph *graph, int first) {
    Node **nodes = graph->nodes.items;
    int count = graph->nodes.count - first;
    Node **moved = duplicate(graph->cx, nodes + first, (size_t)count, sizeof(Node *));
    memmove(nodes + count, nodes, (size_t)first * sizeof(Node *));
    memcpy(nodes, moved, (size_t)count * sizeof(Node *));
}

static void convert_input(Graph *graph, Port *port) {
    Value *input = port->value;
    DType floats = dtype_of(input);
    int old_nodes = graph->nodes.count;
    input->type = encoded_type(PCM_ENCODING, shape_of(input));
    port->file_dtype = I16;
    Value *real = cast(graph, dequantize(graph, input), floats);
    for (int i = 0; i < old_nodes; i++)
        for (int j = 0; j < graph->nodes.items[i]->input_count; j++)
            redirect(&graph->nodes.items[i]->inputs[j], input, real);
    for (int i = 0; i < graph->outputs.count; i++) redirect(&graph->outputs.items[i].value, input, real);
    for (int i = 0; i < graph->states.count; i++) redirect(&graph->states.items[i].next, input, real);
    move_to_front(graph, old_nodes);
}

static void convert_output(Graph *graph, Port *port) {
    redirect(&port->value, port->value, quantize(graph, cast(graph, port->value, F32), PCM_ENCODING));
    port->file_dtype = I16;
}

/* The integers of which `real` is only a rearranged conversion, rearranged likewise; or NULL. */
static Value *integers_behind(Graph *graph, const Value *real, int depth) {
    enum { MAX_DEPTH = 16 };
    const Node *node = real->producer;
    if (!node || depth == MAX_DEPTH) return NULL;
    if (node->op == &op_dequantize) return node->inputs[0];
    Value *integers = node->op->is_view ? integers_behind(graph, node->inputs[0], depth + 1) : NULL;
    return integers ? rebuild_node(graph, node, &integers)->outputs[0] : NULL;
}

static Value *skip_floats(Graph *graph, Node *node, void *data) {
    (void)data;
    if (node->op != &op_quantize && node->op != &op_quantize_away) return NULL;
    Value *integers = integers_behind(graph, node->inputs[0], 0);
    Encoding wanted = encoding_of(node->outputs[0]->type);
    if (!integers ||
        !(same_encoding(wanted, PCM_ENCODING) || same_encoding(encoding_of(integers->type), PCM_ENCODING)))
        return NULL;
    return requantize(graph, integers, wanted);
}

void make_pcm_ports(Graph *graph, PcmPorts chosen) {
    graph->origin = (Origin){0};
    for (int i = 0; i < graph->inputs.count; i++)
        if (chosen.inputs[i]) convert_input(graph, &graph->inputs.items[i]);
    for (int i = 0; i < graph->outputs.count; i++)
        if (chosen.outputs[i]) convert_output(graph, &graph->outputs.items[i]);
    graph_sweep(graph);
    sweep(graph, skip_floats, NULL);
    graph_verify(graph);
}

Graph with_pcm_inputs(const Graph *graph, PcmPorts chosen) {
    Context *cx = graph->cx;
    Graph ports = {.cx = cx, .outputs = graph->outputs};
    for (int i = 0; i < graph->inputs.count; i++) {
        Port port = graph->inputs.items[i];
        if (chosen.inputs[i]) {
            port.value = duplicate(cx, port.value, 1, sizeof(Value));
            port.value->type = encoded_type(PCM_ENCODING, shape_of(port.value));
        }
        push(cx, &ports.inputs, port);
    }
    return ports;
}

Tensor forgive_pcm_rounding(Context *cx, const Tensor *got, const Tensor *want, double slack) {
    const double step = PCM_ENCODING.quantization.scale, unit = want->type.dtype == I16 ? step : 1;
    Tensor nearest = new_tensor(cx, plain_type(F64, want->type.shape));
    for (int64_t i = 0; i < tensor_count(want); i++) {
        double steps = get_real(want, i) * unit / step;
        if (steps < INT16_MIN || steps > INT16_MAX) steps = steps < 0 ? INT16_MIN : INT16_MAX;
        double error = get_real(got, i) - steps;
        set_real(&nearest, i,
                 step * (fabs(error) <= slack ? get_real(got, i) : steps + copysign(slack, error)));
    }
    return nearest;
}
