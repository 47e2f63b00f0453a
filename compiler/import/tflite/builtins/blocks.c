/* Moving blocks of pixels into the channels or the batch, and back. */
#include "base/arithmetic.h"
#include "import/tflite/builtins/builtins.h"
#include "ops/concat.h"
#include "ops/linear.h"
#include "ops/views.h"

static int64_t block_size(const Call *call) {
    enum { BLOCK_SIZE, LARGEST = 1 << 15 };
    int64_t size = int_option(call, BLOCK_SIZE, 0);
    expect_builtin(call, rank_of(operand_at(call, 0)) == 4 && size > 0 && size < LARGEST,
                   "an image and a block size");
    return size;
}

/* Through six axes, which are reordered. */
static Value *regroup(Graph *graph, Value *x, Shape parts, Shape order, Shape result) {
    check_shape(graph->cx, parts);
    return reshape(graph, transpose(graph, reshape(graph, x, parts), order), result);
}

static Value *import_space_to_depth(Call *call) {
    Value *x = operand_at(call, 0);
    int64_t block = block_size(call), batch = size_of(x, 0), height = size_of(x, 1) / block,
            width = size_of(x, 2) / block;
    return regroup(call->graph, x, SHAPE(batch, height, block, width, block, size_of(x, 3)),
                   SHAPE(0, 1, 3, 2, 4, 5), SHAPE(batch, height, width, block * block * size_of(x, 3)));
}

static Value *import_depth_to_space(Call *call) {
    Value *x = operand_at(call, 0);
    int64_t block = block_size(call), batch = size_of(x, 0), channels = size_of(x, 3) / (block * block);
    return regroup(call->graph, x, SHAPE(batch, size_of(x, 1), size_of(x, 2), block, block, channels),
                   SHAPE(0, 1, 3, 2, 4, 5),
                   SHAPE(batch, size_of(x, 1) * block, size_of(x, 2) * block, channels));
}

/* A signal is taken as an image of width 1. `before` and `after` are padding or cropping. */
static Blocking read_blocking(const Call *call) {
    Value *x = operand_at(call, 0);
    Shape block = known_list(call, 1), amounts = known_list(call, 2);
    if (block.rank < 1 || block.rank > 2 || rank_of(x) != block.rank + 2)
        refuse_builtin(call, "blocks over other than 1 or 2 axes");
    expect_builtin(call, amounts.rank == 2 * block.rank, "two amounts per axis");
    Blocking blocking = {block.rank == 1 ? insert_axis(call->graph, x, 2) : x, NULL, SHAPE(1, 1), SHAPE(0, 0),
                         SHAPE(0, 0)};
    for (int64_t i = 0; i < block.rank; i++) {
        blocking.block.dims[i] = block.dims[i];
        blocking.before.dims[i] = amounts.dims[2 * i];
        blocking.after.dims[i] = amounts.dims[2 * i + 1];
        expect_builtin(call, block.dims[i] > 0 && amounts.dims[2 * i] >= 0 && amounts.dims[2 * i + 1] >= 0,
                       "positive blocks and amounts");
    }
    check_shape(call->cx, blocking.block);
    return blocking;
}

static Value *in_own_rank(const Call *call, Value *image) {
    return rank_of(operand_at(call, 0)) == 3 ? remove_axis(call->graph, image, 2) : image;
}

static Value *import_space_to_batch(Call *call) {
    Blocking blocking = read_blocking(call);
    const int64_t *block = blocking.block.dims, *before = blocking.before.dims, *after = blocking.after.dims;
    Value *x = pad(call->graph, blocking.source,
                   (Pad){SHAPE(0, before[0], before[1], 0), SHAPE(0, after[0], after[1], 0), 0});
    int64_t batch = size_of(x, 0), height = size_of(x, 1) / block[0], width = size_of(x, 2) / block[1];
    blocking.result =
        regroup(call->graph, x, SHAPE(batch, height, block[0], width, block[1], size_of(x, 3)),
                SHAPE(2, 4, 0, 1, 3, 5), SHAPE(block[0] * block[1] * batch, height, width, size_of(x, 3)));
    push(call->cx, &call->scope->importer->blockings, blocking);
    return in_own_rank(call, blocking.result);
}

