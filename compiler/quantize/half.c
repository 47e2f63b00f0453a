#include "quantize/half.h"

#include "base/text.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "quantize/half_constants.h"
#include "quantize/half_regions.h"

/* An old value in the new graph. A float gets its other type when something asks for it. */
typedef struct {
    Value *same, *half;
    bool is_half;         /* so `same` only widens it */
    bool is_wide;         /* its numbers may lie outside FP16's range */
    bool follows_half;    /* it is a step of a formula on halves */
    bool has_half_reader; /* which would not take a float32 formula further */
    bool follows_layer;
    HalfFit fit; /* of a stored constant, once known */
    float largest;
} Form;

typedef struct {
    const Graph *old;
    Graph *graph;
    HalfOptions options;
    const bool *is_in_half_region;
    Form *forms;
} Halving;

static Form *form_of(const Halving *halving, const Value *old) { return &halving->forms[old->id]; }
static bool is_float_input(const Value *old) { return old && dtype_of(old) == F32; }

static Value *translate(const Halving *halving, Value *old, bool in_half);

static Value *translate_constant(const Halving *halving, Value *old, bool in_half) {
    Tensor tensor = {old->type, old->data};
    if (!old->producer)
        return constant(halving->graph, in_half ? rounded_to_halves(halving->graph->cx, &tensor) : tensor);
    Value *stored = translate(halving, old->producer->inputs[0], in_half); /* under a broadcast */
    return rebuild_node(halving->graph, old->producer, &stored)->outputs[0];
}

static Value *translate(const Halving *halving, Value *old, bool in_half) {
    if (!old) return NULL;
    in_half &= is_float_input(old);
    Form *form = form_of(halving, old);
    Value **wanted = in_half ? &form->half : &form->same;
    if (*wanted) return *wanted;
    if (old->is_constant) return *wanted = translate_constant(halving, old, in_half);
    return *wanted = cast(halving->graph, in_half ? form->same : form->half, in_half ? F16 : F32);
}

static void define(const Halving *halving, const Value *old, Value *value) {
    Form *form = form_of(halving, old);
    form->is_half = dtype_of(value) == F16;
    *(form->is_half ? &form->half : &form->same) = value;
}

/* Formulas */

/* Their results may leave FP16's range, although that of the formula that they are a step of does not. */
static bool may_grow(const Operator *op) {
    return op == &op_mul || op == &op_div || op == &op_pow || op == &op_exp || op == &op_expm1 ||
           op == &op_sinh || op == &op_cosh || op == &op_hypot || op == &op_sum || op == &op_product;
}

/* Their results lie within it, whatever they are given. */
static bool is_bounded(const Operator *op) {
    return op == &op_log || op == &op_log1p || op == &op_sigmoid || op == &op_tanh || op == &op_sin ||
           op == &op_cos;
}

static bool is_formula_step(const Operator *op) { return op->elementwise || op == &op_sum || op == &op_mean; }

static void survey_uses(const Halving *halving) {
    const Graph *old = halving->old;
    for (int i = 0; i < old->outputs.count; i++)
        form_of(halving, old->outputs.items[i].value)->has_half_reader = true;
    for (int i = 0; i < old->states.count; i++)
        form_of(halving, old->states.items[i].next)->has_half_reader = true;
    for (int i = old->nodes.count - 1; i >= 0; i--) {
        const Node *node = old->nodes.items[i];
        bool reads_halves = node->op->is_view ? form_of(halving, node->outputs[0])->has_half_reader
                                              : !is_formula_step(node->op);
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j]) form_of(halving, node->inputs[j])->has_half_reader |= reads_halves;
    }
    for (int i = 0; i < old->nodes.count; i++) {
        const Node *node = old->nodes.items[i];
        bool follows_layer = node->op->half_use == HALF_ALWAYS;
        for (int j = 0; j < node->input_count; j++)
            follows_layer |=
                is_float_input(node->inputs[j]) && form_of(halving, node->inputs[j])->follows_layer;
        for (int j = 0; j < node->output_count; j++)
            form_of(halving, node->outputs[j])->follows_layer = follows_layer;
    }
}

/* Nodes */

