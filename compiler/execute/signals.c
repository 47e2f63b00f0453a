#include "execute/signals.h"

#include "base/text.h"
#include "ops/history.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

int64_t given_length(const Program *program, const Sample *signal) {
    const Pace *pace = program->timing->inputs;
    const Tensor *input = signal->inputs;
    while (!is_signal(*pace)) pace++, input++;
    return input->type.shape.dims[pace->axis];
}

int64_t signal_length(const Program *program, const Sample *signal) {
    return max_of(max_of(given_length(program, signal), signal->heard), program->timing->shortest);
}

int64_t calls_for(const Timing *timing, int64_t length) {
    return divide_up(length, timing->hop) + timing->flush_calls;
}

Cue cue_for(const Timing *timing, int64_t call, int64_t length) {
    return (Cue){call == 0, call == length / timing->hop ? 1 + length % timing->hop : 0};
}

static void copy_frames(Tensor *to, int64_t at, const Tensor *from, int64_t first, int64_t count, int axis) {
    Shape shape = from->type.shape;
    int64_t frame = shape_product(shape, axis + 1, shape.rank) * dtype_size(from->type.dtype);
    for (int64_t outer = 0; count > 0 && outer < shape_product(shape, 0, axis); outer++)
        memcpy((char *)to->data + (outer * to->type.shape.dims[axis] + at) * frame,
               (const char *)from->data + (outer * shape.dims[axis] + first) * frame,
               (size_t)(count * frame));
}

/* With silence after the signal's end. */
static Tensor frames_of(Context *cx, const Tensor *signal, int axis, int64_t first, int64_t count) {
    Type type = signal->type;
    type.shape.dims[axis] = count;
    Tensor part = new_tensor(cx, type);
    for (int64_t i = 0; type.quantization.zero_point && i < tensor_count(&part); i++)
        set_integer(&part, i, type.quantization.zero_point);
    copy_frames(&part, 0, signal, first, min_of(count, signal->type.shape.dims[axis] - first), axis);
    return part;
}

Samples cut_into_calls(const Program *program, const Samples *signals) {
    Context *cx = program->cx;
    const Timing *timing = program->timing;
    Samples calls = {.sample_rate = signals->sample_rate};
    int padded = 0;
    for (const Sample *signal = signals->calls.items; signal < signals->calls.items + signals->calls.count;
         signal++) {
        int64_t length = signal_length(program, signal);
        padded += timing->shortest > given_length(program, signal);
        for (int64_t call = 0; call < calls_for(timing, length); call++) {
            Sample sample = {NEW_ARRAY(cx, Tensor, program->inputs.count), .seconds = -1,
                             .cue = cue_for(timing, call, length)};
            for (int i = 0; i < program->inputs.count; i++)
                sample.inputs[i] = is_signal(timing->inputs[i])
                                       ? frames_of(cx, &signal->inputs[i], timing->inputs[i].axis,
                                                   call * timing->hop, timing->hop)
                                       : signal->inputs[i];
            push(cx, &calls.calls, sample);
        }
    }
    if (padded)
        note(cx, "the model needs %" PRId64 " frames at least, so %d shorter signal%s silence at the end",
             timing->shortest, padded, padded == 1 ? " gets" : "s get");
    return calls;
}

static int64_t result_length(const Timing *timing, int output, int64_t length) {
    return length_with(timing->outputs[output], length - timing->length);
}

Tensor part_of_result(const Program *program, int output, const Tensor *result, int64_t call,
                      int64_t length) {
    Pace pace = program->timing->outputs[output];
    if (pace.frames == 0) return call == 0 ? copy_tensor(program->cx, *result) : (Tensor){0};
    int64_t begin = pace.delay - call * pace.frames, first = max_of(begin, 0);
    int64_t end = min_of(begin + result_length(program->timing, output, length), pace.frames);
    if (end <= first) return (Tensor){0};
    return is_signal(pace) ? frames_of(program->cx, result, pace.axis, first, end - first)
                           : copy_tensor(program->cx, *result);
}

static Tensor joined_output(const Program *program, int output, Tensor *const *results, int64_t length) {
    const Timing *timing = program->timing;
    Pace pace = timing->outputs[output];
    if (pace.frames == 0) return results[0][output];
    if (is_windowed(pace) && length == timing->length) return results[pace.delay][output];
    Type piece = program->outputs.items[output].type;
    if (is_windowed(pace)) piece.shape = shape_insert(program->cx, piece.shape, pace.axis = 0, 1);
    Type whole = piece;
    int64_t frames = whole.shape.dims[pace.axis] = result_length(timing, output, length);
    check_shape(program->cx, whole.shape);
    Tensor joined = new_tensor(program->cx, whole);
    for (int64_t at = 0, count = 0; at < frames; at += count) {
        int64_t call = (at + pace.delay) / pace.frames, first = (at + pace.delay) % pace.frames;
        assert(call < calls_for(timing, length));
        count = min_of(pace.frames - first, frames - at);
        copy_frames(&joined, at, &(Tensor){piece, results[call][output].data}, first, count, pace.axis);
    }
    return joined;
}

Tensor **join_calls(const Program *program, const Samples *signals, Tensor *const *results) {
    Tensor **joined = NEW_ARRAY(program->cx, Tensor *, signals->calls.count);
    for (int i = 0; i < signals->calls.count; i++) {
        int64_t length = signal_length(program, &signals->calls.items[i]);
        joined[i] = NEW_ARRAY(program->cx, Tensor, program->outputs.count);
        for (int j = 0; j < program->outputs.count; j++)
            joined[i][j] = joined_output(program, j, results, length);
        results += calls_for(program->timing, length);
    }
    return joined;
}

void follow_cue(Evaluator *evaluator, const Timing *timing, Cue cue) {
    const Graph *graph = evaluator->graph;
    if (cue.starts) evaluator->states = new_evaluator(evaluator->graph).states;
    for (int i = 0; cue.ending && i < graph->states.count; i++)
        if (same_string(graph->states.items[i].name, CLOCK_STATE))
            set_integer(&evaluator->states[i], CLOCK_LACK, timing->hop + 2 - cue.ending);
}
