/* Convolutions in one and two dimensions, and matrix products. */
#include "import/onnx/operators/layers.h"

#include "import/einsum.h"
#include "import/indexing.h"
#include "import/onnx/operators/windows.h"
#include "ops/linear.h"

static Shape read_kernel(OnnxCall *call, const Value *x, const Value *weights) {
    onnx_expect(call, rank_of(x) >= 3 && rank_of(weights) == rank_of(x) && count_of(weights) > 0);
    if (rank_of(x) > 4) onnx_refuse(call, "convolution in three dimensions");
    Shape kernel = spatial_sizes(weights);
    onnx_expect(call, !onnx_has(call, "kernel_shape") ||
                          same_shape(kernel, onnx_sizes(call, "kernel_shape", kernel.rank, 0, 1)));
    return kernel;
}

typedef Value *Convolution(Graph *graph, Value *x, Value *weights, Value *bias, Window window,
                           int64_t groups);

static Value *run_channels_last(OnnxCall *call, Convolution *convolution, Value *x, Value *weights,
                                Value *bias, Window window) {
    Graph *graph = call->graph;
    int last = rank_of(x) - 1;
    x = move_axis(graph, x, 1, last);
    weights = move_axis(graph, weights, 1, last);
    return move_axis(graph, convolution(graph, x, weights, bias, window, onnx_size(call, "group", 1, 1)),
                     last, 1);
}

Value *onnx_convolve(OnnxCall *call, Value *x, Value *weights, Value *bias) {
    Shape kernel = read_kernel(call, x, weights);
    return run_channels_last(call, conv, x, weights, bias, onnx_window(call, spatial_sizes(x), kernel));
}

static Value *import_conv(OnnxCall *call) {
    Value *x = onnx_input(call, 0), *weights = onnx_input(call, 1);
    return onnx_convolve(call, x, weights, onnx_optional_input(call, 2));
}

static Value *import_conv_transpose(OnnxCall *call) {
    Value *x = onnx_input(call, 0), *weights = onnx_input(call, 1);
    Shape kernel = read_kernel(call, x, weights), input = spatial_sizes(x);
    Window window = onnx_stated_window(call, kernel.rank);
    OnnxPadding padding = onnx_padding(call);
    Shape extra = onnx_sizes(call, "output_padding", kernel.rank, 0, 0);
    int listed = onnx_ints(call, "output_shape").count; /* some exporters list the batch and channels too */
    onnx_expect(call, listed == 0 || listed == kernel.rank || listed == rank_of(x));
    Shape wanted = onnx_sizes(call, "output_shape", listed, 0, 1);
    for (int axis = 0; axis < kernel.rank; axis++) {
        int64_t stride = window.stride.dims[axis];
        if (listed || padding == ONNX_SAME_UPPER || padding == ONNX_SAME_LOWER) {
            int64_t size = listed ? wanted.dims[listed - kernel.rank + axis] : input.dims[axis] * stride;
            int64_t full =
                (input.dims[axis] - 1) * stride + (kernel.dims[axis] - 1) * window.dilation.dims[axis] + 1;
            int64_t excess = full + extra.dims[axis] - size;
            window.before.dims[axis] = (max_of(excess, 0) + (padding != ONNX_SAME_UPPER)) / 2;
            window.after.dims[axis] = excess - window.before.dims[axis];
        }
        window.after.dims[axis] -= extra.dims[axis];
    }
    return run_channels_last(call, transposed_conv, x, weights, onnx_optional_input(call, 2), window);
}

Value *onnx_gemm(OnnxCall *call, Value *a, Value *b, Value *addend) {
    Graph *graph = call->graph;
    onnx_expect(call, rank_of(a) >= 1 && rank_of(b) == 2);
    if (onnx_flag(call, "transA", false) && rank_of(a) > 1)
        a = swap_axes(graph, a, rank_of(a) - 2, rank_of(a) - 1);
    if (onnx_flag(call, "transB", false)) b = swap_axes(graph, b, 0, 1);
    float alpha = onnx_float(call, "alpha", 1);
    if (dtype_of(a) != F32) onnx_refuse(call, "Gemm of integers");
    if (alpha == 1 && addend && count_of(a) > 0 && same_shape(shape_of(addend), SHAPE(size_of(b, 1))) &&
        b->is_constant)
        return dense(graph, a, swap_axes(graph, b, 0, 1), addend);
    Value *product = times(graph, matrix_product(graph, a, b), alpha);
    return addend ? add(graph, product, addend) : product;
}

static Value *import_gemm(OnnxCall *call) {
    Value *a = onnx_input(call, 0), *b = onnx_input(call, 1), *c = onnx_optional_input(call, 2);
    float beta = onnx_float(call, "beta", 1);
    return onnx_gemm(call, a, b, c && beta != 0 ? times(call->graph, c, beta) : NULL);
}

static Value *import_matmul(OnnxCall *call) {
    Value *a = onnx_input(call, 0), *b = onnx_input(call, 1);
    onnx_expect(call, dtype_of(a) == dtype_of(b));
    return matrix_product(call->graph, a, b);
}

const OnnxOperator onnx_layers[] = {
    ONNX("Conv", import_conv),
    ONNX("ConvTranspose", import_conv_transpose),
    ONNX("Gemm", import_gemm),
    ONNX("MatMul", import_matmul),
    {0},
};
