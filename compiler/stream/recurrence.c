/* Recurrent layers, which carry their state from call to call. */
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/lstm_q15.h"
#include "ops/recurrent.h"
#include "ops/views.h"
#include "stream/signal.h"

#include <assert.h>

/* A new state, which is `initial` at the call where the signal starts, whatever came before. */
static Value *carried(Streamer *streamer, Value *initial, Pace pace, int *state) {
    Graph *graph = streamer->graph;
    assert(initial);
    bool starts_so = initial->is_constant && pace.delay == 0;
    *state = add_state(graph, "recurrent",
                       starts_so ? constant_tensor(streamer->cx, initial)
                                 : new_tensor(streamer->cx, initial->type));
    Value *current = graph->states.items[*state].current;
    if (starts_so) return current;
    timeline_of(streamer, pace, 0);
    Value *calls = narrow(graph, streamer->clock, 0, CLOCK_CALLS, 1);
    int64_t first_call = pace.delay / pace.frames;
    Value *is_early = with_number(graph, &op_less_equal, calls, (double)first_call);
    return chosen(graph, is_early, initial, current);
}

/* It runs along another axis, such as frequency, within each frame. */
static Signal recurrent_in_frames(Streamer *streamer, int cell) {
    int axes[RECURRENT_INPUT_COUNT] = {1, 0};
    for (int i = RECURRENT_HIDDEN + 1; i < RECURRENT_INPUT_COUNT; i++) axes[i] = i == cell ? 0 : NO_AXIS;
    Signal result = frame_by_frame(streamer, axes, 1);
    if (!result.fault && streamer->node->output_count > 1)
        streamer->signals[streamer->node->outputs[1]->id].pace.axis = 0;
    return result;
}

/* The cell state after the exported length, and a hop later at each further call. */
static Signal final_cell(const Streamer *streamer, Signal x, Value *cell) {
    if (x.pace.length % x.pace.frames)
        return refusal(streamer,
                       "its last cell state falls inside a call; choose frames that divide the length");
    return (Signal){
        cell,
        {NO_AXIS, 1, (x.pace.delay + x.pace.length) / x.pace.frames - 1, 1, {0, streamer->hop, 1}},
        1,
        .bounded = x.bounded};
}

Signal stream_recurrent(Streamer *streamer) {
    const Node *node = streamer->node;
    Graph *graph = streamer->graph;
    Signal x = input_signal(streamer, RECURRENT_GATES);
    int cell = node->op == &op_lstm_q15 ? (int)LSTM_Q15_CELL : (int)RECURRENT_CELL, hidden_state,
        cell_state = 0;
    if (x.pace.axis == 1) return recurrent_in_frames(streamer, cell);
    if (x.pace.axis != 0 || x.runs > 1) return refusal(streamer, TIME_AS_CHANNELS);
    if (node->op != &op_lstm_q15 && ((const Recurrent *)node->attributes)->reverse)
        return refusal(streamer,
                       "it runs backwards in time, as half of a bidirectional layer does; use one direction");
    Value *inputs[RECURRENT_INPUT_COUNT] = {0};
    for (int i = RECURRENT_HIDDEN; i < node->input_count; i++) {
        if (is_signal(signal_of(streamer, node->inputs[i]).pace))
            return refusal(streamer, "an input other than its first runs in time");
        inputs[i] = signal_of(streamer, node->inputs[i]).piece;
    }
    x = delayed(streamer, x,
                round_up(least_delay(streamer, x), x.pace.frames)); /* so that it starts with a call */
    inputs[RECURRENT_GATES] = x.piece;
    inputs[RECURRENT_HIDDEN] = carried(streamer, inputs[RECURRENT_HIDDEN], x.pace, &hidden_state);
    if (node->output_count > 1) inputs[cell] = carried(streamer, inputs[cell], x.pace, &cell_state);
    const Node *piece = rebuild_node(graph, node, inputs);
    x.piece = piece->outputs[0];
    if (!x.bounded) x.bounded = node;
    set_next_state(graph, hidden_state,
                   remove_axis(graph, narrow(graph, x.piece, 0, x.pace.frames - 1, 1), 0));
    if (node->output_count > 1) {
        set_next_state(graph, cell_state, piece->outputs[1]);
        streamer->signals[node->outputs[1]->id] = final_cell(streamer, x, piece->outputs[1]);
    }
    return x;
}
