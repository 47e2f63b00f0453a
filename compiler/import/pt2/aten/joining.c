/* Joining, padding, repeating and reordering. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"

/* Parts without elements may have any shape. */
static Value *join(Call *call, Values parts, int axis) {
    Values kept = {0};
    for (int i = 0; i < parts.count; i++)
        if (count_of(parts.items[i])) push(call->cx, &kept, parts.items[i]);
    expect(call, kept.count > 0);
    return concat(call->graph, kept.items, kept.count, axis);
}

static int result_rank(const Call *call) { return result_shape(call).rank; }

static Value *import_cat(Call *call) {
    return join(call, operand_list(call, "tensors", result_dtype(call)),
                axis_or(call, "dim", 0, result_rank(call)));
}

static Value *import_stack(Call *call) {
    Values parts = operand_list(call, "tensors", result_dtype(call));
    int axis = axis_or(call, "dim", 0, rank_of(parts.items[0]) + 1);
    for (int i = 0; i < parts.count; i++) {
        expect(call, axis <= rank_of(parts.items[i]));
        parts.items[i] = insert_axis(call->graph, parts.items[i], axis);
    }
    return join(call, parts, axis);
}

/* The variant is the axis, where there are that many. */
static Value *import_vstack_or_hstack(Call *call) {
    Values parts = operand_list(call, "tensors", result_dtype(call));
    for (int i = 0; i < parts.count; i++)
        while (rank_of(parts.items[i]) < result_rank(call))
            parts.items[i] = insert_axis(call->graph, parts.items[i], 0);
    return join(call, parts, call->row->variant < result_rank(call) ? call->row->variant : 0);
}

/* The file lists the amounts from the last axis backwards. They may be negative. */
static Pad pad_amounts(Call *call, int rank) {
    Integers amounts = integer_list_argument(call, "pad|padding");
    expect(call, amounts.count % 2 == 0 && amounts.count / 2 <= rank);
    Pad padding = {.before.rank = rank, .after.rank = rank};
    for (int i = 0; i < amounts.count; i++) {
        expect(call, amounts.items[i] >= -MAX_ELEMENTS && amounts.items[i] <= MAX_ELEMENTS);
        (i % 2 ? &padding.after : &padding.before)->dims[rank - 1 - i / 2] = amounts.items[i];
    }
    return padding;
}

static Value *pad_with_constant(Call *call, Value *x, Pad padding) {
    double value = real_or(call, "value", 0);
    return pad_or_crop(call->graph, x, padding.before, padding.after,
                       call->part == IMAGINARY_PART ? 0 : value);
}

PadMode pad_mode_or(Call *call, const char *name, PadMode fallback) {
    static const char *const modes[] = {[PAD_ZEROS] = "constant",
                                        [PAD_REFLECT] = "reflect",
                                        [PAD_REPLICATE] = "replicate",
                                        [PAD_CIRCULAR] = "circular",
                                        NULL};
    return has_argument(call, name) ? (PadMode)choice_argument(call, name, modes) : fallback;
}

static Value *import_pad(Call *call) {
    PadMode mode = pad_mode_or(call, "mode", call->row->variant);
    Value *x = self(call);
    Pad padding = pad_amounts(call, rank_of(x));
    if (mode == PAD_ZEROS) return pad_with_constant(call, x, padding);
    expect(call, real_or(call, "value", 0) == 0);
    for (int axis = 0; axis < rank_of(x); axis++)
        x = pad_axis(call->graph, x, axis, padding.before.dims[axis], padding.after.dims[axis], mode);
    return x;
}

static Value *import_repeat(Call *call) {
    Shape shape = result_shape(call);
    expect(call, count_of(self(call)) > 0 && self_rank(call) <= shape.rank);
    Value *x = raise_rank(call->graph, self(call), shape.rank);
    for (int axis = 0; axis < shape.rank; axis++)
        x = repeat_axis(call->graph, x, axis, shape.dims[axis] / size_of(x, axis), true);
    return x;
}

