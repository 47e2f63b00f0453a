/* Convolutions in one and two dimensions, and cutting images into patches and back. */
#include "import/pt2/aten/spatial.h"

#include "import/indexing.h"
#include "ops/linear.h"

static Window read_window(Call *call, Shape kernel) {
    int rank = kernel.rank;
    Window window = plain_window(rank);
    window.stride = sizes_or(call, "stride", rank, 1, 1);
    window.dilation = sizes_or(call, "dilation", rank, 1, 1);
    if (!is_string_argument(call, "padding")) {
        window.before = window.after = sizes_or(call, "padding", rank, 0, 0);
    } else if (choice_argument(call, "padding", (const char *[]){"valid", "same", NULL})) {
        for (int axis = 0; axis < rank; axis++) {
            int64_t total = (kernel.dims[axis] - 1) * window.dilation.dims[axis];
            window.before.dims[axis] = total / 2;
            window.after.dims[axis] = total - total / 2;
        }
    }
    return window;
}

/* The variant is transposed. */
static Value *import_convolution(Call *call) {
    Graph *graph = call->graph;
    Value *weights = tensor_argument(call, "weight"), *bias = optional_tensor(call, "bias");
    int rank = rank_of(weights) - 2;
    if (rank != 1 && rank != 2) refuse(call, "convolution in three dimensions");
    if (!is_float(dtype_of(weights))) refuse(call, "convolution of integers");
    Window window = read_window(call, shape_remove(shape_remove(shape_of(weights), 0), 0));
    Shape extra = sizes_or(call, "output_padding", rank, 0, 0);
    int64_t groups = size_or(call, "groups", 1, 1);
    bool is_transposed = flag_or(call, "transposed", call->row->variant);
    for (int axis = 0; axis < rank && is_transposed; axis++) window.after.dims[axis] -= extra.dims[axis];
    Value *x = channels_last(call, rank);
    weights = move_axis(graph, weights, 1, rank + 1);
    return channels_first(call,
                          (is_transposed ? transposed_conv : conv)(graph, x, weights, bias, window, groups));
}

/* Where each tap of each window lies in a padded image. */
typedef struct {
    Window window;
    Shape padded;     /* [height, width] */
    Value *positions; /* [taps, windows] */
} Patches;

static Patches patches_of(Call *call, Shape image) {
    Graph *graph = call->graph;
    Shape kernel = sizes_or(call, "kernel_size", 2, 0, 1);
    Patches patches = {read_window(call, kernel), image, integer_scalar(graph, I64, 0)};
    for (int axis = 0; axis < 2; axis++) {
        int64_t size = patches.padded.dims[axis] += 2 * patches.window.before.dims[axis];
        int64_t stride = patches.window.stride.dims[axis], dilation = patches.window.dilation.dims[axis];
        int64_t slack = size - (kernel.dims[axis] - 1) * dilation - 1;
        expect(call, slack >= 0);
        Value *taps = times(graph, iota_along(graph, kernel.dims[axis], axis, 4), (double)dilation);
        Value *along = add(graph, taps,
                           times(graph, iota_along(graph, slack / stride + 1, axis + 2, 4), (double)stride));
        patches.positions = add(graph, times(graph, patches.positions, (double)size), along);
    }
    check_shape(call->cx, patches.padded);
    patches.positions = merge_axes(graph, merge_axes(graph, patches.positions, 2, 4), 0, 2);
    return patches;
}

/* Pads or, with a sign of -1, crops the last two axes. */
static Value *with_border(Graph *graph, Value *x, Shape border, int sign) {
    for (int i = 0; i < 2; i++)
        x = pad_axis(graph, x, rank_of(x) - 2 + i, sign * border.dims[i], sign * border.dims[i], PAD_ZEROS);
    return x;
}

static Value *import_im2col(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call);
    int rows = rank_of(x) - 2;
    expect(call, rows >= 1);
    Patches patches = patches_of(call, SHAPE(size_of(x, -2), size_of(x, -1)));
    Value *pixels = merge_axes(graph, with_border(graph, x, patches.window.before, 1), rows, rows + 2);
    return merge_axes(graph, take(graph, pixels, patches.positions, rows), rows - 1, rows + 1);
}

static Value *import_col2im(Call *call) {
    Graph *graph = call->graph;
    Patches patches = patches_of(call, sizes_or(call, "output_size", 2, 0, 1));
    Shape shape = result_shape(call);
    expect(call, shape.rank >= 3);
    int64_t planes = shape_product(shape, 0, shape.rank - 2);
    Value *columns = reshape(graph, operand(call, "self", F32), SHAPE(planes, count_of(patches.positions)));
    Value *zeros = filled(graph, F32, SHAPE(planes, shape_count(patches.padded)), 0);
    Value *sums = put(graph, zeros, flatten(graph, patches.positions), columns, (Scatter){1, true});
    sums = reshape(graph, sums, shape_insert(call->cx, patches.padded, 0, planes));
    return reshape(graph, with_border(graph, sums, patches.window.before, -1), shape);
}

const AtenOperator aten_convolutions[] = {
    ATEN("conv1d", import_convolution),
    ATEN("conv2d", import_convolution),
    ATEN("convolution", import_convolution),
    ATEN("conv_transpose1d", import_convolution, .variant = true),
    ATEN("conv_transpose2d", import_convolution, .variant = true),
    ATEN("im2col", import_im2col, LINEAR),
    ATEN("col2im", import_col2im, LINEAR),
    {0},
};