static void report_misfit(Context *cx, const Node *node, HalfFit fit, float largest) {
    note(cx, "%s%s%s stays in float32: its constants %s", node->origin.module ? node->origin.module : "",
         node->origin.module ? ": " : "", node->op->name,
         fit == HALF_OVERFLOWS ? format(cx, "reach %g, and FP16 ends at 65504", largest)
                               : format(cx, "are at most %g, too small for FP16", largest));
}

/* Its first largest float constant. Beside that, a tiny bias may as well vanish. */
static const Value *main_constant(const Node *node) {
    const Value *largest = NULL;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (is_float_input(input) && input->is_constant && (!largest || count_of(input) > count_of(largest)))
            largest = input;
    }
    return largest;
}

static bool constant_fits(const Halving *halving, const Node *node, const Value *old) {
    bool may_vanish = !node->op->elementwise && old != main_constant(node);
    while (old->producer) old = old->producer->inputs[0];
    Form *form = form_of(halving, old);
    if (!form->fit) form->fit = half_fit(&(Tensor){old->type, old->data}, &form->largest);
    if (form->fit == HALF_FITS || (form->fit == HALF_UNDERFLOWS && may_vanish)) return true;
    bool is_mere_number = count_of(old) == 1 && node->op->elementwise; /* such as an epsilon */
    if (!is_mere_number) report_misfit(halving->graph->cx, node, form->fit, form->largest);
    return false;
}

/* What a node's float inputs that are not constant are like. */
typedef struct {
    int halves, singles;
    bool is_any_wide, any_follows_half;
} Operands;

static Operands operands_of(const Halving *halving, const Node *node) {
    Operands operands = {0};
    for (int i = 0; i < node->input_count; i++) {
        if (!is_float_input(node->inputs[i]) || node->inputs[i]->is_constant) continue;
        const Form *form = form_of(halving, node->inputs[i]);
        ++*(form->is_half ? &operands.halves : &operands.singles);
        operands.is_any_wide |= form->is_wide;
        operands.any_follows_half |= form->is_half || form->follows_half;
    }
    return operands;
}

static bool has_half_form(const Halving *halving, const Node *node) {
    const Operator *op = node->op;
    bool has = op->half_use != HALF_NEVER && (!op->suits_half || op->suits_half(node));
    for (int i = 0; has && i < node->input_count; i++)
        if (is_float_input(node->inputs[i]) && node->inputs[i]->is_constant)
            has = constant_fits(halving, node, node->inputs[i]);
    return has;
}

/* In x - 1000.3, a rounded number would cost far more than the result's own rounding. A bound's does not. */
static bool has_inexact_number(const Node *node) {
    if (!node->op->elementwise || node->op == &op_clamp || node->op == &op_minimum || node->op == &op_maximum)
        return false;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        while (input->is_constant && input->producer) input = input->producer->inputs[0];
        if (is_float_input(input) && input->is_constant && count_of(input) == 1 &&
            !is_exact_half(*(const float *)input->data))
            return true;
    }
    return false;
}

static bool is_worth_halves(const Halving *halving, const Node *node, Operands operands) {
    if (node->op->half_use == HALF_ALWAYS) return true;
    if (has_inexact_number(node)) return false;
    if (may_grow(node->op) && !form_of(halving, node->outputs[0])->has_half_reader) return false;
    return operands.singles == 0 || (operands.halves > 0 && !node->op->elementwise);
}

static void translate_node(const Halving *halving, const Node *node) {
    const Operator *op = node->op;
    int id = node->outputs[0]->id;
    Operands operands = operands_of(halving, node);
    bool is_wanted =
        (halving->options.is_everywhere || halving->is_in_half_region[id]) && !halving->options.is_pinned[id];
    bool is_unfit = is_wanted && !has_half_form(halving, node);
    bool in_half =
        is_wanted && !is_unfit && !operands.is_any_wide && is_worth_halves(halving, node, operands);
    bool passes_range_on = op->half_use == HALF_MOVES || (op->elementwise && !is_bounded(op));

    Value **inputs = NEW_ARRAY(halving->graph->cx, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++) inputs[i] = translate(halving, node->inputs[i], in_half);
    const Node *built = rebuild_node(halving->graph, node, inputs);
    for (int i = 0; i < node->output_count; i++) {
        Form *form = form_of(halving, node->outputs[i]);
        Value *result = built->outputs[i];
        form->is_wide =
            halving->options.is_everywhere && (is_unfit || (operands.is_any_wide && passes_range_on));
        form->follows_half = is_wanted && operands.any_follows_half;
        bool ends_formula = op->elementwise && form->follows_half && form->has_half_reader && !form->is_wide;
        define(halving, node->outputs[i],
               ends_formula && dtype_of(result) == F32 ? cast(halving->graph, result, F16) : result);
    }
}

