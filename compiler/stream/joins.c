/* Concatenations. One along time streams if it only pads a signal. */
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "ops/views.h"
#include "stream/signal.h"

/* Quantization puts one between each part and the concatenation. NULL if the value is not from one. */
static const Node *conversion_to(const Value *value) {
    const Operator *op = value->producer ? value->producer->op : NULL;
    bool converts = op == &op_quantize || op == &op_quantize_away || op == &op_requantize ||
                    op == &op_dequantize || op == &op_to_half || op == &op_to_single;
    return converts ? value->producer : NULL;
}

static bool convert_alike(const Node *a, const Node *b) {
    if (!a || !b || a->op != b->op ||
        !same_encoding(encoding_of(a->outputs[0]->type), encoding_of(b->outputs[0]->type)))
        return false;
    if (!is_quantized(a->outputs[0]->type)) return true;
    const Rescale *first = a->attributes, *second = b->attributes;
    return first->low == second->low && first->high == second->high;
}

/* Which of the core's own numbers the part has; a count of 0 if it has others. */
static Slice cut_from(const Value *part, const Value *core) {
    if (made_by(part, &op_broadcast)) return cut_from(part->producer->inputs[0], core);
    if (convert_alike(conversion_to(part), conversion_to(core)))
        return cut_from(part->producer->inputs[0], core->producer->inputs[0]);
    const Node *cut = made_by(part, &op_slice), *crop = made_by(core, &op_slice);
    Slice range = cut ? *(const Slice *)cut->attributes : (Slice){0};
    if (!cut || cut->inputs[0] == core) return range;
    /* A slice of a crop has become one of the uncropped signal. */
    const Slice *kept = crop && crop->inputs[0] == cut->inputs[0] ? crop->attributes : NULL;
    if (!kept || kept->axis != range.axis || kept->step != 1) return (Slice){0};
    range.start -= kept->start;
    return range;
}

static const Value *unconverted(const Value *value) {
    return conversion_to(value) ? unconverted(value->producer->inputs[0]) : value;
}

static Value *converted_like(Graph *graph, Value *piece, const Value *model) {
    if (!conversion_to(model)) return piece;
    piece = converted_like(graph, piece, model->producer->inputs[0]);
    return rebuild_node(graph, model->producer, &piece)->outputs[0];
}

/* What `pad_axis` builds, or a number; an edge of EDGE_ANY for anything else. */
static Margins margin_of(Streamer *streamer, Value *part, Value *core, int axis, bool at_start) {
    int64_t count = size_of(part, axis), length = size_of(core, axis);
    Margins margins = {.before = at_start ? count : 0, .after = at_start ? 0 : count};
    double number;
    if (uniform_constant(streamer->cx, part, &number)) {
        Tensor element = new_tensor(streamer->cx, with_shape(part->type, (Shape){0}));
        set_real(&element, 0, number);
        return (Margins){EDGE_FILL, constant(streamer->graph, element), margins.before, margins.after};
    }
    Slice range = cut_from(part, core);
    if (range.axis != axis) return margins;
    if (range.count == 1 && range.start == (at_start ? 0 : length - 1)) margins.edge = EDGE_REPEAT;
    if (range.count == count && (count == 1 || range.step == -1) &&
        range.start == (at_start ? count : length - 2))
        margins.edge = EDGE_MIRROR;
    return margins;
}

/* The first frames of one signal in front of another, as pre-emphasis has them. No piece if it is not that.
 */
static Signal started_by(Streamer *streamer, Value *head, Signal x) {
    Graph *graph = streamer->graph;
    const Node *cut = made_by(unconverted(head), &op_slice);
    if (!cut) return (Signal){0};
    const Slice *range = cut->attributes;
    Signal source = signal_of(streamer, cut->inputs[0]);
    if (range->axis != x.pace.axis || range->start != 0 || (range->step != 1 && range->count > 1) ||
        source.pace.axis != x.pace.axis || source.pace.frames != x.pace.frames || source.runs > 1)
        return (Signal){0};
    x = with_margins(streamer, x,
                     (Margins){EDGE_FILL, element_like(streamer, head->type, 0), range->count, 0});
    int64_t delay = max_of(least_delay(streamer, x), least_delay(streamer, source));
    x = delayed(streamer, x, delay);
    Value *first = converted_like(graph, delayed(streamer, source, delay).piece, head);
    Tensor flags = new_tensor(streamer->cx, plain_type(BOOL, along_time(x, x.pace.length)));
    for (int64_t i = 0; i < range->count; i++) set_integer(&flags, i, 1);
    Value *is_head = constant(graph, flags);
    if (delay_for_constant(streamer, is_head, x.pace.axis, x) != 0) return (Signal){0};
    x.piece = chosen(graph, constant_piece(streamer, is_head, x.pace.axis, x), first, x.piece);
    return x;
}

/* The longest part is the signal. */
static Signal padded_by_parts(Streamer *streamer, int core, int axis) {
    const Node *node = streamer->node;
    Signal x = signal_of(streamer, node->inputs[core]);
    for (int i = 0; i < node->input_count; i++) {
        if (i == core) continue;
        Margins margins = margin_of(streamer, node->inputs[i], node->inputs[core], axis, i < core);
        if (margins.edge == EDGE_ANY && x.runs == 1 && core == 1 && node->input_count == 2) {
            Signal started = started_by(streamer, node->inputs[0], x);
            if (started.piece) return started;
        }
        if (margins.edge == EDGE_ANY || x.runs > 1 || (i != core - 1 && i != core + 1))
            return refusal(streamer, "it joins tensors along time, in another way than padding with a "
                                     "number, a mirror or the last frame");
        x = with_margins(streamer, x, margins);
    }
    return x;
}

Signal stream_concat(Streamer *streamer) {
    const Node *node = streamer->node;
    int axis = (int)((const Concat *)node->attributes)->axis, core = -1;
    for (int i = 0; i < node->input_count; i++)
        if (is_signal(signal_of(streamer, node->inputs[i]).pace) &&
            (core < 0 || size_of(node->inputs[i], axis) > size_of(node->inputs[core], axis)))
            core = i;
    int time = signal_of(streamer, node->inputs[core]).pace.axis,
        *axes = NEW_ARRAY(streamer->cx, int, node->input_count);
    if (time == axis) return padded_by_parts(streamer, core, axis);
    for (int i = 0; i < node->input_count; i++) axes[i] = time;
    return frame_by_frame(streamer, axes, time);
}
