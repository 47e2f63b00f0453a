#include "lower/lower.h"

#include "base/arithmetic.h"
#include "lower/loops.h"

#include <limits.h>

/* As `needed_until`: the state holds its next value, for good. */
enum { DELIVERED = INT_MAX };

/* Walks backwards, so that each value learns how long it is read and where it is wanted. */
static void analyse_uses(Lowering *lowering, const Graph *graph) {
    Placement *placements = lowering->placements;
    int *positions = NEW_ARRAY(lowering->cx, int, graph->value_count);
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        const Node *node = graph->nodes.items[i];
        const Placement *result = &placements[node->outputs[0]->id];
        positions[node->outputs[0]->id] = i;
        int read_at = result->loop ? positions[result->loop->outputs[0]->id] : i;
        if (node->op->is_view) read_at = (int)max_of(i, result->last_read);
        bool has_place = !node->op->is_view || result->destination || result->container;
        for (int j = 0; j < node->input_count; j++) {
            if (!node->inputs[j]) continue;
            Placement *input = &placements[node->inputs[j]->id];
            input->last_read = (int)max_of(input->last_read, read_at);
            if (!lowering->optimise || !node->op->locate || !has_place || input->container) continue;
            input->container = node;
            input->container_input = j;
        }
    }
}

static void want_at_end(Lowering *lowering, const Graph *graph, const Value *value, Buffer *destination) {
    Placement *placement = &lowering->placements[value->id];
    placement->last_read = graph->nodes.count;
    if (!placement->destination) placement->destination = destination;
}

/* The caller's buffers end where their tensors do, so kernels that read whole vectors must not see them. */
static bool needs_staging(const Lowering *lowering, Type type) {
    return lowering->overreads && type_bytes(type) % (size_t)lowering->isa->alignment != 0;
}

static Terminals make_terminals(Program *program, const Ports *ports, Storage storage) {
    Terminals terminals = {0};
    for (int i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        Buffer *buffer = new_buffer(program, storage, type_bytes(port->value->type), NULL);
        buffer->port = i;
        push(program->cx, &terminals, (Terminal){port->name, port->value->type, buffer});
    }
    return terminals;
}

static Buffer **declare_ends(Lowering *lowering, const Graph *graph) {
    Program *program = lowering->program;
    program->inputs = make_terminals(program, &graph->inputs, IN_INPUT);
    program->outputs = make_terminals(program, &graph->outputs, IN_OUTPUT);
    for (int i = 0; i < graph->outputs.count; i++) {
        const Terminal *output = &program->outputs.items[i];
        Buffer *destination = needs_staging(lowering, output->type) ? NULL : output->buffer;
        want_at_end(lowering, graph, graph->outputs.items[i].value, destination);
    }
    Buffer **states = NEW_ARRAY(lowering->cx, Buffer *, graph->states.count);
    for (int i = 0; i < graph->states.count; i++) {
        const State *state = &graph->states.items[i];
        states[i] = new_buffer(program, IN_STATE, type_bytes(state->initial.type), state->initial.data);
        want_at_end(lowering, graph, state->next, states[i]);
    }
    return states;
}

static void bind_starts(Lowering *lowering, const Graph *graph, Buffer *const *states) {
    for (int i = 0; i < graph->inputs.count; i++) {
        const Terminal *input = &lowering->program->inputs.items[i];
        View view = whole_buffer(input->buffer, input->type);
        if (needs_staging(lowering, input->type)) view = dense_copy(lowering, view);
        bind_view(lowering, graph->inputs.items[i].value, view);
    }
    for (int i = 0; i < graph->states.count; i++) {
        const Value *current = graph->states.items[i].current;
        bind_view(lowering, current, whole_buffer(states[i], current->type));
    }
}

