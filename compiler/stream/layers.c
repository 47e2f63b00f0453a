/* Layers with a window over time. */
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/fourier.h"
#include "ops/linear.h"
#include "ops/pool.h"
#include "ops/spectrum.h"
#include "ops/views.h"
#include "stream/signal.h"

#include <math.h>

/* Leaves the window without padding along time, and with the dilation that suits the piece. */
static Signal under_window(Streamer *streamer, Signal x, Window *window, int64_t size, double fill) {
    int along = x.pace.axis - 1;
    Taps taps = {size, window->stride.dims[along], window->dilation.dims[along], false};
    Margins margins = {EDGE_FILL, element_like(streamer, x.piece->type, fill), window->before.dims[along],
                       window->after.dims[along]};
    x = under_windows(streamer, with_margins(streamer, x, margins), &taps);
    window->before.dims[along] = window->after.dims[along] = 0;
    window->dilation.dims[along] = taps.dilation;
    return x;
}

/* One window over all of the exported signal slides, whatever its stride. */
static bool has_one_window(const Streamer *streamer, Signal x) {
    return size_of(streamer->node->outputs[0], x.pace.axis) == 1;
}

/* If the piece is one whole patch, a dense layer reads it as it lies. */
static Value *convolved(Graph *graph, Value **inputs, Linear linear) {
    Value *x = inputs[LINEAR_X], *weights = inputs[LINEAR_WEIGHTS];
    bool is_patch =
        linear.groups == 1 && same_shape(shape_remove(shape_of(x), 0), shape_remove(shape_of(weights), 0));
    Shape result = shape_with(shape_of(x), rank_of(x) - 1, size_of(weights, 0));
    for (int i = 0; i < linear.window.before.rank; i++) {
        is_patch &= linear.window.before.dims[i] == 0 && linear.window.after.dims[i] == 0;
        result.dims[i + 1] = 1;
    }
    if (!is_patch) return add_node(graph, &op_conv, inputs, LINEAR_INPUT_COUNT, &linear)->outputs[0];
    int64_t depth = count_of(x) / size_of(x, 0);
    inputs[LINEAR_X] = reshape(graph, x, shape_with(result, result.rank - 1, depth));
    inputs[LINEAR_WEIGHTS] = reshape(graph, weights, SHAPE(size_of(weights, 0), depth));
    linear.window = (Window){0};
    return add_node(graph, &op_dense, inputs, LINEAR_INPUT_COUNT, &linear)->outputs[0];
}

Signal stream_conv(Streamer *streamer) {
    const Node *node = streamer->node;
    Signal x = input_signal(streamer, LINEAR_X);
    int axis = x.pace.axis;
    if (axis <= 0)
        return frame_by_frame(streamer, (int[LINEAR_INPUT_COUNT]){axis, NO_AXIS, NO_AXIS, axis, NO_AXIS}, 0);
    if (axis == rank_of(x.piece) - 1 || has_one_window(streamer, x)) return over_all_time(streamer);
    if (x.runs > 1) return refusal(streamer, TIME_AS_CHANNELS);
    Linear linear = *(const Linear *)node->attributes;
    Value *inputs[LINEAR_INPUT_COUNT];
    for (int i = LINEAR_WEIGHTS; i < LINEAR_INPUT_COUNT; i++) {
        inputs[i] = signal_of(streamer, node->inputs[i]).piece;
        if (inputs[i] && (i == LINEAR_RESIDUAL || is_signal(signal_of(streamer, node->inputs[i]).pace)))
            return refusal(streamer, "an input other than its first runs in time");
    }
    if (!demand_groups(streamer, x, linear.window.stride.dims[axis - 1])) return x;
    x = under_window(streamer, x, &linear.window, size_of(node->inputs[LINEAR_WEIGHTS], axis), 0);
    inputs[LINEAR_X] = x.piece;
    x.piece = convolved(streamer->graph, inputs, linear);
    return x;
}

/* How many taps of the current pool's nth window lie before the signal, and after it. */
typedef struct {
    int64_t before, after;
} Overhang;

static Overhang overhang_of(const Node *node, int axis, int64_t index) {
    const Pool *pool = node->attributes;
    int64_t dilation = pool->window.dilation.dims[axis - 1];
    int64_t first = index * pool->window.stride.dims[axis - 1] - pool->window.before.dims[axis - 1];
    int64_t last = first + (pool->size.dims[axis - 1] - 1) * dilation;
    return (Overhang){divide_up(max_of(-first, 0), dilation),
                      divide_up(max_of(last + 1 - size_of(node->inputs[0], axis), 0), dilation)};
}

static const char *const MOSTLY_PADDING =
    "most of its windows reach into the padding; export a longer signal";

