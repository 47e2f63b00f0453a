#include "quantize/quantize.h"

#include "ops/quantized.h"
#include "quantize/forms.h"
#include "quantize/spectra.h"

static bool follows_input(const Quantizer *quantizer, const Node *node) {
    const Value *x = node->inputs[0];
    const Forms *forms = forms_of(quantizer, x);
    bool is_wanted = wish_of(quantizer, node->outputs[0])->wants_integer;
    if (!is_activation(x)) /* an embedding */
        return dtype_of(x) == F32 && is_wanted && wish_of(quantizer, node->outputs[0])->statistics.is_known;
    if (forms->integer) return true;
    return is_wanted && is_at_hand(quantizer, x) && (forms->table || !node->op->is_view);
}

static bool should_be_integer(const Quantizer *quantizer, const Node *node) {
    const Operator *op = node->op;
    Choice choice = *choice_of(quantizer->recipe, node);
    if (op->integer_use == INTEGER_NEVER || count_of(node->outputs[0]) == 0) return false;
    if (!op->is_view && !is_integer_format(choice.format)) return false;
    if (op->integer_use == INTEGER_SAME_SCALE) return follows_input(quantizer, node);

    for (int i = 0; i < node->output_count; i++) {
        const Value *output = node->outputs[i];
        if (dtype_of(output) != F32 || !wish_of(quantizer, output)->statistics.is_known) return false;
    }
    int activations = 0, at_hand = 0;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (!is_activation(input)) continue;
        if (!forms_of(quantizer, input)->integer && !wish_of(quantizer, input)->statistics.is_known)
            return false;
        activations++;
        at_hand += is_at_hand(quantizer, input);
    }
    if (op->integer_use == INTEGER_ALWAYS || choice.is_pinned) return true;
    return wish_of(quantizer, node->outputs[0])->wants_integer && (at_hand > 0 || activations == 0);
}

static void record(const Quantizer *quantizer, const Node *node, Value *result) {
    for (int i = 0; i < node->output_count; i++) {
        Value *output = i == 0 ? result : result->producer->outputs[i];
        Forms *forms = forms_of(quantizer, node->outputs[i]);
        *(is_quantized(output->type) ? &forms->integer : &forms->real) = output;
    }
}

static IntegerRequest plain_request(const Quantizer *quantizer, const Node *node, Value *const *inputs) {
    const Statistics *statistics = quantizer->recipe->statistics;
    return (IntegerRequest){.inputs = inputs,
                            .least_output = statistics[node->outputs[0]->id].for_int8.low,
                            .input_means = statistics[node->inputs[0]->id].channel_means,
                            .rounded_weights = statistics[node->outputs[0]->id].rounded_weights};
}

static Value *integer_result(const Quantizer *quantizer, const Node *node, Value **inputs) {
    DType dtype = choice_of(quantizer->recipe, node)->format == FORMAT_INT16 ? I16 : I8;
    for (int i = 0; i < node->input_count; i++)
        inputs[i] = is_activation(node->inputs[i]) ? integer_form(quantizer, node->inputs[i], dtype)
                                                   : real_form(quantizer, node->inputs[i]);
    if (!node->op->quantize) return rebuild_node(quantizer->graph, node, inputs)->outputs[0];
    IntegerRequest request = plain_request(quantizer, node, inputs);
    for (int i = 0; i < node->output_count; i++)
        request.outputs[i] = wished_encoding(wish_of(quantizer, node->outputs[i]),
                                             output_dtype(quantizer->recipe, quantizer->wishes, node, i));
    return node->op->quantize(quantizer->graph, node, &request);
}

static Value *float_result(const Quantizer *quantizer, const Node *node, Value **inputs) {
    for (int i = 0; i < node->input_count; i++) inputs[i] = real_form(quantizer, node->inputs[i]);
    Value *result = NULL;
    if (choice_of(quantizer->recipe, node)->format == FORMAT_W8 && node->op->has_weights &&
        dtype_of(node->inputs[0]) == F32) {
        IntegerRequest request = plain_request(quantizer, node, inputs);
        request.weights_only = true;
        result = node->op->quantize(quantizer->graph, node, &request);
    }
    return result ? result : rebuild_node(quantizer->graph, node, inputs)->outputs[0];
}

