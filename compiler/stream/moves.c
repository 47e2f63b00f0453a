/* Operators that only move elements: the time axis follows them, and they may crop, pad or stretch it. */
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/concat.h"
#include "ops/index.h"
#include "ops/resample.h"
#include "ops/views.h"
#include "stream/signal.h"

static const char *const TANGLED = "a reshape before it has mixed time with another axis";

/* Each frame becomes so many. */
static Signal stretched(Signal x, int64_t factor) {
    x.pace.frames *= factor, x.pace.delay *= factor, x.pace.length *= factor, x.pace.growth.unit *= factor;
    return x;
}

Signal stream_reshape(Streamer *streamer) {
    Signal x = input_signal(streamer, 0);
    Shape shape = shape_of(streamer->node->outputs[0]);
    int64_t outer = shape_product(shape_of(x.piece), 0, x.pace.axis) * x.runs, length = padded_length(x);
    int axis = 0;
    while (shape_product(shape, 0, axis + 1) <= outer) axis++;
    int64_t before = shape_product(shape, 0, axis), through = before * shape.dims[axis],
            new_length = through / outer;
    if (outer % before || through % outer || (new_length % length && length % new_length))
        return refusal(streamer, "it cuts across the frames of the time axis");
    if (new_length > length) {
        x = stretched(settled(streamer, x), new_length / length);
    } else if (new_length < length) {
        Taps taps = {length / new_length, length / new_length, 1, false};
        if (!demand_groups(streamer, x, taps.stride)) return x;
        x = under_windows(streamer, x, &taps);
    }
    x.pace.axis = axis;
    x.runs = outer / before;
    x.piece = reshape(streamer->graph, x.piece, shape_with(shape, axis, x.runs * x.pace.frames));
    return x;
}

Signal stream_transpose(Streamer *streamer) {
    Signal x = input_signal(streamer, 0);
    Shape order = ((const Transpose *)streamer->node->attributes)->order;
    x.piece = transpose(streamer->graph, x.piece, order);
    x.pace.axis = (int)inverse_order(order).dims[x.pace.axis];
    return x;
}

Signal stream_broadcast(Streamer *streamer) {
    Signal x = input_signal(streamer, 0);
    x.piece = broadcast(
        streamer->graph, x.piece,
        shape_with(shape_of(streamer->node->outputs[0]), x.pace.axis, size_of(x.piece, x.pace.axis)));
    return x;
}

/* Margins and heads read a few single frames at most. */
static bool is_unrolled(const Value *signal, int axis) {
    enum { FEW = 6 };
    return signal->uses > FEW && signal->uses >= size_of(signal, axis) / 2;
}

Signal stream_slice(Streamer *streamer) {
    Signal x = input_signal(streamer, 0);
    Slice range = *(const Slice *)streamer->node->attributes;
    if (range.axis != x.pace.axis) return frame_by_frame(streamer, NULL, x.pace.axis);
    if (x.runs > 1) return refusal(streamer, TANGLED);
    if (range.count == 1 && is_unrolled(streamer->node->inputs[0], range.axis))
        return refusal(streamer, "the model takes its frames one by one, in an unrolled loop; export one "
                                 "step of that, and keep its state with --state");
    if (range.count == 1) return sliding(streamer, x, range.start, 1);
    if (range.step < 0) return refusal(streamer, "it reverses time");
    int64_t spanned = (range.count - 1) * range.step + 1, rest = padded_length(x) - range.start;
    if (!demand_groups(streamer, x, range.step)) return x;
    x = settled(streamer, x);
    x.pace.delay += range.start;
    x.pace.length = min_of(rest, spanned + range.step - 1);
    Taps taps = {1, range.step, 1, false};
    x = under_windows(streamer, x, &taps);
    x.piece = slice(streamer->graph, x.piece, (Slice){range.axis, 0, x.pace.frames, range.step});
    return x;
}

Signal stream_pad(Streamer *streamer) {
    Signal x = input_signal(streamer, 0);
    Pad padding = *(const Pad *)streamer->node->attributes;
    int axis = x.pace.axis;
    Margins margins = {EDGE_FILL, element_like(streamer, x.piece->type, padding.value),
                       padding.before.dims[axis], padding.after.dims[axis]};
    if (x.runs > 1 && margins.before + margins.after) return refusal(streamer, TANGLED);
    padding.before.dims[axis] = padding.after.dims[axis] = 0;
    if (count_of(streamer->node->outputs[0]) / size_of(streamer->node->outputs[0], axis) !=
        count_of(x.piece) / size_of(x.piece, axis)) {
        x = settled(streamer, x);
        x.piece = pad(streamer->graph, x.piece, padding);
    }
    return with_margins(streamer, x, margins);
}

/* Nearest upsampling: by how much; 0 for any other indices. */
static int64_t repeats_of(Context *cx, Value *indices, int64_t length) {
    int64_t factor = indices->is_constant && count_of(indices) % length == 0 ? count_of(indices) / length : 0;
    Tensor numbers = factor ? constant_tensor(cx, indices) : (Tensor){0};
    for (int64_t i = 0; factor && i < count_of(indices); i++)
        if (get_integer(&numbers, i) != i / factor) return 0;
    return factor;
}

Signal stream_take(Streamer *streamer) {
    const Node *node = streamer->node;
    Signal x = input_signal(streamer, 0);
    int axis = (int)((const Gather *)node->attributes)->axis;
    if (!is_signal(x.pace)) return frame_by_frame(streamer, (int[]){NO_AXIS, 0}, axis); /* an embedding */
    if (axis != x.pace.axis) return frame_by_frame(streamer, NULL, x.pace.axis);
    int64_t factor = x.runs == 1 ? repeats_of(streamer->cx, node->inputs[1], padded_length(x)) : 0;
    if (factor == 0 && count_of(node->inputs[1]) == 1) return over_all_time(streamer);
    if (factor == 0) return refusal(streamer, "it picks frames by their positions in time");
    x = settled(streamer, x);
    Value *column = insert_axis(streamer->graph, x.piece, axis + 1);
    Value *repeated = broadcast(streamer->graph, column, shape_with(shape_of(column), axis + 1, factor));
    x.piece = reshape(streamer->graph, repeated, shape_with(shape_of(x.piece), axis, x.pace.frames * factor));
    return stretched(x, factor);
}

Signal stream_resample(Streamer *streamer) {
    int axis = input_signal(streamer, 0).pace.axis;
    if (((const Resample *)streamer->node->attributes)->axis != axis)
        return frame_by_frame(streamer, NULL, axis);
    return refusal(
        streamer,
        "it interpolates over the whole length; use nearest upsampling or a transposed convolution");
}