/* Averages leave the padding out. In floats, that is a gain on the average with zeros. */
static Signal float_average(Streamer *streamer, Signal x, Pool pool) {
    int64_t size = pool.size.dims[x.pace.axis - 1];
    x.piece = APPLY(streamer->graph, &op_average_pool, &pool, x.piece);
    Tensor gains = new_tensor(streamer->cx, plain_type(dtype_of(x.piece), along_time(x, x.pace.length)));
    for (int64_t i = 0; i < x.pace.length; i++) {
        Overhang outside = overhang_of(streamer->node, x.pace.axis, i);
        set_real(&gains, i, (double)size / (double)max_of(size - outside.before - outside.after, 1));
    }
    Value *table = constant(streamer->graph, gains);
    int64_t delay = delay_for_constant(streamer, table, x.pace.axis, x);
    if (delay < 0) return refusal(streamer, MOSTLY_PADDING);
    x = delayed(streamer, x, delay);
    x.piece = multiply(streamer->graph, x.piece, constant_piece(streamer, table, x.pace.axis, x));
    return x;
}

/* Integers would round twice that way, so each window at the signal's ends gets a shorter pool of its own. */
static Signal integer_average(Streamer *streamer, Signal x, Pool pool) {
    Graph *graph = streamer->graph;
    int axis = x.pace.axis;
    Signal result = x;
    result.piece = APPLY(graph, &op_average_pool, &pool, x.piece);
    for (int64_t i = 0; i < x.pace.length; i++) {
        Overhang outside = overhang_of(streamer->node, axis, i);
        int64_t skipped = outside.before + outside.after, dilation = pool.window.dilation.dims[axis - 1];
        if (skipped == 0) continue;
        Tensor flags = new_tensor(streamer->cx, plain_type(BOOL, along_time(x, x.pace.length)));
        set_integer(&flags, i, 1);
        Value *is_this = constant(graph, flags);
        int64_t delay = delay_for_constant(streamer, is_this, axis, x);
        Pool shorter = pool;
        if (delay < 0 || (shorter.size.dims[axis - 1] -= skipped) < 1)
            return refusal(streamer, MOSTLY_PADDING);
        Signal edge = x;
        edge.piece = APPLY(graph, &op_average_pool, &shorter,
                           narrow(graph, x.piece, axis, outside.before * dilation,
                                  size_of(x.piece, axis) - skipped * dilation));
        result = delayed(streamer, result, delay);
        edge = delayed(streamer, edge, result.pace.delay);
        result.piece =
            chosen(graph, constant_piece(streamer, is_this, axis, result), edge.piece, result.piece);
    }
    return result;
}

Signal stream_pool(Streamer *streamer) {
    const Node *node = streamer->node;
    Signal x = input_signal(streamer, 0);
    int axis = x.pace.axis;
    if (axis == 0 || axis == rank_of(x.piece) - 1) return frame_by_frame(streamer, NULL, axis);
    if (has_one_window(streamer, x)) return over_all_time(streamer);
    if (x.runs > 1) return refusal(streamer, TIME_AS_CHANNELS);
    Pool pool = *(const Pool *)node->attributes;
    bool pads_end = pool.window.after.dims[axis - 1] > 0;
    bool skips_padding = node->op == &op_average_pool &&
                         pool.window.before.dims[axis - 1] + pool.window.after.dims[axis - 1] > 0;
    if (!demand_groups(streamer, x, pool.window.stride.dims[axis - 1])) return x;
    x = under_window(streamer, x, &pool.window, pool.size.dims[axis - 1], skips_padding ? 0 : -INFINITY);
    if (pads_end && node->op == &op_average_pool && pool.window.stride.dims[axis - 1] > 1)
        x.exported_end = node;
    if (skips_padding)
        return (is_quantized(x.piece->type) ? integer_average : float_average)(streamer, x, pool);
    x.piece = APPLY(streamer->graph, node->op, &pool, x.piece);
    return x;
}

/* What a node multiplies its first input by, or NULL. */
static Value *window_of(const Node *node) {
    if (node->op == &op_rfft || node->op == &op_integer_rfft) return node->inputs[RFFT_WINDOW];
    if (node->op == &op_integer_spectrogram) return node->inputs[SPECTROGRAM_WINDOW];
    return node->op == &op_mul ? node->inputs[1] : NULL;
}

/* As a Hann window does. A centred STFT then need not wait a hop for the one sample that its first mirror
 * lacks. */
static bool silences_first_sample(const Streamer *streamer, const Value *pieces) {
    for (int i = 0; pieces->uses == 1 && i < streamer->whole->nodes.count; i++) {
        const Node *user = streamer->whole->nodes.items[i];
        if (user->inputs[0] != pieces) continue;
        Value *window = window_of(user);
        if (!window || !window->is_constant || count_of(window) != size_of(window, -1)) return false;
        Tensor numbers = constant_tensor(streamer->cx, window);
        return get_real(&numbers, 0) == 0;
    }
    return false;
}

Signal stream_frames(Streamer *streamer) {
    const Node *node = streamer->node;
    const Frames *windows = node->attributes;
    Signal x = input_signal(streamer, 0);
    if (windows->axis != x.pace.axis) return frame_by_frame(streamer, NULL, x.pace.axis);
    if (has_one_window(streamer, x)) return over_all_time(streamer);
    if (x.runs > 1) return refusal(streamer, TIME_AS_CHANNELS);
    if (!demand_groups(streamer, x, windows->step)) return x;
    x = under_windows(
        streamer, x,
        &(Taps){windows->size, windows->step, 1, silences_first_sample(streamer, node->outputs[0])});
    x.piece = frames(streamer->graph, x.piece, *windows);
    return x;
}
