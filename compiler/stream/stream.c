#include "stream/stream.h"

#include "base/text.h"
#include "ir/evaluate.h"
#include "stream/signal.h"

#include <inttypes.h>

/* Hands on what limits the signals that the node's results are right for. */
static void settle_limits(Streamer *streamer, const Node *node) {
    for (int i = 0; i < node->input_count && !pads_in_time(streamer, node); i++)
        streamer->shortest = max_of(streamer->shortest, signal_of(streamer, node->inputs[i]).shortest);
    for (int i = 0; i < node->output_count; i++) {
        Signal *x = &streamer->signals[node->outputs[i]->id];
        if (x->pace.frames) demand_length(streamer, x->pace, 1);
        x->shortest = max_of(x->shortest, streamer->shortest);
        for (int j = 0; j < node->input_count && !x->exported_end; j++)
            x->exported_end = signal_of(streamer, node->inputs[j]).exported_end;
    }
}

static void adopt(Streamer *streamer, const Value *value, Tensor numbers) {
    Tensor own = copy_tensor(streamer->cx, numbers); /* passes release them */
    push(streamer->cx, &streamer->copies, own);
    streamer->signals[value->id] = (Signal){constant(streamer->graph, own), {.axis = NO_AXIS}, .runs = 1};
}

static void adopt_constant(Streamer *streamer, Value *value) {
    if (value && !value->producer && value->is_constant && !streamer->signals[value->id].piece)
        adopt(streamer, value, constant_tensor(streamer->cx, value));
}

static int axis_in(const Value *input, int axis) {
    int own = axis < 0 ? axis + rank_of(input) : axis;
    return own >= 0 && own < rank_of(input) ? own : NO_AXIS;
}

/* Of the input that is longest along the axis. */
static int64_t exported_length(const Graph *whole, int axis) {
    int64_t length = 0;
    for (int i = 0; i < whole->inputs.count; i++) {
        const Value *input = whole->inputs.items[i].value;
        if (axis_in(input, axis) != NO_AXIS) length = max_of(length, size_of(input, axis));
    }
    if (length < 2)
        fail(whole->cx,
             "no input has more than one frame along axis %d%s%s; give --stream the axis of time, counting "
             "from 0",
             axis, whole->inputs.count ? ": the first is " : "",
             whole->inputs.count ? type_text(whole->cx, whole->inputs.items[0].value->type) : "");
    return length;
}

static void stream_inputs(Streamer *streamer, int wanted_axis, Timing *timing) {
    for (int i = 0; i < streamer->whole->inputs.count; i++) {
        Port port = streamer->whole->inputs.items[i];
        Type type = port.value->type;
        int axis = axis_in(port.value, wanted_axis);
        Pace pace = {.axis = NO_AXIS};
        if (axis != NO_AXIS && type.shape.dims[axis] == streamer->length) {
            pace = (Pace){axis, streamer->hop, 0, streamer->length, {0, 1, 1}};
            type.shape.dims[axis] = streamer->hop;
        }
        Signal *signal = &streamer->signals[port.value->id];
        port.value = add_input(streamer->graph, port.name, type);
        streamer->graph->inputs.items[i] = port;
        *signal = (Signal){port.value, timing->inputs[i] = pace, .runs = 1};
    }
}

/* Stops early if the hop is too short for some layer. */
static Streamer try_hop(const Graph *whole, int axis, int64_t hop, Timing *timing) {
    Context *cx = whole->cx;
    Streamer streamer = {cx,
                         whole,
                         new_graph(cx),
                         NEW_ARRAY(cx, Signal, whole->value_count),
                         .windows = NEW_ARRAY(cx, Signal, whole->value_count),
                         .hop = hop,
                         .length = timing->length,
                         .lacking_factor = 1,
                         .fastest_rate = hop};
    stream_inputs(&streamer, axis, timing);
    for (int i = 0; i < whole->states.count; i++)
        adopt(&streamer, whole->states.items[i].current, whole->states.items[i].initial);
    add_state(streamer.graph, CLOCK_STATE, new_tensor(cx, plain_type(I32, SHAPE(CLOCK_RINGS))));
    streamer.clock = streamer.graph->states.items[0].current;
    for (int i = 0; i < whole->nodes.count && streamer.lacking_factor == 1; i++) {
        const Node *node = streamer.node = whole->nodes.items[i];
        streamer.graph->origin = node->origin;
        for (int j = 0; j < node->input_count; j++) adopt_constant(&streamer, node->inputs[j]);
        streamer.shortest = 1;
        Signal result = stream_node(&streamer);
        for (int j = 0; j < (result.fault ? node->output_count : 1); j++)
            streamer.signals[node->outputs[j]->id] = result;
        settle_limits(&streamer, node);
    }
    streamer.graph->origin = (Origin){0};
    return streamer;
}

