/* Only the streaming transform builds these, so a wrong one is a bug and not a bad file. */
#include "ops/history.h"

#include "base/arithmetic.h"
#include "lower/lowering.h"
#include "ops/checks.h"

#include <assert.h>
#include <string.h>

/* Updates a state where it lies, if nothing else needs the old one. */
static View updated_in_place(Lowering *lowering, Value *old, const Value *next) {
    View before = input_view(lowering, old);
    before.buffer->is_history = true;
    reuse_operand(lowering, next, before);
    View after = result_rows(lowering, next, DENSE);
    copy_view(lowering, before, after);
    return after;
}

/* tick */

static void infer_tick(Context *cx, Node *node) {
    (void)cx;
    node->outputs[0]->type = node->inputs[0]->type;
}

static void evaluate_tick(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    const Tick *tick = node->attributes;
    int64_t lack = get_integer(inputs, CLOCK_LACK);
    set_integer(outputs, CLOCK_CALLS, min_of(get_integer(inputs, CLOCK_CALLS) + 1, tick->most_calls));
    set_integer(outputs, CLOCK_LACK, lack && lack <= tick->most_calls * tick->hop ? lack + tick->hop : lack);
    for (int64_t i = 0; i < tensor_count(outputs) - CLOCK_RINGS; i++)
        set_integer(outputs, CLOCK_RINGS + i,
                    (get_integer(inputs, CLOCK_RINGS + i) + get_integer(&inputs[1], 2 * i)) %
                        get_integer(&inputs[1], 2 * i + 1));
}

static void lower_tick(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"tick", "stream_clock.h", NULL, false};
    const Tick *tick = node->attributes;
    View steps = input_rows(lowering, node->inputs[1], DENSE);
    lowering->program->clock = input_view(lowering, node->inputs[0]).buffer;
    Step *step = CALL(lowering, &kernel, NO_ROWS, steps,
                      updated_in_place(lowering, node->inputs[0], node->outputs[0]));
    step->role = ROLE_MOVE;
    set_field(lowering, step, "hop", tick->hop);
    set_field(lowering, step, "most_calls", tick->most_calls);
    set_field(lowering, step, "rings", count_of(node->outputs[0]) - CLOCK_RINGS);
}

const Operator op_tick = {
    .name = "tick",
    ATTRIBUTES(Tick, ATTRIBUTE(Tick, hop, INT), ATTRIBUTE(Tick, most_calls, INT)),
    .required_inputs = 1,
    .max_inputs = 2,
    .infer = infer_tick,
    .evaluate = evaluate_tick,
    .lower = lower_tick,
};

/* history */

static int64_t first_row(Timeline time, const Tensor *clock) {
    return time.delay - get_integer(clock, CLOCK_CALLS) * time.rate;
}

static int64_t end_row(Timeline time, const Tensor *clock) {
    int64_t lack = get_integer(clock, CLOCK_LACK);
    return lack ? time.end - (lack - 1 + time.offset) / time.divisor * time.unit : INT32_MAX;
}

static int64_t row_bytes(Type type) { return type.shape.dims[2] * dtype_size(type.dtype); }

static char *row_of(const Tensor *tensor, int64_t outer, int64_t row) {
    return (char *)tensor->data + (outer * tensor->type.shape.dims[1] + row) * row_bytes(tensor->type);
}

static void infer_history(Context *cx, Node *node) {
    (void)cx;
    const History *history = node->attributes;
    Type x = node->inputs[HISTORY_X]->type;
    assert(history->first >= -size_of(node->inputs[HISTORY_RING], 1) &&
           x.shape.dims[1] == history->time.rate);
    assert(history->first + (history->groups - 1) * history->pitch + history->length <= history->time.rate);
    node->outputs[0]->type = with_shape(x, shape_with(x.shape, 1, history->groups * history->length));
    node->outputs[1]->type = node->inputs[HISTORY_RING]->type;
}

static void evaluate_row(const History *history, const Tensor *inputs, int64_t outer, int64_t row, char *to) {
    const Tensor *x = &inputs[HISTORY_X], *clock = &inputs[HISTORY_CLOCK], *ring = &inputs[HISTORY_RING];
    int64_t begin = first_row(history->time, clock), end = end_row(history->time, clock);
    int64_t size = ring->type.shape.dims[1], element = dtype_size(x->type.dtype);
    if (history->edge != EDGE_ANY && (row < begin || row >= end)) {
        for (int64_t i = 0; history->edge == EDGE_FILL && i < row_bytes(x->type); i += element)
            memcpy(to + i, inputs[HISTORY_FILL].data, (size_t)element);
        if (history->edge == EDGE_FILL) return;
        int64_t edge = row < begin ? begin : max_of(end - 1, begin);
        row = clamp_to(history->edge == EDGE_MIRROR ? 2 * edge - row : edge, -size, history->time.rate - 1);
    }
    int64_t oldest = get_integer(clock, CLOCK_RINGS + history->ring);
    memcpy(to, row < 0 ? row_of(ring, outer, (oldest + size + row) % size) : row_of(x, outer, row),
           (size_t)row_bytes(x->type));
}

