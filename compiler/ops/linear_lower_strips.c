/* int8 depthwise layers for runtime/isa/avx512/depthwise_strips_s8.h, which draws the layout. */
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/linear_lower.h"

enum { VECTOR = 64, SIDE = 3, PADDED_SIDE = 4, PARAMETERS = 3 };

static const Kernel kernel = {"depthwise_strips_s8", "depthwise_strips_s8.h", "depthwise_strips_s8.h", false};

static bool is_plain(WindowAxis axis) { return axis.size == SIDE && axis.dilation == 1 && axis.stride <= 2; }

bool suits_depthwise_strips(const Job *job) {
    return tuned_file(job->lowering->isa, kernel.header) && is_plain(job->layer.geometry.y) &&
           is_plain(job->layer.geometry.x);
}

/* Where the sums keep a lane. */
static int64_t place_of(int64_t lane) { return lane / 4 % 4 * 16 + lane / 16 * 4 + lane % 4; }

Step *lower_depthwise_strips(const Job *job) {
    Lowering *lowering = job->lowering;
    View x = depthwise_input(job);
    int32_t zero_point = x.type.quantization.zero_point;
    int64_t channels = size_of(job->node->outputs[0], -1), vectors = divide_up(channels, VECTOR);
    bool is_dense = pixel_stride(x) == channels && pixel_stride(job->output) == channels;
    int64_t together = is_dense && VECTOR % channels == 0 ? VECTOR / channels : 1;

    const int8_t *filters = constant_tensor(lowering->cx, job->node->inputs[LINEAR_WEIGHTS]).data;
    Tensor rows = channel_parameters(job, zero_point + lowering->isa->s8.input_offset);
    Tensor weights = new_tensor(lowering->cx, plain_type(I8, SHAPE(vectors, SIDE, VECTOR, PADDED_SIDE)));
    Tensor parameters = new_tensor(lowering->cx, plain_type(I32, SHAPE(vectors, PARAMETERS, VECTOR)));
    for (int64_t slot = 0; slot < together * channels; slot++) {
        int64_t channel = slot % channels, vector = slot / VECTOR, place = place_of(slot % VECTOR);
        for (int64_t tap = 0; tap < SIDE * SIDE; tap++)
            set_integer(&weights, ((vector * SIDE + tap / SIDE) * VECTOR + place) * PADDED_SIDE + tap % SIDE,
                        filters[channel * SIDE * SIDE + tap]);
        for (int64_t row = 0; row < PARAMETERS; row++)
            set_integer(&parameters, (vector * PARAMETERS + row) * VECTOR + place,
                        get_integer(&rows, row * channels + channel));
    }

    View packed = stored(lowering, weights);
    Step *step = CALL(lowering, &kernel, job->layer.geometry.y.output, x, packed,
                      stored(lowering, parameters), job->output);
    set_window_field(lowering, step, "window", &job->layer.geometry, x, job->output);
    set_field(lowering, step, "depthwise.channels", channels);
    set_field(lowering, step, "depthwise.input_zero_point", zero_point);
    set_output_field(lowering, step, "depthwise.output", narrow_output(job));
    set_field(lowering, step, "together", together);
    return step;
}