static Streamer try_again(const Streamer *earlier, int axis, int64_t hop, Timing *timing) {
    for (int i = 0; i < earlier->copies.count; i++) release_tensor(earlier->cx, &earlier->copies.items[i]);
    return try_hop(earlier->whole, axis, hop, timing);
}

static void note_bounds(Context *cx, const char *output, const Node *layer) {
    note(cx,
         "%s is computed over a sliding window. From the second window on it differs from the whole model's, "
         "since %s %s",
         output, layer_name(cx, layer),
         is_recurrent(layer) ? "remembers what came before the window"
                             : "sees the frames round the window where that had padding");
}

static void stream_outputs(Streamer *streamer, Timing *timing) {
    for (int i = 0; i < streamer->whole->outputs.count; i++) {
        Port port = streamer->whole->outputs.items[i];
        adopt_constant(streamer, port.value);
        Signal x = signal_of(streamer, port.value);
        if (x.fault || x.pending_fault) fail(streamer->cx, "%s", x.fault ? x.fault : x.pending_fault);
        if (x.runs > 1)
            fail(streamer->cx, "the output %s mixes time with another axis; return it before it is flattened",
                 port.name);
        if (is_signal(x.pace)) x = silent_at_first(streamer, x);
        if (is_signal(x.pace) && x.exported_end)
            note(streamer->cx,
                 "the last frames of %s are exact only if the signal's length differs from %" PRId64
                 " by whole hops, since %s strides over padding",
                 port.name, streamer->length, layer_name(streamer->cx, x.exported_end));
        if (is_windowed(x.pace) && x.bounded) note_bounds(streamer->cx, port.name, x.bounded);
        if (x.pace.frames)
            timing->flush_calls = max_of(timing->flush_calls,
                                         divide_up(max_of(last_end(streamer, x.pace), 1), x.pace.frames) - 1);
        timing->shortest = max_of(timing->shortest, x.shortest);
        timing->outputs[i] = x.pace;
        add_output(streamer->graph, port.name, port.value = x.piece);
        streamer->graph->outputs.items[i] = port;
    }
}

/* Only now is the number of rings known. */
static void wind_clock(Streamer *streamer) {
    Graph *graph = streamer->graph;
    int rings = streamer->ring_steps.count / 2;
    if ((double)(streamer->most_calls + 2) * (double)streamer->fastest_rate > 0x1p28)
        fail(streamer->cx,
             "the stream's delays and windows are too long for 32-bit positions; export a shorter signal");
    graph->states.items[0].initial = new_tensor(streamer->cx, plain_type(I32, SHAPE(CLOCK_RINGS + rings)));
    streamer->clock->type = graph->states.items[0].initial.type;
    Value *steps =
        rings ? constant(graph, (Tensor){plain_type(I32, SHAPE(rings, 2)), streamer->ring_steps.items})
              : NULL;
    set_next_state(
        graph, 0,
        APPLY(graph, &op_tick, &((Tick){streamer->hop, streamer->most_calls}), streamer->clock, steps));
}

/* TFLite keeps a recurrent layer's state from one call to the next. A stream does so anyway. */
static void check_states(const Graph *whole) {
    for (const State *state = whole->states.items; state < whole->states.items + whole->states.count;
         state++) {
        int recurrent_uses = 0;
        for (int i = 0; i < whole->nodes.count; i++)
            for (int j = 1; is_recurrent(whole->nodes.items[i]) && j < whole->nodes.items[i]->input_count;
                 j++)
                recurrent_uses += whole->nodes.items[i]->inputs[j] == state->current;
        if (recurrent_uses != state->current->uses)
            fail(whole->cx,
                 "the model keeps state between calls (%s), so it streams already; leave --stream out",
                 state->name);
    }
    if (whole->states.count)
        note(whole->cx, "each signal starts from the model's initial state, whatever came before it");
}

Graph *stream_graph(const Graph *whole, StreamOptions options, Timing *timing) {
    Context *cx = whole->cx;
    check_states(whole);
    *timing = (Timing){.length = exported_length(whole, options.axis),
                       .shortest = 1,
                       .inputs = NEW_ARRAY(cx, Pace, whole->inputs.count),
                       .outputs = NEW_ARRAY(cx, Pace, whole->outputs.count)};
    Streamer streamer = try_hop(whole, options.axis, 1, timing);
    while (streamer.lacking_factor > 1)
        streamer = try_again(&streamer, options.axis,
                             checked_multiply(cx, streamer.hop, streamer.lacking_factor), timing);
    if (options.frames % streamer.hop)
        fail(cx,
             "the model's strides make it take a multiple of %" PRId64 " frames a call, which %" PRId64
             " is not; try --stream %d:%" PRId64,
             streamer.hop, options.frames, options.axis, round_up(options.frames, streamer.hop));
    if (options.frames > streamer.hop) streamer = try_again(&streamer, options.axis, options.frames, timing);
    timing->hop = streamer.hop;
    stream_outputs(&streamer, timing);
    wind_clock(&streamer);
    graph_sweep(streamer.graph);
    return streamer.graph;
}
