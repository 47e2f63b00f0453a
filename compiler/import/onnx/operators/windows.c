#include "import/onnx/operators/windows.h"

#include "base/arithmetic.h"

OnnxPadding onnx_padding(OnnxCall *call) {
    return (OnnxPadding)onnx_choice(call, "auto_pad",
                                    (const char *[]){"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", NULL});
}

Window onnx_stated_window(OnnxCall *call, int spatial_rank) {
    Window window = plain_window(spatial_rank);
    window.stride = onnx_sizes(call, "strides", spatial_rank, 1, 1);
    window.dilation = onnx_sizes(call, "dilations", spatial_rank, 1, 1);
    Shape pads = onnx_sizes(call, "pads", 2 * spatial_rank, 0, 0);
    for (int axis = 0; axis < spatial_rank && onnx_padding(call) == ONNX_STATED; axis++) {
        window.before.dims[axis] = pads.dims[axis];
        window.after.dims[axis] = pads.dims[spatial_rank + axis];
    }
    return window;
}

Window onnx_window(OnnxCall *call, Shape input, Shape kernel) {
    Window window = onnx_stated_window(call, kernel.rank);
    OnnxPadding padding = onnx_padding(call);
    if (padding == ONNX_STATED || padding == ONNX_VALID) return window;
    for (int axis = 0; axis < kernel.rank; axis++) {
        int64_t size = input.dims[axis], stride = window.stride.dims[axis];
        int64_t reach = (kernel.dims[axis] - 1) * window.dilation.dims[axis] + 1;
        int64_t total = max_of((divide_up(size, stride) - 1) * stride + reach - size, 0);
        window.before.dims[axis] = (total + (padding == ONNX_SAME_LOWER)) / 2;
        window.after.dims[axis] = total - window.before.dims[axis];
    }
    return window;
}
