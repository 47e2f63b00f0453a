/* A transposed convolution as an ordinary one. With stride s, every s-th output uses the same taps, so one
 * convolution computes all s phases as extra channels, and a transposition interleaves them. */
#include "base/arithmetic.h"
#include "ops/concat.h"
#include "ops/linear.h"
#include "ops/views.h"

#include <math.h>

/* Spreads the taps along an axis `dilation` apart, and adds zeros up to a multiple of the stride. */
static Value *spread_taps(Graph *graph, Value *weights, int axis, int64_t dilation, int64_t stride) {
    int64_t size = size_of(weights, axis), reach = (size - 1) * dilation + 1;
    Value *spread =
        pad_axis(graph, insert_axis(graph, weights, axis + 1), axis + 1, 0, dilation - 1, PAD_ZEROS);
    spread = reshape(graph, spread, shape_with(shape_of(weights), axis, size * dilation));
    return pad_axis(graph, spread, axis, 0, round_up(reach, stride) - size * dilation, PAD_ZEROS);
}

/* Without a stride there is one phase, whose taps need no zeros between them. */
static int64_t inner_dilation(const Window *window, int axis) {
    return window->stride.dims[axis] == 1 ? window->dilation.dims[axis] : 1;
}

/* [in, height, width, out / groups] to [groups * phases * out / groups, taps y, taps x, in / groups] */
static Value *phase_weights(Graph *graph, Value *weights, const Window *window, int64_t groups) {
    const int64_t *stride = window->stride.dims;
    for (int axis = 0; axis < 2; axis++)
        weights = spread_taps(graph, weights, axis + 1,
                              window->dilation.dims[axis] / inner_dilation(window, axis), stride[axis]);
    int64_t inputs = size_of(weights, 0) / groups, outputs = size_of(weights, 3);
    int64_t taps_y = size_of(weights, 1) / stride[0], taps_x = size_of(weights, 2) / stride[1];
    weights = reshape(graph, weights, SHAPE(groups, inputs, taps_y, stride[0], taps_x, stride[1], outputs));
    weights = transpose(graph, flip(graph, flip(graph, weights, 2), 4), SHAPE(0, 3, 5, 6, 2, 4, 1));
    return reshape(graph, weights, SHAPE(groups * stride[0] * stride[1] * outputs, taps_y, taps_x, inputs));
}

/* A number per output channel, repeated for each phase. */
static Value *for_each_phase(Graph *graph, Value *list, int64_t groups, int64_t phases) {
    if (!list) return NULL;
    int64_t outputs = count_of(list) / groups;
    list = broadcast(graph, reshape(graph, list, SHAPE(groups, 1, outputs)), SHAPE(groups, phases, outputs));
    return reshape(graph, list, SHAPE(count_of(list)));
}

static Value *transposed_conv_2d(Graph *graph, Value *x, Value *weights, Value *const *inputs,
                                 Linear linear) {
    Window window = linear.window;
    int64_t groups = linear.groups;
    const int64_t *stride = window.stride.dims;
    int64_t outputs = size_of(weights, 3), first[2], length[2];
    Value *filters = phase_weights(graph, weights, &window, groups);
    Window inner = plain_window(2);
    for (int axis = 0; axis < 2; axis++) {
        inner.dilation.dims[axis] = inner_dilation(&window, axis);
        int64_t input = size_of(x, axis + 1), before = window.before.dims[axis];
        int64_t span = (size_of(filters, axis + 1) - 1) * inner.dilation.dims[axis];
        int64_t reach = (size_of(weights, axis + 1) - 1) * window.dilation.dims[axis] + 1;
        int64_t end = (input - 1) * stride[axis] + reach - window.after.dims[axis];
        int64_t skipped = min_of(before / stride[axis], span); /* whole positions that would be cut anyway */
        inner.before.dims[axis] = span - skipped;
        inner.after.dims[axis] = max_of(divide_up(end, stride[axis]) - input, 0);
        first[axis] = before - skipped * stride[axis];
        length[axis] = end - before;
    }
    Value *bias = for_each_phase(graph, inputs[LINEAR_BIAS], groups, stride[0] * stride[1]);
    Value *scales = for_each_phase(graph, inputs[LINEAR_SCALES], groups, stride[0] * stride[1]);
    linear.window = inner;
    Value *y =
        with_safe_sums(graph, APPLY(graph, &op_conv, &linear, x, filters, bias, NULL, scales)->producer);
    int64_t batch = size_of(y, 0), height = size_of(y, 1), width = size_of(y, 2);
    y = reshape(graph, y, SHAPE(batch, height, width, groups, stride[0], stride[1], outputs));
    y = transpose(graph, y, SHAPE(0, 1, 4, 2, 5, 3, 6));
    y = reshape(graph, y, SHAPE(batch, height * stride[0], width * stride[1], groups * outputs));
    return narrow(graph, narrow(graph, y, 1, first[0], length[0]), 2, first[1], length[1]);
}

static bool all_within(Shape list, int rank, int64_t low) {
    enum { LIMIT = 1 << 14 };
    for (int axis = 0; axis < list.rank; axis++)
        if (list.dims[axis] < low || list.dims[axis] > LIMIT) return false;
    return list.rank == rank;
}

Value *transposed_layer(Graph *graph, Value *const inputs[LINEAR_INPUT_COUNT], Linear linear) {
    Context *cx = graph->cx;
    Value *x = inputs[LINEAR_X], *weights = inputs[LINEAR_WEIGHTS];
    Window window = linear.window;
    int64_t groups = linear.groups;
    int rank = rank_of(x) - 2;
    if (rank < 1 || rank > 2)
        fail(cx, "transposed convolutions over %d axes are not supported, only over 1 or 2", rank);
    if (rank_of(weights) != rank_of(x) || count_of(weights) == 0 || size_of(weights, 0) != size_of(x, -1) ||
        groups < 1 || size_of(x, -1) % groups != 0)
        fail(cx, "a transposed convolution's weights %s do not fit its input %s",
             shape_text(cx, shape_of(weights)), shape_text(cx, shape_of(x)));
    if (!all_within(window.stride, rank, 1) || !all_within(window.dilation, rank, 1) ||
        !all_within(window.before, rank, 0) || !all_within(window.after, rank, -MAX_ELEMENTS))
        fail(cx, "a transposed convolution's stride, dilation or padding is out of range");
    if (rank == 2) return transposed_conv_2d(graph, x, weights, inputs, linear);

    linear.window = (Window){shape_append(cx, window.stride, 1), shape_append(cx, window.dilation, 1),
                             shape_append(cx, window.before, 0), shape_append(cx, window.after, 0)};
    x = insert_axis(graph, x, 2);
    weights = insert_axis(graph, weights, 2);
    return remove_axis(graph, transposed_conv_2d(graph, x, weights, inputs, linear), 2);
}

Value *transposed_conv(Graph *graph, Value *x, Value *weights, Value *bias, Window window, int64_t groups) {
    return transposed_layer(graph, (Value *[LINEAR_INPUT_COUNT]){x, weights, bias},
                            (Linear){.window = window, .groups = groups, .low = -INFINITY, .high = INFINITY});
}
