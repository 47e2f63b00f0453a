/* Cutting and joining tensors, and sequences of them, whose lengths and positions are known when compiling.
 */
#include "import/indexing.h"
#include "import/onnx/operators/operators.h"

/* Either bound may count from the end, or lie far outside. */
static Slice clamped_range(int axis, int64_t size, int64_t start, int64_t end, int64_t step) {
    int64_t last = step > 0 ? size : size - 1;
    step = clamp_to(step, -MAX_ELEMENTS, MAX_ELEMENTS);
    start = clamp_to(start < 0 ? start + size : start, 0, last);
    end = clamp_to(end < 0 ? end + size : end, step > 0 ? 0 : -1, last);
    int64_t count = step > 0 ? divide_up(end - start, step) : divide_up(start - end, -step);
    return (Slice){axis, start, max_of(count, 0), step};
}

static Value *import_slice(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    OnnxIntegers starts = onnx_ints_or_input(call, "starts", 1), ends = onnx_ints_or_input(call, "ends", 2);
    Shape axes = onnx_resolve_axes(call, onnx_ints_or_input(call, "axes", 3), rank_of(x));
    OnnxIntegers steps = onnx_known_integers(call, 4);
    onnx_expect(call, starts.count <= rank_of(x) && ends.count == starts.count);
    if (axes.rank == 0) axes = identity_order(starts.count);
    onnx_expect(call, axes.rank == starts.count && (steps.count == 0 || steps.count == starts.count));
    for (int i = 0; i < axes.rank; i++) {
        int axis = (int)axes.dims[i];
        int64_t step = steps.count ? steps.items[i] : 1;
        onnx_expect(call, step != 0);
        x = slice(call->graph, x,
                  clamped_range(axis, size_of(x, axis), starts.items[i], ends.items[i], step));
    }
    return x;
}

static Value *join(OnnxCall *call, Values parts) {
    onnx_expect(call, parts.count > 0);
    int axis = onnx_resolve_axis(call, onnx_required_int(call, "axis"), rank_of(parts.items[0]));
    for (int i = 0; i < parts.count; i++)
        onnx_expect(call, rank_of(parts.items[i]) == rank_of(parts.items[0]));
    return concat(call->graph, parts.items, parts.count, axis);
}

static Value *import_concat(OnnxCall *call) { return join(call, onnx_inputs(call)); }

/* The last may be shorter. */
static OnnxIntegers even_lengths(Context *cx, int64_t size, int64_t length, int64_t count) {
    OnnxIntegers lengths = {0};
    for (int64_t i = 0; i < count; i++) push(cx, &lengths, clamp_to(size - i * length, 0, length));
    return lengths;
}

static Values split(OnnxCall *call, Value *x, int axis, OnnxIntegers lengths) {
    Values parts = {0};
    int64_t start = 0;
    for (int i = 0; i < lengths.count; start += lengths.items[i++]) {
        onnx_expect(call, lengths.items[i] >= 0 && lengths.items[i] <= size_of(x, axis) - start);
        push(call->cx, &parts, narrow(call->graph, x, axis, start, lengths.items[i]));
    }
    onnx_expect(call, start == size_of(x, axis));
    return parts;
}

static Value *import_split(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int axis = onnx_axis(call, 0, rank_of(x)), count = call->output_names.count;
    onnx_expect(call, count > 0 && onnx_int(call, "num_outputs", count) == count);
    OnnxIntegers lengths = onnx_ints_or_input(call, "split", 1);
    if (lengths.count == 0)
        lengths = even_lengths(call->cx, size_of(x, axis), divide_up(size_of(x, axis), count), count);
    onnx_expect(call, lengths.count == count);
    Values parts = split(call, x, axis, lengths);
    for (int i = 0; i < count; i++) onnx_give(call, parts.items[i]);
    return NULL;
}

static Value *give_sequence(OnnxCall *call, Values items) {
    push(call->cx, &call->results, (OnnxBinding){.sequence = duplicate(call->cx, &items, 1, sizeof items)});
    return NULL;
}