/* A rounding that the model file asks for happens even between float layers, since it may saturate. */
static void keep_given_encoding(const Quantizer *quantizer, const Value *value) {
    Encoding given = quantizer->recipe->statistics[value->id].given;
    if (given.quantization.scale == 0) return;
    Forms *forms = forms_of(quantizer, value);
    Value *integer = integer_form(quantizer, value, given.dtype);
    forms->integer = same_encoding(encoding_of(integer->type), given)
                         ? integer
                         : requantize(quantizer->graph, integer, given);
    forms->real = NULL;
}

static void rebuild(const Quantizer *quantizer, const Node *node) {
    const Value *original = node->outputs[0];
    quantizer->graph->origin = node->origin;
    Value **inputs = NEW_ARRAY(quantizer->graph->cx, Value *, node->input_count), *result = NULL;
    if (!original->is_constant) result = try_fixed_fft(quantizer, node);
    if (!result && !original->is_constant && !try_table(quantizer, node) &&
        should_be_integer(quantizer, node))
        result = integer_result(quantizer, node, inputs);
    record(quantizer, node, result ? result : float_result(quantizer, node, inputs));
    bool is_only_moved = node->op->is_view && forms_of(quantizer, node->inputs[0])->is_free;
    forms_of(quantizer, original)->is_free = is_only_moved;
    for (int i = 0; i < node->output_count; i++) keep_given_encoding(quantizer, node->outputs[i]);
}

static bool is_integer_port(const Quantizer *quantizer, const Value *value) {
    bool can_be = forms_of(quantizer, value)->integer || wish_of(quantizer, value)->statistics.is_known;
    return quantizer->recipe->quantized_io && is_activation(value) && can_be;
}

static void start_input(const Quantizer *quantizer, const Port *port) {
    Graph *graph = quantizer->graph;
    Forms *forms = forms_of(quantizer, port->value);
    if (!is_integer_port(quantizer, port->value)) {
        forms->real = add_input(graph, port->name, port->value->type);
        forms->is_free = true;
        graph->inputs.items[graph->inputs.count - 1].file_dtype = port->file_dtype;
        keep_given_encoding(quantizer, port->value);
        return;
    }
    const Wish *wish = wish_of(quantizer, port->value);
    Encoding encoding = wished_encoding(wish, wish->is_read_wide ? I16 : I8);
    bool is_unsigned = quantizer->recipe->unsigned_io && encoding.dtype == I8;
    if (is_unsigned)
        encoding = (Encoding){U8, {encoding.quantization.scale, encoding.quantization.zero_point + 128}};
    Value *input = add_input(graph, port->name, encoded_type(encoding, shape_of(port->value)));
    forms->integer = is_unsigned ? flip_sign_bit(graph, input) : input;
}

static void start_state(const Quantizer *quantizer, const State *state) {
    Graph *graph = quantizer->graph;
    Encoding encoding = wish_of(quantizer, state->current)->statistics.given;
    bool is_integer = encoding.quantization.scale != 0;
    int index =
        add_state(graph, state->name,
                  is_integer ? quantize_tensor(graph->cx, &state->initial, encoding) : state->initial);
    Forms *forms = forms_of(quantizer, state->current);
    *(is_integer ? &forms->integer : &forms->real) = graph->states.items[index].current;
    forms->is_free = !is_integer;
    keep_given_encoding(quantizer, state->current);
}

static bool ends_as_integer(const Quantizer *quantizer, const Value *value) {
    const Forms *forms = forms_of(quantizer, value);
    return is_activation(value) && (forms->integer || forms->table) && is_at_hand(quantizer, value);
}

static void finish_output(const Quantizer *quantizer, const Port *port) {
    Graph *graph = quantizer->graph;
    const Value *value = port->value;
    if (is_integer_port(quantizer, value)) {
        Value *integer = integer_form(quantizer, value,
                                      quantizer->recipe->choices[value->id].format == FORMAT_INT8 ? I8 : I16);
        add_output(graph, port->name,
                   quantizer->recipe->unsigned_io && dtype_of(integer) == I8 ? flip_sign_bit(graph, integer)
                                                                             : integer);
        return;
    }
    add_output(graph, port->name,
               ends_as_integer(quantizer, value) ? dequantize(graph, integer_form(quantizer, value, I8))
                                                 : real_form(quantizer, value));
    graph->outputs.items[graph->outputs.count - 1].file_dtype = port->file_dtype;
}