/* Whether the shapes are equal, or differ only in which spatial axis is the one of size 1. */
static bool is_same_image(Shape a, Shape b, bool *is_turned) {
    *is_turned = !same_shape(a, b);
    return !*is_turned ||
           (same_shape(a, permute(b, SHAPE(0, 2, 1, 3))) && (a.dims[1] == 1 || a.dims[2] == 1));
}

static const Blocking *blocking_behind(const Importer *importer, const Value *value) {
    for (;; value = value->producer->inputs[0]) {
        for (int i = 0; i < importer->blockings.count; i++)
            if (importer->blockings.items[i].result == value) return &importer->blockings.items[i];
        if (!made_by(value, &op_reshape)) return NULL;
    }
}

/* TensorFlow writes a dilated convolution as a plain one between the two rearrangements. This gives its
 * result before cropping, or NULL. */
static Value *dilated_conv(const Call *call, const Blocking *back) {
    Graph *graph = call->graph;
    const Value *result = back->source;
    while (made_by(result, &op_reshape)) result = result->producer->inputs[0];
    const Node *node = made_by(result, &op_conv);
    const Blocking *forth = node ? blocking_behind(call->scope->importer, node->inputs[LINEAR_X]) : NULL;
    bool is_turned, is_turned_back;
    if (!forth || !same_shape(forth->block, back->block) || rank_of(result) != 4 ||
        !is_same_image(shape_of(node->inputs[LINEAR_X]), shape_of(forth->result), &is_turned) ||
        !is_same_image(shape_of(result), shape_of(back->source), &is_turned_back))
        return NULL;
    Linear linear = *(const Linear *)node->attributes;
    Window *window = &linear.window, plain = plain_window(2);
    Shape axes = is_turned ? SHAPE(1, 0) : SHAPE(0, 1),
          order = SHAPE(0, 1 + axes.dims[0], 1 + axes.dims[1], 3);
    if (!same_shape(window->stride, plain.stride) || !same_shape(window->dilation, plain.dilation) ||
        !same_shape(window->before, plain.before) || !same_shape(window->after, plain.after) ||
        !same_shape(permute(shape_of(result), order), shape_of(back->source)))
        return NULL;
    *window = (Window){plain.stride, forth->block, forth->before, forth->after};
    Value *inputs[LINEAR_INPUT_COUNT] = {forth->source, transpose(graph, node->inputs[LINEAR_WEIGHTS], order),
                                         node->inputs[LINEAR_BIAS], NULL, node->inputs[LINEAR_SCALES]};
    /* Padding that only fills the last block need not be computed. */
    for (int axis = 0; axis < 2; axis++)
        window->after.dims[axis] -= min_of(forth->after.dims[axis], back->after.dims[axis]);
    Node *dilated = add_node(graph, &op_conv, inputs, LINEAR_INPUT_COUNT, &linear);
    dilated->origin = node->origin;
    return dilated->outputs[0];
}

static Value *import_batch_to_space(Call *call) {
    Graph *graph = call->graph;
    Blocking blocking = read_blocking(call);
    const int64_t *block = blocking.block.dims;
    Shape from = shape_of(blocking.source);
    Shape full = SHAPE(from.dims[0] / shape_count(blocking.block), from.dims[1] * block[0],
                       from.dims[2] * block[1], from.dims[3]);
    Value *x = dilated_conv(call, &blocking);
    if (!x)
        x = regroup(graph, blocking.source,
                    SHAPE(block[0], block[1], full.dims[0], from.dims[1], from.dims[2], from.dims[3]),
                    SHAPE(2, 3, 0, 4, 1, 5), full);
    for (int axis = 0; axis < 2; axis++) {
        int64_t before = blocking.before.dims[axis];
        x = narrow(graph, x, axis + 1, before, full.dims[axis + 1] - before - blocking.after.dims[axis]);
    }
    return in_own_rank(call, x);
}

const Builtin tflite_blocks[] = {
    {"BATCH_TO_SPACE_ND", .import = import_batch_to_space},
    {"DEPTH_TO_SPACE", .import = import_depth_to_space},
    {"SPACE_TO_BATCH_ND", .import = import_space_to_batch},
    {"SPACE_TO_DEPTH", .import = import_space_to_depth},
    {0},
};