static void translate_mark(const Halving *halving, const Node *node) {
    bool narrows = node->op == &op_to_half;
    define(halving, node->outputs[0], translate(halving, node->inputs[0], narrows));
    form_of(halving, node->outputs[0])->is_wide = !narrows && halving->options.is_everywhere;
}

/* Ends */

static DType port_dtype(const Halving *halving, const Port *port) {
    return halving->options.converts_ports && is_float_input(port->value) ? F16 : port->file_dtype;
}

/* Unless its author chose FP16, state that no layer feeds, such as a counter or raw audio, keeps its
 * precision. */
static bool is_half_state(const Halving *halving, const State *state) {
    int id = state->next->id;
    if (!is_float_input(state->current) || halving->options.is_pinned[id]) return false;
    float largest;
    bool is_wanted = halving->is_in_half_region[id] ||
                     (halving->options.is_everywhere && form_of(halving, state->next)->follows_layer);
    return is_wanted && half_fit(&state->initial, &largest) == HALF_FITS;
}

static void translate_starts(const Halving *halving) {
    Graph *graph = halving->graph;
    for (int i = 0; i < halving->old->inputs.count; i++) {
        Port port = halving->old->inputs.items[i];
        Type type = port.value->type;
        port.file_dtype = port_dtype(halving, &port);
        if (port.file_dtype == F16) type.dtype = F16;
        Value *input = add_input(graph, port.name, type);
        define(halving, port.value, input);
        port.value = input;
        graph->inputs.items[i] = port;
    }
    for (int i = 0; i < halving->old->states.count; i++) {
        const State *state = &halving->old->states.items[i];
        add_state(graph, state->name,
                  is_half_state(halving, state) ? rounded_to_halves(graph->cx, &state->initial)
                                                : state->initial);
        define(halving, state->current, graph->states.items[i].current);
    }
}

static void translate_ends(const Halving *halving) {
    Graph *graph = halving->graph;
    for (int i = 0; i < halving->old->outputs.count; i++) {
        Port port = halving->old->outputs.items[i];
        graph->origin = port.value->producer ? port.value->producer->origin : (Origin){0};
        port.file_dtype = port_dtype(halving, &port);
        port.value = translate(halving, port.value, port.file_dtype == F16);
        add_output(graph, port.name, port.value);
        graph->outputs.items[i] = port;
    }
    graph->origin = (Origin){0};
    for (int i = 0; i < graph->states.count; i++)
        set_next_state(graph, i,
                       translate(halving, halving->old->states.items[i].next,
                                 dtype_of(graph->states.items[i].current) == F16));
}

static void release_replaced_constants(const Halving *halving) {
    for (int i = 0; i < halving->old->nodes.count; i++) {
        const Node *node = halving->old->nodes.items[i];
        for (int j = 0; j < node->input_count; j++) {
            Value *input = node->inputs[j];
            if (!input || !input->is_constant || input->producer || form_of(halving, input)->same) continue;
            release(halving->graph->cx, input->data, type_bytes(input->type));
            input->data = NULL;
        }
    }
}

Graph *halve_graph(Graph *graph, HalfOptions options) {
    Halving halving = {graph, new_graph(graph->cx), options, find_half_regions(graph),
                       NEW_ARRAY(graph->cx, Form, graph->value_count)};
    survey_uses(&halving);
    translate_starts(&halving);
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        halving.graph->origin = node->origin;
        if (!node->outputs[0]->is_constant)
            (is_half_mark(node) ? translate_mark : translate_node)(&halving, node);
    }
    translate_ends(&halving);
    release_replaced_constants(&halving);
    graph_sweep(halving.graph);
    return halving.graph;
}
