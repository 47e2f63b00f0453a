/* Operators that treat each frame alike, and those that sum up all of them. */
#include "ops/attention.h"
#include "ops/linear.h"
#include "ops/quantized.h"
#include "stream/signal.h"

static const char *const ALL_AT_ONCE = "it needs all of the time axis at once";

static Signal first_signal(const Streamer *streamer) {
    Value *const *input = streamer->node->inputs;
    while (!is_signal(signal_of(streamer, *input).pace)) input++;
    return signal_of(streamer, *input);
}

/* Sets the node's further results too. */
static Signal rebuilt(Streamer *streamer, Value *const *pieces, Signal like) {
    const Node *node = rebuild_node(streamer->graph, streamer->node, pieces);
    for (int i = 0; i < streamer->node->input_count && !like.bounded; i++)
        like.bounded = signal_of(streamer, streamer->node->inputs[i]).bounded;
    for (int i = node->output_count - 1; i >= 0; i--) {
        like.piece = node->outputs[i];
        streamer->signals[streamer->node->outputs[i]->id] = like;
    }
    return like;
}

static int axis_of_input(const int *axes, int input, Signal lead) {
    return axes ? axes[input] : input ? NO_AXIS : lead.pace.axis;
}

/* Branches that arrive early wait for the latest. */
Signal frame_by_frame(Streamer *streamer, const int *axes, int result_axis) {
    const Node *node = streamer->node;
    Signal lead = first_signal(streamer), result = {0};
    int64_t delay = 0;
    for (int i = 0; i < node->input_count; i++) {
        Signal x = signal_of(streamer, node->inputs[i]);
        int axis = axis_of_input(axes, i, lead);
        if (is_signal(x.pace) && (x.pace.axis != axis || x.runs != lead.runs))
            return refusal(streamer, ALL_AT_ONCE);
        if (is_signal(x.pace) && x.pace.frames != lead.pace.frames)
            return refusal(streamer, "its inputs advance at different rates");
        if (!x.piece || axis == NO_AXIS) continue;
        int64_t least = is_signal(x.pace) ? least_delay(streamer, x)
                                          : delay_for_constant(streamer, node->inputs[i], axis, lead);
        if (least < 0)
            return refusal(
                streamer,
                "one of its inputs differs at each position in time, as a positional encoding does");
        delay = max_of(delay, least);
    }
    Value **pieces = NEW_ARRAY(streamer->cx, Value *, node->input_count);
    for (int i = node->input_count - 1; i >= 0; i--) {
        Signal x = signal_of(streamer, node->inputs[i]);
        if (is_signal(x.pace)) result = x = delayed(streamer, x, delay);
        pieces[i] = x.piece;
    }
    for (int i = 0; i < node->input_count; i++)
        if (pieces[i] && axis_of_input(axes, i, lead) != NO_AXIS &&
            !is_signal(signal_of(streamer, node->inputs[i]).pace))
            pieces[i] = constant_piece(streamer, node->inputs[i], axis_of_input(axes, i, lead), result);
    result.pace.axis = result_axis;
    return rebuilt(streamer, pieces, result);
}

static Signal window_over(Streamer *streamer, const Value *value) {
    Signal x = signal_of(streamer, value);
    if (!is_signal(x.pace)) return x;
    Signal *window = &streamer->windows[value->id];
    if (!window->piece) *window = sliding(streamer, x, 0, padded_length(x));
    return *window;
}

Signal over_all_time(Streamer *streamer) {
    const Node *node = streamer->node;
    Signal latest = {.pace.axis = NO_AXIS, .runs = 1};
    for (int i = 0; i < node->input_count; i++) {
        Pace pace = window_over(streamer, node->inputs[i]).pace;
        if (is_windowed(pace) && pace.delay >= latest.pace.delay) latest.pace = pace;
    }
    Value **pieces = NEW_ARRAY(streamer->cx, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++)
        pieces[i] = delayed(streamer, window_over(streamer, node->inputs[i]), latest.pace.delay).piece;
    return rebuilt(streamer, pieces, latest);
}

/* A function of one tensor keeps the margins, so that the window after a conversion needs no delay for them.
 */
static Signal with_mapped_margins(Streamer *streamer, Signal x) {
    const Node *node = streamer->node;
    Value *table = node->input_count > 1 ? signal_of(streamer, node->inputs[1]).piece : NULL;
    if (x.margins.fill)
        x.margins.fill = rebuild_node(streamer->graph, node, (Value *[]){x.margins.fill, table})->outputs[0];
    return rebuilt(streamer, (Value *[]){x.piece, table}, x);
}

Signal stream_pointwise(Streamer *streamer) {
    const Node *node = streamer->node;
    Signal x = first_signal(streamer);
    if (node->input_count == 1 || node->op == &op_lookup) return with_mapped_margins(streamer, x);
    int axes[3];
    for (int i = 0; i < node->input_count; i++)
        axes[i] = size_of(node->inputs[i], x.pace.axis) > 1 ? x.pace.axis : NO_AXIS;
    return frame_by_frame(streamer, axes, x.pace.axis);
}

Signal stream_rows(Streamer *streamer, int own_axes) {
    int axis = first_signal(streamer).pace.axis;
    if (axis >= rank_of(streamer->node->inputs[0]) - own_axes)
        return refusal(streamer, "it works along the time axis, and so needs all of it");
    return frame_by_frame(streamer, NULL, axis);
}

Signal stream_dense(Streamer *streamer) {
    const Value *x = streamer->node->inputs[LINEAR_X];
    int axis = signal_of(streamer, x).pace.axis;
    if (axis == rank_of(x) - 1) return over_all_time(streamer);
    return frame_by_frame(streamer, (int[LINEAR_INPUT_COUNT]){axis, NO_AXIS, NO_AXIS, axis, NO_AXIS}, axis);
}

Signal stream_matmul(Streamer *streamer) {
    int axis = first_signal(streamer).pace.axis, last = rank_of(streamer->node->outputs[0]) - 1;
    return frame_by_frame(streamer, (int[]){axis == last ? NO_AXIS : axis, axis == last - 1 ? NO_AXIS : axis},
                          axis);
}

Signal stream_attention(Streamer *streamer) {
    Value *const *inputs = streamer->node->inputs;
    int axis = first_signal(streamer).pace.axis;
    if (axis != 0)
        return refusal(streamer, "it attends across time; export it with a cache of keys and values instead");
    int mask_axis = inputs[ATTENTION_MASK] && size_of(inputs[ATTENTION_MASK], 0) > 1 ? 0 : NO_AXIS;
    return frame_by_frame(streamer, (int[ATTENTION_INPUT_COUNT]){0, 0, 0, mask_axis}, 0);
}

Signal stream_reduction(Streamer *streamer) {
    int axis = first_signal(streamer).pace.axis;
    return size_of(streamer->node->outputs[0], axis) == 1 ? over_all_time(streamer)
                                                          : frame_by_frame(streamer, NULL, axis);
}
