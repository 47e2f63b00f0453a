#include "lower/strided.h"

#include "lower/loops.h"
#include "program/rows.h"

enum { KERNEL_RANK = 4 };

/* The operands, then the result, with the fewest axes. */
static Step simplified(Lowering *lowering, const View *views, int count) {
    Step step = {0};
    for (int i = 0; i < count; i++) push(lowering->cx, &step.operands, views[i]);
    step.rows = simplify_loop(lowering, &step) ? step.operands.items[0].type.shape.dims[0] : NO_ROWS;
    return step;
}

/* Axes of size 1 go in after the first, on which the kernel takes its range of rows. */
static Shape spread(const int64_t *values, int rank, int64_t filler) {
    Shape list = SHAPE(filler, filler, filler, filler);
    for (int axis = 0; axis < rank - 1; axis++) list.dims[axis] = values[axis];
    list.dims[KERNEL_RANK - 1] = values[rank - 1];
    return list;
}

static bool rows_adjoin(View view) {
    int last = view.type.shape.rank - 1;
    return view.strides.of[last - 1] == view.type.shape.dims[last] * view.strides.of[last];
}

/* A copy of an operand that is the same in each row, with that row repeated. */
static View repeated_row(Lowering *lowering, View view, int64_t times) {
    int last = view.type.shape.rank - 1;
    View source = view;
    for (int axis = 0; axis < last; axis++)
        if (view.strides.of[axis] == 0) source.type.shape.dims[axis] = axis == last - 1 ? times : 1;
    View copy = dense_copy(lowering, source);
    copy.type.shape = view.type.shape;
    for (int axis = 0; axis < last; axis++)
        if (view.strides.of[axis] == 0) copy.strides.of[axis] = 0;
    copy.strides.of[last] = 1;
    return copy;
}

/* Short rows that only a broadcast operand keeps apart are joined, until they make whole batches. */
static void join_short_rows(Lowering *lowering, View *views, int inputs) {
    Shape shape = views[0].type.shape;
    int last = shape.rank - 1;
    int64_t batch = lowering->isa->batch, length = shape.dims[last], times = 2;
    if (last == 0 || length == 0 || length >= batch || !rows_adjoin(views[inputs])) return;
    while (times * length % batch) times *= 2;
    if (shape.dims[last - 1] % times || shape.dims[last - 1] <= times) return;
    for (int i = 0; i < inputs; i++)
        if (!rows_adjoin(views[i]) && views[i].strides.of[last - 1] != 0) return;

    for (int i = 0; i <= inputs; i++) {
        if (!rows_adjoin(views[i])) views[i] = repeated_row(lowering, views[i], times);
        views[i].type.shape.dims[last - 1] /= times;
        views[i].type.shape.dims[last] *= times;
        views[i].strides.of[last - 1] *= times;
    }
}

Step *call_strided(Lowering *lowering, const Kernel *kernel, int inputs, View table) {
    const Value *result = lowering->node->outputs[0];
    View views[3] = {0};
    for (int i = 0; i < inputs; i++)
        views[i] = broadcast_view(input_view(lowering, lowering->node->inputs[i]), shape_of(result));
    if (inputs == 1 || views[0].buffer != views[1].buffer || same_view(views[0], views[1]))
        for (int i = 0; i < inputs; i++) reuse_operand(lowering, result, views[i]);
    views[inputs] = result_rows(lowering, result, rank_of(result) ? rank_of(result) - 1 : 0);
    for (int i = 0; simplified(lowering, views, inputs + 1).operands.items[0].type.shape.rank > KERNEL_RANK;
         i++)
        views[i] = as_rows(lowering, views[i], DENSE);

    Step loop = simplified(lowering, views, inputs + 1);
    View *simple = loop.operands.items;
    join_short_rows(lowering, simple, inputs);
    Shape shape = simple->type.shape, sizes = spread(shape.dims, shape.rank, 1);
    View operands[4] = {simple[0], simple[1]};
    int count = inputs;
    if (table.buffer) operands[count++] = table;
    operands[count++] = simple[inputs];
    Step *step = call_kernel(lowering, kernel, sizes.dims[0], operands, count);
    if (loop.rows != NO_ROWS) use_rows_of_first_axis(lowering->cx, step);
    set_list_field(lowering, step, "shape.sizes", sizes);
    for (int i = 0; i <= inputs; i++)
        set_list_field(lowering, step,
                       i == inputs ? "shape.out"
                       : i         ? "shape.b"
                                   : "shape.a",
                       spread(simple[i].strides.of, shape.rank, 0));
    return step;
}

/* The split behind the first axis of any length, unless that is the last. */
static int after_lines(Shape shape) {
    int axis = 0;
    while (axis < shape.rank - 1 && shape.dims[axis] == 1) axis++;
    return axis < shape.rank - 1 ? axis + 1 : DENSE;
}

Step *call_on_dense_rows(Lowering *lowering, const Kernel *kernel, int inputs, View table) {
    const Node *node = lowering->node;
    const Value *result = node->outputs[0];
    int split = rank_of(result) ? rank_of(result) - 1 : 0, count = 0;
    View operands[3] = {0};
    for (; count < inputs; count++) operands[count] = input_rows(lowering, node->inputs[count], split);
    if (inputs == 1 || operands[0].buffer != operands[1].buffer)
        for (int i = 0; i < inputs; i++) reuse_operand(lowering, result, operands[i]);
    View output = result_rows(lowering, result, split);
    if (has_rows(output, DENSE) && has_rows(operands[0], DENSE) && has_rows(operands[inputs - 1], DENSE))
        split = lowering->keeps_lines || lowering->is_threaded ? after_lines(shape_of(result)) : DENSE;
    Shape matrix = SHAPE(shape_product(shape_of(result), 0, split),
                         shape_product(shape_of(result), split, rank_of(result)));

    if (table.buffer) operands[count++] = table;
    operands[count++] = output;
    Step *step = call_kernel(lowering, kernel, matrix.dims[0], operands, count);
    set_field(lowering, step, "columns", matrix.dims[1]);
    for (int i = 0; i < inputs; i++)
        set_field(lowering, step, i ? "b_stride" : "a_stride", row_stride(operands[i], split));
    set_field(lowering, step, "out_stride", row_stride(output, split));
    for (int i = 0; i < count; i++)
        if (i < inputs || i == count - 1) reshape_view(operands[i], matrix, &step->operands.items[i]);
    use_rows_of_first_axis(lowering->cx, step);
    return step;
}
