/* Gives each value its memory: where it is needed next, over a dead operand, or in a new buffer. */
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "lower/lowering.h"

#include <assert.h>

static Placement *placement_of(const Lowering *lowering, const Value *value) {
    return &lowering->placements[value->id];
}

static View new_arena_view(Lowering *lowering, Type type) {
    check_shape(lowering->cx, type.shape);
    return whole_buffer(new_buffer(lowering->program, IN_ARENA, type_bytes(type), NULL), type);
}

View scratch(Lowering *lowering, DType dtype, int64_t count) {
    View view = new_arena_view(lowering, plain_type(dtype, SHAPE(count)));
    view.buffer->is_scratch = true;
    return view;
}

View stored(Lowering *lowering, Tensor tensor) {
    return whole_buffer(new_buffer(lowering->program, IN_WEIGHTS, type_bytes(tensor.type), tensor.data),
                        tensor.type);
}

static void keep_for(const Lowering *lowering, const Value *value, Buffer *buffer) {
    buffer->needed_until = (int)max_of(buffer->needed_until, placement_of(lowering, value)->last_read);
}

void bind_view(Lowering *lowering, const Value *value, View view) {
    assert(same_shape(view.type.shape, shape_of(value)) && view.type.dtype == dtype_of(value));
    view.type = value->type;
    placement_of(lowering, value)->view = view;
    keep_for(lowering, value, view.buffer);
}

View input_view(Lowering *lowering, Value *value) {
    if (!value) return (View){0};
    const Placement *placement = placement_of(lowering, value);
    if (!placement->view.buffer)
        bind_view(lowering, value, stored(lowering, constant_tensor(lowering->cx, value)));
    return placement->view;
}

View dense_copy(Lowering *lowering, View view) {
    View copy = new_arena_view(lowering, view.type);
    copy_view(lowering, view, copy);
    return copy;
}

View as_rows(Lowering *lowering, View view, int split) {
    return has_rows(view, split) ? view : dense_copy(lowering, view);
}

View input_rows(Lowering *lowering, Value *value, int split) {
    View view = input_view(lowering, value);
    if (!value || has_rows(view, split)) return view;
    Placement *placement = placement_of(lowering, value);
    if (!placement->copy.buffer) placement->copy = dense_copy(lowering, view);
    keep_for(lowering, value, placement->copy.buffer);
    return placement->copy;
}

/* Containers nest as deeply as a model likes. Past this, a copy is cheaper than the recursion. */
enum { MAX_NESTING = 64 };

static View result_within(Lowering *lowering, const Value *value, int nesting);

/* Where the value is needed next, if it may be written there now. */
static bool find_home(Lowering *lowering, const Value *value, int nesting, View *home) {
    const Placement *placement = placement_of(lowering, value);
    if (placement->destination) {
        *home = whole_buffer(placement->destination, value->type);
        return placement->destination->needed_until < lowering->position;
    }
    const Node *container = placement->container;
    if (!container || nesting == MAX_NESTING) return false;
    View whole;
    if (!container->op->is_view)
        whole = result_within(lowering, container->outputs[0], nesting + 1);
    else if (!find_home(lowering, container->outputs[0], nesting + 1, &whole))
        return false;
    return container->op->locate(container, placement->container_input, &whole, home);
}

/* Whether neighbours along the innermost axis that matters are neighbours in memory. */
static bool ends_densely(View view) {
    for (int axis = view.type.shape.rank - 1; axis >= 0; axis--)
        if (view.type.shape.dims[axis] > 1) return view.strides.of[axis] == 1;
    return true;
}

static View settle(Lowering *lowering, const Value *value, View view) {
    bind_view(lowering, value, view);
    return placement_of(lowering, value)->view;
}

static View result_within(Lowering *lowering, const Value *value, int nesting) {
    View view = placement_of(lowering, value)->view;
    if (view.buffer) return view;
    bool is_at_home = find_home(lowering, value, nesting, &view) && ends_densely(view);
    return settle(lowering, value, is_at_home ? view : new_arena_view(lowering, value->type));
}

View result_view(Lowering *lowering, const Value *value) { return result_within(lowering, value, 0); }

View result_rows(Lowering *lowering, const Value *value, int split) {
    View view = placement_of(lowering, value)->view;
    if (view.buffer) return view;
    bool is_at_home = find_home(lowering, value, 0, &view) && has_rows(view, split);
    return settle(lowering, value, is_at_home ? view : new_arena_view(lowering, value->type));
}

View result_ordered(Lowering *lowering, const Value *value, Shape order) {
    View view;
    if (find_home(lowering, value, 0, &view) && ends_densely(view)) return settle(lowering, value, view);
    view = new_arena_view(lowering, value->type);
    Strides nested = dense_strides(transpose_view(view, order).type.shape);
    for (int axis = 0; axis < order.rank; axis++) view.strides.of[order.dims[axis]] = nested.of[axis];
    return settle(lowering, value, view);
}

void reuse_operand(Lowering *lowering, const Value *value, View operand) {
    const Placement *placement = placement_of(lowering, value);
    const Buffer *buffer = operand.buffer;
    if (!lowering->optimise || placement->view.buffer || buffer->needed_until > lowering->position) return;
    if (operand.type.dtype != dtype_of(value) || !same_shape(operand.type.shape, shape_of(value))) return;
    if (!has_rows(operand, DENSE) || buffer->bytes != type_bytes(value->type)) return;
    View home;
    bool is_own_state = buffer->storage == IN_STATE && buffer == placement->destination;
    if (is_own_state || (buffer->storage == IN_ARENA && !find_home(lowering, value, 0, &home)))
        bind_view(lowering, value, operand);
}
