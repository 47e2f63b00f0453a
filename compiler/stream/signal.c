#include "stream/signal.h"

#include "base/text.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"

#include <math.h>

const char *layer_name(Context *cx, const Node *node) {
    return node->origin.module ? format(cx, "%s: %s", node->origin.module, node->op->name) : node->op->name;
}

Signal refusal(const Streamer *streamer, const char *reason) {
    Text text = {.cx = streamer->cx};
    append(&text, "%s", layer_name(streamer->cx, streamer->node));
    if (streamer->node->origin.source) append(&text, " (%s)", streamer->node->origin.source);
    append(&text, " cannot stream, because %s", reason);
    return (Signal){.pace.axis = NO_AXIS, .fault = text.data};
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

bool demand_groups(Streamer *streamer, Signal x, int64_t size) {
    if (x.pace.frames % size == 0) return true;
    streamer->lacking_factor = size / common_divisor(x.pace.frames, size);
    return false;
}

void demand_length(Streamer *streamer, Pace pace, int64_t frames) {
    int64_t spare =
        divide_down(pace.length - frames, pace.growth.unit) * pace.growth.divisor + pace.growth.offset;
    streamer->shortest = max_of(streamer->shortest, streamer->length - spare);
}

/* Exact unless a stride follows a finer one's upsampling. Then it is for lengths that are whole hops from the
 * exported one. */
Growth thinned(Growth growth, int64_t stride, int64_t spare) {
    int64_t shared = common_divisor(growth.unit, stride);
    return (Growth){growth.offset + (growth.unit == 1 ? spare * growth.divisor : 0),
                    growth.divisor * stride / shared, growth.unit / shared};
}

int64_t last_end(const Streamer *streamer, Pace pace) {
    return pace.delay + length_with(pace, streamer->hop - streamer->length);
}

Timeline timeline_of(Streamer *streamer, Pace pace, int64_t frames) {
    int64_t end = last_end(streamer, pace), divisor = pace.growth.divisor;
    int64_t phase = streamer->hop - streamer->length + pace.growth.offset;
    streamer->most_calls = max_of(streamer->most_calls, (max_of(pace.delay, end) + frames) / pace.frames + 2);
    streamer->fastest_rate = max_of(streamer->fastest_rate, pace.frames);
    return (Timeline){pace.frames, pace.delay,
                      end,         divisor - 1 - (phase - divide_down(phase, divisor) * divisor),
                      divisor,     pace.growth.unit};
}

Value *chosen(Graph *graph, Value *condition, Value *yes, Value *no) {
    if (!is_quantized(yes->type)) return where(graph, condition, yes, no);
    return reinterpret(graph, where(graph, condition, stored_numbers(graph, yes), stored_numbers(graph, no)),
                       encoding_of(yes->type));
}

Value *element_like(Streamer *streamer, Type type, double real) {
    Tensor element = new_tensor(streamer->cx, with_shape(type, (Shape){0}));
    if (is_quantized(type) && isfinite(real))
        set_integer(&element, 0, quantize_number((float)real, encoding_of(type)));
    else
        set_real(&element, 0, is_float(type.dtype) ? real : fmax(real, (double)dtype_info(type.dtype)->min));
    return constant(streamer->graph, element);
}