static void finish_state(const Quantizer *quantizer, int index, const Value *next) {
    Graph *graph = quantizer->graph;
    Type kept = graph->states.items[index].current->type;
    bool stays_integer = is_quantized(kept) && ends_as_integer(quantizer, next);
    Value *value = stays_integer ? integer_form(quantizer, next, kept.dtype) : real_form(quantizer, next);
    set_next_state(graph, index, is_quantized(kept) ? requantize(graph, value, encoding_of(kept)) : value);
}

/* Where two originals share a value, the later one stands: a clamp that its producer took over. */
static void pair_up(Counterpart *counterparts, const Quantizer *quantizer, const Value *original) {
    const Forms *forms = forms_of(quantizer, original);
    bool is_layer = original->producer && !original->producer->op->is_view && !original->is_constant;
    const Value *values[] = {forms->real, forms->integer, forms->converted[0], forms->converted[1]};
    for (int i = 0; i < COUNT_OF(values); i++) {
        bool is_result = values[i] == (forms->integer ? forms->integer : forms->real);
        if (values[i])
            counterparts[values[i]->id] =
                (Counterpart){original, is_layer && is_result, wish_of(quantizer, original)->is_cut};
    }
}

static const Counterpart *find_counterparts(const Quantizer *quantizer) {
    const Graph *old = quantizer->recipe->graph;
    Counterpart *counterparts = NEW_ARRAY(quantizer->graph->cx, Counterpart, quantizer->graph->value_count);
    for (int i = 0; i < old->states.count; i++)
        pair_up(counterparts, quantizer, old->states.items[i].current);
    for (int i = 0; i < old->nodes.count; i++) {
        const Node *node = old->nodes.items[i];
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j] && node->inputs[j]->is_constant)
                pair_up(counterparts, quantizer, node->inputs[j]);
        for (int j = 0; j < node->output_count; j++) pair_up(counterparts, quantizer, node->outputs[j]);
    }
    for (int i = 0; i < old->outputs.count; i++)
        pair_up(counterparts, quantizer, old->outputs.items[i].value);
    for (int i = 0; i < old->states.count; i++) pair_up(counterparts, quantizer, old->states.items[i].next);
    return counterparts;
}

static void keep_positions(Ports *ports, const Ports *old) {
    for (int i = 0; i < old->count; i++) ports->items[i].position = old->items[i].position;
}

Quantized quantize_graph(Context *cx, const Recipe *recipe) {
    const Graph *old = recipe->graph;
    Quantizer quantizer = {new_graph(cx), recipe, find_wishes(cx, recipe),
                           NEW_ARRAY(cx, Forms, old->value_count)};
    quantizer.graph->is_retrainable = old->is_retrainable;
    for (int i = 0; i < old->inputs.count; i++) start_input(&quantizer, &old->inputs.items[i]);
    for (int i = 0; i < old->states.count; i++) start_state(&quantizer, &old->states.items[i]);
    for (int i = 0; i < old->nodes.count; i++) rebuild(&quantizer, old->nodes.items[i]);
    quantizer.graph->origin = (Origin){0};
    for (int i = 0; i < old->outputs.count; i++) finish_output(&quantizer, &old->outputs.items[i]);
    for (int i = 0; i < old->states.count; i++) finish_state(&quantizer, i, old->states.items[i].next);
    keep_positions(&quantizer.graph->inputs, &old->inputs);
    keep_positions(&quantizer.graph->outputs, &old->outputs);
    graph_sweep(quantizer.graph);
    graph_verify(quantizer.graph);
    return (Quantized){quantizer.graph, find_counterparts(&quantizer)};
}

static void own_constant(const Quantized *quantized, Value *value) {
    const Value *original = value ? quantized->counterparts[value->id].original : NULL;
    if (original && original->data && original->data == value->data)
        value->data = duplicate(quantized->graph->cx, value->data, type_bytes(value->type), 1);
}

void own_constants(const Quantized *quantized) {
    const Graph *graph = quantized->graph;
    for (int i = 0; i < graph->nodes.count; i++)
        for (int j = 0; j < graph->nodes.items[i]->input_count; j++)
            own_constant(quantized, graph->nodes.items[i]->inputs[j]);
    for (int i = 0; i < graph->outputs.count; i++) own_constant(quantized, graph->outputs.items[i].value);
    for (int i = 0; i < graph->states.count; i++) own_constant(quantized, graph->states.items[i].next);
}
