/* Constants along the time axis. They stream if they repeat from call to call, though perhaps not near the
 * signal's ends, as an inverse STFT's gain does not. */
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/views.h"
#include "stream/signal.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Tensor rows;                /* [outer, time, inner] */
    int64_t period, head, tail; /* a period of 0 if it has none */
} Pattern;

static size_t row_bytes(const Tensor *rows) {
    return (size_t)(rows->type.shape.dims[2] * dtype_size(rows->type.dtype));
}

static char *row_at(const Tensor *rows, int64_t outer, int64_t time) {
    return (char *)rows->data + (size_t)(outer * rows->type.shape.dims[1] + time) * row_bytes(rows);
}

static bool are_equal(const Tensor *rows, int64_t a, int64_t b) {
    for (int64_t outer = 0; outer < rows->type.shape.dims[0]; outer++)
        if (memcmp(row_at(rows, outer, a), row_at(rows, outer, b), row_bytes(rows)) != 0) return false;
    return true;
}

/* The shortest period that holds round the middle, twice and for half the length at least. */
static Pattern find_pattern(Context *cx, Value *value, int axis, Signal x) {
    AxisSplit split = split_at(shape_of(value), axis);
    int64_t length = split.size / x.runs;
    Pattern pattern = {.rows = constant_tensor(cx, value)};
    pattern.rows.type.shape = SHAPE(split.outer * x.runs, length, split.inner);
    for (int64_t period = 1; period <= min_of(x.pace.frames, length / 2); period++) {
        if (x.pace.frames % period) continue;
        int64_t begin = (length - period) / 2, end = begin + period;
        while (begin > 0 && are_equal(&pattern.rows, begin - 1, begin - 1 + period)) begin--;
        while (end < length && are_equal(&pattern.rows, end, end - period)) end++;
        if (end - begin >= max_of(2 * period, divide_up(length, 2)))
            return (Pattern){pattern.rows, period, begin, length - end};
    }
    return pattern;
}

/* The value before it was repeated along the axis; NULL if it was not. */
static Value *unrepeated(const Value *value, int axis) {
    const Node *spread = made_by(value, &op_broadcast);
    return spread && size_of(spread->inputs[0], axis) == 1 ? spread->inputs[0] : NULL;
}

Shape along_time(Signal x, int64_t frames) {
    Shape shape = shape_of(x.piece);
    for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] = axis == x.pace.axis ? frames : 1;
    return shape;
}

int64_t delay_for_constant(Streamer *streamer, Value *value, int axis, Signal x) {
    if (unrepeated(value, axis)) return 0;
    if (!value->is_constant) return -1;
    Pattern pattern = find_pattern(streamer->cx, value, axis, x);
    if (pattern.period == 0) return -1;
    /* No frame of the tail may pass before the end is known. */
    x.pace.length = padded_length(x), x.pace.delay = 0;
    return pattern.tail ? max_of(x.pace.frames + pattern.tail - last_end(streamer, x.pace), 0) : 0;
}

Value *constant_piece(Streamer *streamer, Value *value, int axis, Signal x) {
    Shape shape = shape_with(shape_of(value), axis, x.runs * x.pace.frames);
    const Value *source = unrepeated(value, axis);
    if (source) return broadcast(streamer->graph, signal_of(streamer, source).piece, shape);

    Pattern pattern = find_pattern(streamer->cx, value, axis, x);
    assert(pattern.period > 0);
    Type type = pattern.rows.type;
    int64_t head = pattern.head, period = pattern.period, count = head + x.pace.frames + pattern.tail;
    Tensor table = new_tensor(streamer->cx, with_shape(type, shape_with(type.shape, 1, count)));
    for (int64_t entry = 0; entry < count; entry++) {
        int64_t phase = entry - 2 * head - x.pace.delay;
        int64_t time = entry < head                   ? entry
                       : entry < head + x.pace.frames ? head + phase - divide_down(phase, period) * period
                                                      : type.shape.dims[1] - count + entry;
        for (int64_t outer = 0; outer < type.shape.dims[0]; outer++)
            memcpy(row_at(&table, outer, entry), row_at(&pattern.rows, outer, time), row_bytes(&table));
    }
    Value *rows = constant(streamer->graph, table);
    if (count > x.pace.frames) {
        demand_length(streamer, x.pace, head + pattern.tail);
        Schedule schedule = {timeline_of(streamer, x.pace, head), head, pattern.tail};
        rows = APPLY(streamer->graph, &op_schedule, &schedule, rows, streamer->clock);
    }
    return reshape(streamer->graph, rows, shape);
}