static void evaluate_history(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    const History *history = node->attributes;
    int64_t size = outputs[1].type.shape.dims[1], kept = min_of(history->time.rate, size);
    int64_t oldest = get_integer(&inputs[HISTORY_CLOCK], CLOCK_RINGS + history->ring);
    memcpy(outputs[1].data, inputs[HISTORY_RING].data, type_bytes(outputs[1].type));
    for (int64_t outer = 0; outer < outputs->type.shape.dims[0]; outer++) {
        for (int64_t i = 0; i < outputs->type.shape.dims[1]; i++)
            evaluate_row(history, inputs, outer,
                         history->first + i / history->length * history->pitch + i % history->length,
                         row_of(outputs, outer, i));
        for (int64_t i = 0; i < kept; i++)
            memcpy(row_of(&outputs[1], outer, (oldest + i) % size),
                   row_of(&inputs[HISTORY_X], outer, history->time.rate - kept + i),
                   (size_t)row_bytes(outputs->type));
    }
}

static void describe_rows(Lowering *lowering, Step *step, Timeline time, Type type) {
    step->role = ROLE_MOVE;
    set_struct_field(lowering, step, "time", "rate delay end offset divisor unit",
                     SHAPE(time.rate, time.delay, time.end, time.offset, time.divisor, time.unit));
    set_field(lowering, step, "outer", type.shape.dims[0]);
    set_field(lowering, step, "row_bytes", row_bytes(type));
}

static void lower_history(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"history", "history.h", NULL, false};
    const History *history = node->attributes;
    Value *const *inputs = node->inputs;
    View x = input_rows(lowering, inputs[HISTORY_X], DENSE),
         clock = input_view(lowering, inputs[HISTORY_CLOCK]);
    View fill = input_view(lowering, inputs[HISTORY_FILL]),
         output = result_rows(lowering, node->outputs[0], DENSE);
    Step *step = CALL(lowering, &kernel, NO_ROWS, x, clock, fill, output,
                      updated_in_place(lowering, inputs[HISTORY_RING], node->outputs[1]));
    describe_rows(lowering, step, history->time, x.type);
    set_field(lowering, step, "element_bytes", dtype_size(x.type.dtype));
    set_field(lowering, step, "ring", history->ring);
    set_field(lowering, step, "ring_rows", size_of(inputs[HISTORY_RING], 1));
    set_field(lowering, step, "first", history->first);
    set_field(lowering, step, "groups", history->groups);
    set_field(lowering, step, "length", history->length);
    set_field(lowering, step, "pitch", history->pitch);
    set_field(lowering, step, "edge", history->edge);
}

#define TIMELINE_ATTRIBUTES(Struct)                                                                          \
    ATTRIBUTE(Struct, time.rate, INT), ATTRIBUTE(Struct, time.delay, INT), ATTRIBUTE(Struct, time.end, INT), \
        ATTRIBUTE(Struct, time.offset, INT), ATTRIBUTE(Struct, time.divisor, INT),                           \
        ATTRIBUTE(Struct, time.unit, INT)

const Operator op_history = {
    .name = "history",
    ATTRIBUTES(History, TIMELINE_ATTRIBUTES(History), ATTRIBUTE(History, ring, INT),
               ATTRIBUTE(History, first, INT), ATTRIBUTE(History, groups, INT),
               ATTRIBUTE(History, length, INT), ATTRIBUTE(History, pitch, INT),
               ATTRIBUTE(History, edge, INT)),
    .required_inputs = HISTORY_FILL,
    .max_inputs = HISTORY_INPUT_COUNT,
    .extra_outputs = 1,
    .infer = infer_history,
    .evaluate = evaluate_history,
    .lower = lower_history,
    .half_use = HALF_MOVES,
};

/* schedule */

static void infer_schedule(Context *cx, Node *node) {
    (void)cx;
    Type table = node->inputs[0]->type;
    node->outputs[0]->type =
        with_shape(table, shape_with(table.shape, 1, ((const Schedule *)node->attributes)->time.rate));
}

static void evaluate_schedule(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    const Schedule *schedule = node->attributes;
    int64_t begin = first_row(schedule->time, &inputs[1]), end = end_row(schedule->time, &inputs[1]);
    for (int64_t outer = 0; outer < outputs->type.shape.dims[0]; outer++) {
        for (int64_t row = 0; row < schedule->time.rate; row++) {
            int64_t entry = row - begin < schedule->head  ? max_of(row - begin, 0)
                            : end - row <= schedule->tail ? inputs->type.shape.dims[1] - max_of(end - row, 1)
                                                          : schedule->head + row;
            memcpy(row_of(outputs, outer, row), row_of(inputs, outer, entry),
                   (size_t)row_bytes(outputs->type));
        }
    }
}

static void lower_schedule(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"schedule", "history.h", NULL, false};
    const Schedule *schedule = node->attributes;
    View table = input_rows(lowering, node->inputs[0], DENSE), clock = input_view(lowering, node->inputs[1]);
    Step *step =
        CALL(lowering, &kernel, NO_ROWS, table, clock, result_rows(lowering, node->outputs[0], DENSE));
    describe_rows(lowering, step, schedule->time, table.type);
    set_field(lowering, step, "head", schedule->head);
    set_field(lowering, step, "tail", schedule->tail);
}

const Operator op_schedule = {
    .name = "schedule",
    ATTRIBUTES(Schedule, TIMELINE_ATTRIBUTES(Schedule), ATTRIBUTE(Schedule, head, INT),
               ATTRIBUTE(Schedule, tail, INT)),
    .required_inputs = 2,
    .max_inputs = 2,
    .infer = infer_schedule,
    .evaluate = evaluate_schedule,
    .lower = lower_schedule,
    .half_use = HALF_MOVES,
};