/* Each of `size` positions, as often as its count says. One count serves all. */
static Value *repeated_positions(Call *call, Integers counts, int64_t size) {
    expect(call, counts.count == 1 || counts.count == size);
    Integers positions = {0};
    for (int64_t i = 0; i < size; i++) {
        expect(call, counts.items[i % counts.count] <= MAX_ELEMENTS / 2 - positions.count);
        for (int64_t left = counts.items[i % counts.count]; left > 0; left--) push(call->cx, &positions, i);
    }
    return integer_list(call->graph, positions.items, positions.count);
}

static Value *import_repeat_interleave(Call *call) {
    Graph *graph = call->graph;
    skip_argument(call, "output_size"); /* the record has it too */
    Integers counts = integer_list_argument(call, "repeats");
    if (same_string(call->overload, "Tensor")) return repeated_positions(call, counts, counts.count);
    Value *x = (has_argument(call, "dim") ? at_least_1d : flatten)(graph, self(call));
    int axis = axis_or(call, "dim", 0, rank_of(x));
    if (counts.count == 1) return repeat_axis(graph, x, axis, counts.items[0], false);
    return take(graph, x, repeated_positions(call, counts, size_of(x, axis)), axis);
}

static Value *import_flip(Call *call) {
    Value *x = at_least_1d(call->graph, self(call));
    Shape axes = has_argument(call, "dims") ? axis_list(call, "dims", rank_of(x))
                                            : SHAPE(resolve_axis(call, call->row->variant, rank_of(x)));
    for (int i = 0; i < axes.rank; i++) x = flip(call->graph, x, (int)axes.dims[i]);
    return x;
}

static Value *import_rot90(Call *call) {
    Value *x = self(call);
    Shape axes = has_argument(call, "dims") ? axis_list(call, "dims", rank_of(x)) : SHAPE(0, 1);
    expect(call, axes.rank == 2 && rank_of(x) >= 2);
    for (uint64_t turns = (uint64_t)integer_or(call, "k", 1) % 4; turns > 0; turns--)
        x = swap_axes(call->graph, flip(call->graph, x, (int)axes.dims[1]), (int)axes.dims[0],
                      (int)axes.dims[1]);
    return x;
}

static Value *import_roll(Call *call) {
    Integers shifts = integer_list_argument(call, "shifts"), axes = integer_list_argument(call, "dims");
    expect(call, shifts.count == max_of(axes.count, 1));
    Value *x = (axes.count ? at_least_1d : flatten)(call->graph, self(call));
    for (int i = 0; i < shifts.count; i++)
        x = roll_axis(call->graph, x, axes.count ? resolve_axis(call, axes.items[i], rank_of(x)) : 0,
                      shifts.items[i]);
    return reshape(call->graph, x, result_shape(call));
}

const AtenOperator aten_joining[] = {
    ATEN("cat", import_cat, LINEAR),
    ATEN("concat", import_cat, LINEAR),
    ATEN("concatenate", import_cat, LINEAR),
    ATEN("stack", import_stack, LINEAR),
    ATEN("vstack", import_vstack_or_hstack, LINEAR, .variant = 0),
    ATEN("hstack", import_vstack_or_hstack, LINEAR, .variant = 1),
    ATEN("pad", import_pad, LINEAR),
    ATEN("constant_pad_nd", import_pad, LINEAR),
    ATEN("reflection_pad1d", import_pad, LINEAR, .variant = PAD_REFLECT),
    ATEN("reflection_pad2d", import_pad, LINEAR, .variant = PAD_REFLECT),
    ATEN("reflection_pad3d", import_pad, LINEAR, .variant = PAD_REFLECT),
    ATEN("replication_pad1d", import_pad, LINEAR, .variant = PAD_REPLICATE),
    ATEN("replication_pad2d", import_pad, LINEAR, .variant = PAD_REPLICATE),
    ATEN("replication_pad3d", import_pad, LINEAR, .variant = PAD_REPLICATE),
    ATEN("repeat", import_repeat, LINEAR | SHAPED_BY_RECORD),
    ATEN("tile", import_repeat, LINEAR | SHAPED_BY_RECORD),
    ATEN("repeat_interleave", import_repeat_interleave, LINEAR),
    ATEN("flip", import_flip, LINEAR),
    ATEN("flipud", import_flip, LINEAR, .variant = 0),
    ATEN("fliplr", import_flip, LINEAR, .variant = 1),
    ATEN("rot90", import_rot90, LINEAR),
    ATEN("roll", import_roll, LINEAR),
    {0},
};
