#include "ops/concat.h"

#include "base/arithmetic.h"
#include "lower/lowering.h"
#include "ops/checks.h"
#include "ops/quantized.h"

#include "ops/views.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* concat */

static int axis_of(const Node *node) { return (int)((const Concat *)node->attributes)->axis; }

static void infer_concat(Context *cx, Node *node) {
    require_axis(cx, node, ((const Concat *)node->attributes)->axis);
    int axis = axis_of(node);
    Type type = node->inputs[0]->type;
    int64_t size = 0;
    for (int i = 0; i < node->input_count; i++) {
        Type part = node->inputs[i]->type;
        size += part.shape.dims[axis];
        part.shape.dims[axis] = type.shape.dims[axis];
        require(cx, node, same_type(part, type), "parts that differ only along the axis");
    }
    node->outputs[0]->type = with_shape(type, shape_with(type.shape, axis, size));
}

static void evaluate_concat(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    size_t outer = (size_t)split_at(outputs->type.shape, axis_of(node)).outer;
    char *to = outputs->data;
    for (size_t row = 0; row < outer; row++) {
        for (int i = 0; i < node->input_count; i++) {
            size_t bytes = type_bytes(inputs[i].type) / outer;
            memcpy(to, (const char *)inputs[i].data + row * bytes, bytes);
            to += bytes;
        }
    }
}

static bool locate_concat(const Node *node, int input, const View *result, View *part) {
    /* No part is empty by now, so in a stack of an unrolled loop's results, each starts at its number. */
    bool is_stack = size_of(node->outputs[0], axis_of(node)) == node->input_count;
    int64_t start = is_stack ? input : 0;
    for (int i = 0; !is_stack && i < input; i++) start += size_of(node->inputs[i], axis_of(node));
    *part = narrow_view(*result, axis_of(node), start, size_of(node->inputs[input], axis_of(node)));
    return true;
}

/* Copies the inputs that their producers did not put in place. */
static void lower_parts(Lowering *lowering, const Node *node) {
    View result = result_view(lowering, node->outputs[0]), part;
    for (int i = 0; i < node->input_count; i++) {
        node->op->locate(node, i, &result, &part);
        copy_view(lowering, input_view(lowering, node->inputs[i]), part);
    }
}

static Value *quantize_concat(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value **parts = NEW_ARRAY(graph->cx, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++)
        parts[i] = requantize(graph, request->inputs[i], request->outputs[0]);
    return rebuild_node(graph, node, parts)->outputs[0];
}

const Operator op_concat = {
    .name = "concat",
    ATTRIBUTES(Concat, ATTRIBUTE(Concat, axis, INT)),
    .required_inputs = 1,
    .max_inputs = ANY_INPUT_COUNT,
    .infer = infer_concat,
    .evaluate = evaluate_concat,
    .lower = lower_parts,
    .locate = locate_concat,
    .half_use = HALF_MOVES,
    .integer_use = INTEGER_OWN_SCALE,
    .quantize = quantize_concat,
};

Value *concat(Graph *graph, Value *const *parts, int count, int axis) {
    if (count == 0) fail(graph->cx, "concat needs at least one tensor");
    Values kept = {0};
    for (int i = 0; i < count; i++)
        if (axis >= rank_of(parts[i]) || size_of(parts[i], axis) > 0) push(graph->cx, &kept, parts[i]);
    if (kept.count <= 1) return kept.count ? kept.items[0] : parts[0];
    return add_node(graph, &op_concat, kept.items, kept.count, &(Concat){axis})->outputs[0];
}

/* pad */

static void infer_pad(Context *cx, Node *node) {
    const Pad *padding = node->attributes;
    Type type = node->inputs[0]->type;
    require(cx, node, padding->before.rank == type.shape.rank && padding->after.rank == type.shape.rank,
            "two amounts per axis");
    for (int axis = 0; axis < type.shape.rank; axis++) {
        int64_t before = padding->before.dims[axis], after = padding->after.dims[axis];
        require(cx, node, before >= 0 && after >= 0, "amounts that are not negative");
        type.shape.dims[axis] = checked_add(cx, type.shape.dims[axis], checked_add(cx, before, after));
    }
    node->outputs[0]->type = type;
}

static double stored_padding(const Node *node) {
    float value = ((const Pad *)node->attributes)->value;
    Type type = node->outputs[0]->type;
    return is_quantized(type) ? (double)quantize_number(value, encoding_of(type)) : value;
}

static void evaluate_pad(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    const Pad *padding = node->attributes;
    double value = stored_padding(node);
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++) set_real(outputs, i, value);
    if (tensor_count(inputs) == 0) return;
    Shape shape = inputs->type.shape;
    Strides strides = dense_strides(outputs->type.shape);
    int size = dtype_size(inputs->type.dtype);
    char *corner = (char *)outputs->data + index_offset(shape.rank, padding->before.dims, &strides) * size;
    const char *from = inputs->data;
    int64_t index[MAX_RANK] = {0};
    do {
        memcpy(corner + index_offset(shape.rank, index, &strides) * size, from, (size_t)size);
        from += size;
    } while (next_index(shape, index));
}