static Values sequence_input(OnnxCall *call) {
    const Values *sequence = onnx_binding(call, 0).sequence;
    if (!sequence) onnx_refuse(call, "a tensor in place of a sequence");
    return *sequence;
}

static Value *import_split_to_sequence(OnnxCall *call) {
    enum { MAX_PARTS = 1 << 16 };
    Value *x = onnx_input(call, 0), *given = onnx_optional_input(call, 1);
    int axis = onnx_axis(call, 0, rank_of(x));
    bool drops_axis = !onnx_flag(call, "keepdims", true) && !given;
    OnnxIntegers lengths = onnx_known_integers(call, 1);
    if (!given || rank_of(given) == 0) {
        int64_t length = min_of(onnx_known_integer(call, 1, 1), MAX_ELEMENTS);
        onnx_expect(call, length > 0);
        int64_t count = divide_up(size_of(x, axis), length);
        if (count > MAX_PARTS) onnx_refuse(call, format(call->cx, "more than %d parts", MAX_PARTS));
        lengths = even_lengths(call->cx, size_of(x, axis), length, count);
    }
    Values parts = split(call, x, axis, lengths);
    for (int i = 0; i < parts.count && drops_axis; i++)
        parts.items[i] = remove_axis(call->graph, parts.items[i], axis);
    return give_sequence(call, parts);
}

static Value *import_concat_from_sequence(OnnxCall *call) {
    Values items = sequence_input(call), stacked = {0};
    if (!onnx_flag(call, "new_axis", false)) return join(call, items);
    for (int i = 0; i < items.count; i++) {
        Value *item = items.items[i];
        push(call->cx, &stacked, insert_axis(call->graph, item, onnx_axis(call, 0, rank_of(item) + 1)));
    }
    return join(call, stacked);
}

static Value *import_sequence_construct(OnnxCall *call) { return give_sequence(call, onnx_inputs(call)); }

static Value *import_sequence_empty(OnnxCall *call) {
    onnx_skip(call, "dtype");
    return give_sequence(call, (Values){0});
}

static Value *import_sequence_length(OnnxCall *call) {
    return integer_scalar(call->graph, I64, sequence_input(call).count);
}

static Value *import_sequence_at(OnnxCall *call) {
    Values items = sequence_input(call);
    return items.items[onnx_resolve_axis(call, onnx_known_integer(call, 1, items.count), items.count)];
}

static Value *import_sequence_insert(OnnxCall *call) {
    Values items = sequence_input(call), longer = {0};
    int64_t given = onnx_known_integer(call, 2, items.count);
    int position = given == items.count ? items.count : onnx_resolve_axis(call, given, items.count);
    for (int i = 0; i <= items.count; i++)
        push(call->cx, &longer, i == position ? onnx_input(call, 1) : items.items[i - (i > position)]);
    return give_sequence(call, longer);
}

static Value *import_sequence_erase(OnnxCall *call) {
    Values items = sequence_input(call), shorter = {0};
    int position = onnx_resolve_axis(call, onnx_known_integer(call, 1, -1), items.count);
    for (int i = 0; i < items.count; i++)
        if (i != position) push(call->cx, &shorter, items.items[i]);
    return give_sequence(call, shorter);
}

const OnnxOperator onnx_slices[] = {
    ONNX("Concat", import_concat),
    ONNX("ConcatFromSequence", import_concat_from_sequence),
    ONNX("SequenceAt", import_sequence_at),
    ONNX("SequenceConstruct", import_sequence_construct),
    ONNX("SequenceEmpty", import_sequence_empty),
    ONNX("SequenceErase", import_sequence_erase),
    ONNX("SequenceInsert", import_sequence_insert),
    ONNX("SequenceLength", import_sequence_length),
    ONNX("Slice", import_slice),
    ONNX("Split", import_split),
    ONNX("SplitToSequence", import_split_to_sequence),
    {0},
};
