#include "data/recordings.h"

#include "program/timing.h"

#include <inttypes.h>

FrameLayout frame_layout(Type type, int time_axis) {
    Shape shape = type.shape;
    int64_t count = shape_count(shape);
    if (count == 0 || !(is_float(type.dtype) || is_quantized(type))) return (FrameLayout){0};
    if (count == 1) return (FrameLayout){1, 1, 1, 0};
    int axis = time_axis, other_axes = 0;
    for (int i = shape.rank - 1; time_axis == NO_AXIS && i >= 0; i--)
        if (axis == NO_AXIS || shape.dims[i] > shape.dims[axis]) axis = i;
    for (int i = 0; i < shape.rank; i++) other_axes += i != axis && shape.dims[i] > 1;
    if (other_axes > 1) return (FrameLayout){0};
    int64_t length = shape.dims[axis], inner = shape_product(shape, axis + 1, shape.rank);
    return (FrameLayout){length, count / length, inner, inner > 1 ? 1 : length};
}

FrameLayout input_layout(const Graph *graph, int time_axis, const char *name, int64_t channels) {
    const Ports *ports = &graph->inputs;
    if (ports->count != 1)
        fail(graph->cx, "%s is a recording, but the model has %d inputs; give them in an .npz", name,
             ports->count);
    Type type = ports->items[0].value->type;
    FrameLayout layout = frame_layout(type, time_axis);
    if (time_axis == NO_AXIS && layout.channels > 1 && layout.channels != channels &&
        layout.length == channels)
        layout = (FrameLayout){layout.channels, layout.length, layout.channel_stride, layout.time_stride};
    if (layout.channels != 1 && layout.channels != channels)
        fail(graph->cx,
             "%s is a recording with %" PRId64
             " channel(s), but the input %s is %s, not samples of that; give its "
             "features in an .npz",
             name, channels, ports->items[0].name, type_text(graph->cx, type));
    if (channels > layout.channels)
        note(graph->cx, "of a recording with %" PRId64 " channels, the model hears the mean", channels);
    return layout;
}

Tensor frame_tensor(Context *cx, Type type, FrameLayout layout, const float *sound, int64_t frames,
                    int64_t channels) {
    Tensor frame = new_tensor(cx, plain_type(F32, type.shape));
    float *numbers = frame.data, share = (float)layout.channels / (float)channels;
    for (int64_t i = 0; i < frames * channels; i++)
        numbers[i / channels * layout.time_stride + i % layout.channels * layout.channel_stride] +=
            sound[i] * share;
    if (type.dtype == F32) return frame;
    Tensor stored = is_quantized(type) ? quantize_tensor(cx, &frame, encoding_of(type))
                                       : convert_tensor(cx, &frame, type.dtype);
    release_tensor(cx, &frame);
    return stored;
}

float sound_at(const Tensor *tensor, FrameLayout layout, int64_t index) {
    int64_t at =
        index / layout.channels * layout.time_stride + index % layout.channels * layout.channel_stride;
    return is_quantized(tensor->type) ? dequantize_number(get_integer(tensor, at), tensor->type.quantization)
                                      : (float)get_real(tensor, at);
}
