/* Reading a signal's earlier frames: for windows, for delays, and with its margins. */
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/views.h"
#include "stream/signal.h"

#include <string.h>

static bool has_margins(Signal x) { return x.margins.before > 0 || x.margins.after > 0; }

static Value *new_ring(Streamer *streamer, Type type, int *state) {
    *state = add_state(streamer->graph, "history", new_tensor(streamer->cx, type));
    return streamer->graph->states.items[*state].current;
}

/* The caller has set which rows it wants. The ring keeps `spare` more than those. */
static Value *read_history(Streamer *streamer, Signal x, History history, int64_t spare, Value *fill) {
    Graph *graph = streamer->graph;
    Shape shape = shape_of(x.piece);
    int axis = x.pace.axis, state;
    int64_t rows = history.groups * history.length, size = max_of(spare - history.first, 1);
    if (history.edge == EDGE_ANY && history.first >= 0 && history.groups == 1 &&
        (x.runs == 1 || rows == x.pace.frames))
        return rows == x.pace.frames ? x.piece : narrow(graph, x.piece, axis, history.first, rows);

    int64_t outer = is_signal(x.pace) ? shape_product(shape, 0, axis) * x.runs : 1,
            inner = shape_product(shape, axis + 1, shape.rank);
    if (x.pace.frames == 1 && rows == 1) inner *= outer, outer = 1; /* one frame is one block in any layout */
    history.time = timeline_of(streamer, x.pace, size);
    history.ring = streamer->ring_steps.count / 2;
    push(streamer->cx, &streamer->ring_steps, (int32_t)(x.pace.frames < size ? x.pace.frames : 0));
    push(streamer->cx, &streamer->ring_steps, (int32_t)size);
    Value *ring = new_ring(streamer, with_shape(x.piece->type, SHAPE(outer, size, inner)), &state);
    Value *inputs[] = {reshape(graph, x.piece, SHAPE(outer, x.pace.frames, inner)), streamer->clock, ring,
                       fill};
    const Node *node = add_node(graph, &op_history, inputs, COUNT_OF(inputs), &history);
    set_next_state(graph, state, node->outputs[1]);
    return reshape(graph, node->outputs[0],
                   is_signal(x.pace) ? shape_with(shape, axis, x.runs * rows) : shape);
}

static bool can_join(Context *cx, Margins a, Margins b) {
    if (a.edge != b.edge) return false;
    if (a.edge == EDGE_MIRROR) return (!a.before || !b.before) && (!a.after || !b.after);
    return a.edge != EDGE_FILL || memcmp(constant_tensor(cx, a.fill).data, constant_tensor(cx, b.fill).data,
                                         type_bytes(a.fill->type)) == 0;
}

Signal with_margins(Streamer *streamer, Signal x, Margins margins) {
    if (margins.before == 0 && margins.after == 0) return x;
    if (has_margins(x) && !can_join(streamer->cx, x.margins, margins)) x = settled(streamer, x);
    margins.before += x.margins.before;
    margins.after += x.margins.after;
    x.margins = margins;
    if (margins.edge == EDGE_MIRROR)
        demand_length(streamer, x.pace, max_of(margins.before, margins.after) + 1);
    if (!x.bounded) x.bounded = streamer->node;
    return x;
}

static int64_t reach_of(Taps taps) { return (taps.size - 1) * taps.dilation + 1; }

/* The first window waits for its last frame, and for those that its margin shows. Where a margin follows the
 * signal, no window takes a frame until it is known to be inside. */
static int64_t delay_of_windows(const Streamer *streamer, Signal x, Taps taps) {
    int64_t before = x.margins.before, reach = reach_of(taps);
    if (before && x.margins.edge == EDGE_MIRROR) reach = max_of(reach, 2 * before + !taps.ignores_first);
    if (before && x.margins.edge == EDGE_REPEAT) reach = max_of(reach, before + 1);
    int64_t unsure = x.margins.after ? max_of(x.pace.frames - last_end(streamer, x.pace), 0) : 0;
    return divide_up(max_of(x.pace.delay + unsure + reach - before - taps.stride, 0), taps.stride);
}

static Signal windows_at_delay(Streamer *streamer, Signal x, Taps *taps, int64_t delay) {
    Margins margins = x.margins;
    int64_t count = x.pace.frames / taps->stride, reach = reach_of(*taps),
            run = (count - 1) * taps->stride + 1;
    History history = {.first = x.pace.delay - margins.before - delay * taps->stride,
                       .groups = 1,
                       .length = run + reach - 1,
                       .edge = margins.edge};
    if (run < taps->dilation && taps->size > 1) {
        history.groups = taps->size, history.length = run, history.pitch = taps->dilation;
        taps->dilation = run;
    }
    int64_t shown = margins.edge == EDGE_MIRROR ? margins.after + 1 : margins.edge == EDGE_REPEAT;
    int64_t spare = shown && margins.after ? max_of(margins.after + shown - reach, 0) : 0,
            room = padded_length(x) - reach;
    x.piece = read_history(streamer, x, history, spare, margins.fill);
    x.pace = (Pace){x.pace.axis, count, delay, room / taps->stride + 1,
                    thinned(x.pace.growth, taps->stride, room % taps->stride)};
    x.margins = (Margins){0};
    return x;
}

Signal under_windows(Streamer *streamer, Signal x, Taps *taps) {
    return windows_at_delay(streamer, x, taps, delay_of_windows(streamer, x, *taps));
}

static const Taps single = {1, 1, 1, false};

int64_t least_delay(const Streamer *streamer, Signal x) { return delay_of_windows(streamer, x, single); }

Signal delayed(Streamer *streamer, Signal x, int64_t delay) {
    if (x.pace.frames == 0) return x;
    Taps taps = single;
    return windows_at_delay(streamer, x, &taps, max_of(delay, least_delay(streamer, x)));
}

Signal silent_at_first(Streamer *streamer, Signal x) {
    x = settled(streamer, x);
    if (x.pace.delay == 0) return x;
    x.margins = (Margins){EDGE_FILL, element_like(streamer, x.piece->type, 0), 0, 0};
    return settled(streamer, x);
}

Signal sliding(Streamer *streamer, Signal x, int64_t start, int64_t count) {
    x = settled(streamer, x);
    int64_t call = divide_up(x.pace.delay + start + count, x.pace.frames) - 1;
    History history = {.first = x.pace.delay + start - call * x.pace.frames, .groups = 1, .length = count};
    if (history.first < 0) history.edge = EDGE_FILL;
    x.piece =
        read_history(streamer, x, history, 0, history.edge ? element_like(streamer, x.piece->type, 0) : NULL);
    x.pace = (Pace){NO_AXIS, 1, call, 1, {0, streamer->hop, 1}};
    x.runs = 1;
    return x;
}