static bool locate_pad(const Node *node, int input, const View *result, View *part) {
    const Pad *padding = node->attributes;
    *part = *result;
    for (int axis = 0; axis < padding->before.rank; axis++)
        *part = narrow_view(*part, axis, padding->before.dims[axis], size_of(node->inputs[input], axis));
    return true;
}

static void fill_view(Lowering *lowering, View number, View to) {
    copy_view(lowering, (View){.buffer = number.buffer, .type = to.type}, to);
}

static void lower_pad(Lowering *lowering, const Node *node) {
    const Pad *padding = node->attributes;
    Tensor value = new_tensor(lowering->cx, (Type){.dtype = dtype_of(node->outputs[0])});
    set_real(&value, 0, stored_padding(node));
    View number = stored(lowering, value), rest = result_view(lowering, node->outputs[0]);
    for (int axis = 0; axis < padding->before.rank; axis++) {
        int64_t before = padding->before.dims[axis], size = size_of(node->inputs[0], axis);
        fill_view(lowering, number, narrow_view(rest, axis, 0, before));
        fill_view(lowering, number, narrow_view(rest, axis, before + size, padding->after.dims[axis]));
        rest = narrow_view(rest, axis, before, size);
    }
    lower_parts(lowering, node);
}

/* Zero is the one number that every range holds exactly. */
static Value *quantize_pad(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value *x = request->inputs[0];
    if (((const Pad *)node->attributes)->value != 0) x = requantize(graph, x, request->outputs[0]);
    return rebuild_node(graph, node, &x)->outputs[0];
}

static bool pads_with_half(const Node *node) {
    float size = fabsf(((const Pad *)node->attributes)->value);
    return size == 0 || !isfinite(size) || (size >= 0x1p-14F && size <= 65504);
}

const Operator op_pad = {
    .name = "pad",
    ATTRIBUTES(Pad, ATTRIBUTE(Pad, before, INTS), ATTRIBUTE(Pad, after, INTS), ATTRIBUTE(Pad, value, FLOAT)),
    .required_inputs = 1,
    .max_inputs = 1,
    .infer = infer_pad,
    .evaluate = evaluate_pad,
    .lower = lower_pad,
    .locate = locate_pad,
    .half_use = HALF_MOVES,
    .suits_half = pads_with_half,
    .integer_use = INTEGER_OWN_SCALE,
    .quantize = quantize_pad,
};

Value *pad(Graph *graph, Value *x, Pad padding) {
    Shape none = {.rank = rank_of(x)};
    return same_shape(padding.before, none) && same_shape(padding.after, none)
               ? x
               : APPLY(graph, &op_pad, &padding, x);
}

/* The `count` elements that continue x past its start or its end. */
static Value *margin(Graph *graph, Value *x, int axis, int64_t count, PadMode mode, bool at_start) {
    int64_t size = size_of(x, axis);
    if (count <= 0) return narrow(graph, x, axis, 0, 0);
    if (mode == PAD_REPLICATE)
        return broadcast(graph, narrow(graph, x, axis, at_start ? 0 : size - 1, 1),
                         shape_with(shape_of(x), axis, count));
    if (count > (mode == PAD_REFLECT ? size - 1 : size))
        fail(graph->cx,
             "padding of %" PRId64 " is too much for an axis of size %" PRId64
             "; pad less, or with a constant",
             count, size);
    if (mode == PAD_REFLECT) return slice(graph, x, (Slice){axis, at_start ? count : size - 2, count, -1});
    return narrow(graph, x, axis, at_start ? size - count : 0, count);
}

static Value *crop(Graph *graph, Value *x, int axis, int64_t before, int64_t after) {
    int64_t start = -clamp_to(before, -MAX_ELEMENTS, 0), cut = -clamp_to(after, -MAX_ELEMENTS, 0);
    return narrow(graph, x, axis, start, size_of(x, axis) - start - cut);
}

Value *pad_axis(Graph *graph, Value *x, int axis, int64_t before, int64_t after, PadMode mode) {
    if (mode == PAD_ZEROS) {
        Shape none = {.rank = rank_of(x)};
        Pad padding = {shape_with(none, axis, max_of(before, 0)), shape_with(none, axis, max_of(after, 0)),
                       0};
        return crop(graph, pad(graph, x, padding), axis, before, after);
    }
    /* As in PyTorch, a circle closes round what is left after cropping, while a mirror sees everything. */
    if (mode == PAD_CIRCULAR) x = crop(graph, x, axis, before, after);
    Value *first = margin(graph, x, axis, before, mode, true);
    Value *last = margin(graph, x, axis, after, mode, false);
    Value *joined = concat(graph, (Value *[]){first, x, last}, 3, axis);
    return mode == PAD_CIRCULAR ? joined : crop(graph, joined, axis, before, after);
}
