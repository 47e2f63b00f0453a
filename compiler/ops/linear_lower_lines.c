/* int8 layers for the kernels that work on copies of whole lines. */
#include "../../runtime/kernels/line_s8.h"
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/linear_lower.h"

/* As tine_lines_of has it. */
typedef struct {
    WindowAxis along;
    int64_t column_bytes;
    int64_t strip, strip_bytes; /* its output pixels, and the input under them */
} Lines;

/* Strips of about equal width whose lines fit the block, unless their overlap would then be most of them. */
static Lines plan_lines(const Job *job, int64_t channels) {
    WindowAxis x = job->layer.geometry.x, y = job->layer.geometry.y;
    bool is_signal = x.input == 1 && x.output == 1 && x.size == 1 && x.before == 0;
    WindowAxis along = is_signal ? y : x;
    int64_t column_bytes = (is_signal ? 1 : y.size) * channels, reach = (along.size - 1) * along.dilation + 1;
    int64_t fitting = (job->lowering->block_bytes / column_bytes - reach) / along.stride + 1;
    int64_t widest = max_of(fitting, divide_up(2 * reach, along.stride));
    int64_t strip =
        min_of(round_up(divide_up(along.output, divide_up(along.output, widest)), 2), along.output);
    return (Lines){along, column_bytes, strip, ((strip - 1) * along.stride + reach) * column_bytes};
}

/* Depthwise */

static const int8_t *filters_of(const Job *job) {
    return constant_tensor(job->lowering->cx, job->node->inputs[LINEAR_WEIGHTS]).data;
}

bool suits_depthwise_lines(const Job *job) {
    if (!job->lowering->isa->has_depthwise_lines) return false;
    const int8_t *weights = filters_of(job);
    int64_t taps = job->layer.matrix.depth;
    for (int64_t i = 1; i < count_of(job->node->inputs[LINEAR_WEIGHTS]); i++)
        if (i % taps % 2 && weights[i] == INT8_MIN && weights[i - 1] == INT8_MIN) return false;
    return true;
}

/* runtime/kernels/line_s8.h draws the layout. */
static Tensor pack_filters(const Job *job, const Tensor *parameters) {
    int64_t channels = parameters->type.shape.dims[1], taps = job->layer.matrix.depth;
    int64_t groups = divide_up(channels, TINE_LINE_GROUP), bytes = tine_line_group_bytes((int32_t)taps);
    Tensor packed = new_tensor(job->lowering->cx, plain_type(I8, SHAPE(groups, bytes)));
    const int8_t *weights = filters_of(job);
    const int32_t *biases = parameters->data, *multipliers = biases + channels,
                  *shifts = multipliers + channels;
    for (int64_t slot = 0; slot < groups * TINE_LINE_GROUP; slot++) {
        int64_t channel = slot % channels;
        int32_t lane = (int32_t)(slot % TINE_LINE_GROUP);
        int32_t *group = (void *)((int8_t *)packed.data + slot / TINE_LINE_GROUP * bytes);
        group[tine_line_parameter(TINE_LINE_BIAS, lane)] = biases[channel];
        group[tine_line_parameter(TINE_LINE_MULTIPLIER, lane)] = multipliers[channel];
        group[tine_line_parameter(shifts[channel] > 0 ? TINE_LINE_LEFT_SHIFT : TINE_LINE_RIGHT_SHIFT, lane)] =
            shifts[channel];
        int8_t *to = (int8_t *)&group[tine_line_parameter(TINE_LINE_PARAMETERS, 0)] + lane;
        for (int64_t tap = 0; tap < taps; tap++) to[tap * TINE_LINE_GROUP] = weights[channel * taps + tap];
    }
    return packed;
}

static bool is_rectified(tine_output_s8 output, const Tensor *parameters) {
    int64_t channels = parameters->type.shape.dims[1];
    for (int64_t channel = 0; channel < channels; channel++)
        if (get_integer(parameters, 2 * channels + channel) > 0) return false;
    return output.zero_point == INT8_MIN && output.min == INT8_MIN && output.max == INT8_MAX;
}

Step *lower_depthwise_lines(const Job *job) {
    static const Kernel kernel = {"depthwise_lines_s8", "depthwise_lines_s8.h", "depthwise_line_s8.h", false};
    Lowering *lowering = job->lowering;
    const Geometry *geometry = &job->layer.geometry;
    View x = depthwise_input(job);
    int32_t zero_point = x.type.quantization.zero_point;
    Tensor parameters = channel_parameters(job, zero_point);
    int64_t channels = size_of(job->node->outputs[0], -1);
    Lines lines = plan_lines(job, channels);

    View filters = stored(lowering, pack_filters(job, &parameters));
    View offsets = scratch(lowering, I32, round_up(window_taps(geometry), 2));
    View ring = scratch(lowering, I8, lines.strip_bytes + TINE_LINE_GROUP);
    Step *step = CALL(lowering, &kernel, geometry->y.output, x, filters, job->output, offsets, ring);
    set_window_field(lowering, step, "window", geometry, x, job->output);
    set_field(lowering, step, "depthwise.channels", channels);
    set_field(lowering, step, "depthwise.input_zero_point", zero_point);
    set_output_field(lowering, step, "depthwise.output", narrow_output(job));
    set_field(lowering, step, "strip", lines.strip);
    set_field(lowering, step, "is_rectified", is_rectified(narrow_output(job), &parameters));
    return step;
}

/* Convolution */

/* It must move fewer vectors than gathering would, and a line must be long enough to repay loading the
 * weights. */
bool suits_conv_columns(const Job *job) {
    enum { SHORTEST_LINE = 8 };
    const Packing *packing = &job->lowering->isa->s8;
    int64_t channels = job->layer.channels, vector = packing->depth_group;
    WindowAxis along = plan_lines(job, channels).along;
    return packing->takes_any_rows && job->layer.matrix.groups == 1 && along.dilation == 1 &&
           along.size > along.stride &&
           along.output >= min_of(SHORTEST_LINE, output_pixels(&job->layer.geometry)) &&
           along.stride * divide_up(channels, vector) <= divide_up(along.size * channels, vector);
}

Step *call_conv_columns(const Job *job, View parameters) {
    static const Kernel kernel = {"conv_columns_s8", "conv_columns_s8.h", "gemm_s8.h", false};
    Lowering *lowering = job->lowering;
    Lines lines = plan_lines(job, job->layer.channels);
    Packing packing = lowering->isa->s8;
    packing.goes_down_columns = true;
    View weights = packed_weights(lowering, job->node->inputs[LINEAR_WEIGHTS], 1, &packing);
    View columns = scratch(lowering, packing.patch, lines.strip_bytes);
    Step *step = CALL(lowering, &kernel, job->layer.geometry.y.output, job->x, weights, parameters,
                      job->output, columns);
    set_window_field(lowering, step, "window", &job->layer.geometry, job->x, job->output);
    set_field(lowering, step, "channels", job->layer.channels);
    set_field(lowering, step, "input_zero_point", job->x.type.quantization.zero_point);
    set_field(lowering, step, "strip", lines.strip);
    set_field(lowering, step, "gemm.a_stride", lines.along.stride * lines.column_bytes);
    return step;
}