static void lower_node(Lowering *lowering, const Node *node) {
    const Value *result = node->outputs[0];
    if (count_of(result) == 0) {
        for (int i = 0; i < node->output_count; i++) result_view(lowering, node->outputs[i]);
        return;
    }
    int steps_before = lowering->program->steps.count;
    const Library *library = lowering->library;
    const char *obstacle = library ? library->obstacle(lowering, node) : NULL;
    (library && !obstacle ? library->lower : node->op->lower)(lowering, node);
    if (lowering->program->steps.count == steps_before) return;
    Step *last = lowering->program->steps.items[lowering->program->steps.count - 1];
    if (last->role != ROLE_MOVE) last->library.why_not = obstacle;
    last->value = result;
    last->result = lowering->placements[result->id].view;
}

/* A next value in the arena moves to its state as soon as the old one is read no more, which frees its place.
 */
static void deliver_early(Lowering *lowering, const Graph *graph, Buffer *const *states,
                          const bool *is_computed) {
    for (int i = 0; i < graph->states.count; i++) {
        const Value *next = graph->states.items[i].next;
        View view = lowering->placements[next->id].view;
        if (!is_computed[next->id] || view.buffer->storage != IN_ARENA ||
            states[i]->needed_until > lowering->position)
            continue;
        copy_view(lowering, view, whole_buffer(states[i], view.type));
        states[i]->needed_until = DELIVERED;
    }
}

/* Copies whatever could not be computed in its place. All reads of the old state come first. */
static void deliver_results(Lowering *lowering, const Graph *graph, Buffer *const *states) {
    for (int i = 0; i < graph->outputs.count; i++) {
        const Terminal *output = &lowering->program->outputs.items[i];
        copy_view(lowering, input_view(lowering, graph->outputs.items[i].value),
                  whole_buffer(output->buffer, output->type));
    }
    View *next = NEW_ARRAY(lowering->cx, View, graph->states.count);
    for (int i = 0; i < graph->states.count; i++) {
        next[i] = input_view(lowering, graph->states.items[i].next);
        if (states[i]->needed_until == DELIVERED) next[i] = whole_buffer(states[i], next[i].type);
        if (next[i].buffer->storage == IN_STATE && !same_view(next[i], whole_buffer(states[i], next[i].type)))
            next[i] = dense_copy(lowering, next[i]);
    }
    for (int i = 0; i < graph->states.count; i++)
        copy_view(lowering, next[i], whole_buffer(states[i], next[i].type));
}

Program *lower_graph(Graph *graph, const Isa *isa, LowerOptions options) {
    Context *cx = graph->cx;
    Program *program = NEW(cx, Program);
    *program = (Program){.cx = cx, .isa = isa, .is_retrainable = graph->is_retrainable};
    set_pools(program, (MemoryPools){0});
    Lowering lowering = {.cx = cx,
                         .isa = isa,
                         .library = options.library,
                         .program = program,
                         .optimise = options.optimise,
                         .keeps_lines = options.keeps_lines,
                         .is_threaded = options.is_threaded,
                         .block_bytes = options.block_bytes ? options.block_bytes : isa->block_bytes,
                         .slice_widths = options.slice_widths,
                         .packed = {.cx = cx}};
    lowering.placements = NEW_ARRAY(cx, Placement, graph->value_count);

    lowering.overreads = isa->reads_whole_vectors && has_quantized_values(graph);

    Buffer **states = declare_ends(&lowering, graph);
    if (options.optimise) group_elementwise(&lowering, graph);
    analyse_uses(&lowering, graph);
    bind_starts(&lowering, graph, states);
    bool *is_computed = NEW_ARRAY(cx, bool, graph->value_count);
    for (; lowering.position < graph->nodes.count; lowering.position++) {
        lowering.node = graph->nodes.items[lowering.position];
        lower_node(&lowering, lowering.node);
        for (int i = 0; i < lowering.node->output_count; i++)
            is_computed[lowering.node->outputs[i]->id] = true;
        if (options.optimise) deliver_early(&lowering, graph, states, is_computed);
    }
    lowering.node = NULL;
    deliver_results(&lowering, graph, states);
    return program;
}
