/* The library's convolutions and pooling. The sizes of scratch here cover what its sources ask for, in every
 * build; init confirms them with the library that is linked. */
#include "base/arithmetic.h"
#include "hifi/layers.h"
#include "ops/pool.h"

enum { HEADER_BYTES = 96 }; /* its own state, and what it loses to alignment */

/* The input positions under so many outputs. */
static int64_t span(WindowAxis axis, int64_t outputs) {
    return (outputs - 1) * axis.stride + (axis.size - 1) * axis.dilation + 1;
}

static bool touches_along(WindowAxis axis) {
    return axis.before < span(axis, 1) && (axis.output - 1) * axis.stride - axis.before < axis.input;
}

bool touches_input(const Geometry *geometry) {
    return touches_along(geometry->y) && touches_along(geometry->x);
}

/* Whether no window reaches above or below the input. */
static bool has_whole_rows(const Geometry *geometry) {
    return geometry->y.before == 0 && span(geometry->y, geometry->y.output) <= geometry->y.input;
}

/* Where the library would copy all the weights into its scratch in every call, patches are faster and
 * smaller. In float it refuses a band lower than the window. */
bool suits_conv(const Job *job) {
    const Geometry *geometry = &job->layer.geometry;
    DType dtype = dtype_of(job->node->inputs[LINEAR_X]);
    if (job->layer.matrix.groups > 1 || !touches_input(geometry) ||
        job->layer.channels % (dtype == F32 ? 2 : 4))
        return false;
    if (dtype == F32) return has_whole_rows(geometry) && geometry->x.size <= geometry->x.input;
    return dtype == I8 || !is_hifi5(job->lowering) || geometry->x.before > 0 || geometry->x.output % 2;
}

/* Of about equal height, with a ring of input rows that fits the scratch which the lowering would like. */
static int64_t band_height(const Lowering *lowering, WindowAxis y, int64_t ring_row_bytes) {
    int64_t most = max_of((lowering->block_bytes / ring_row_bytes - span(y, 1)) / y.stride + 1, 4);
    if (lowering->block_bytes < lowering->isa->block_bytes &&
        span(y, most) * ring_row_bytes > lowering->block_bytes)
        most = 1;
    return divide_up(y.output, divide_up(y.output, most));
}

static void describe_window(Lowering *lowering, Step *step, const Geometry *geometry, View output,
                            int64_t block, int64_t scratch_bytes) {
    set_window_field(lowering, step, "window", geometry, step->operands.items[0], output);
    set_field(lowering, step, "block", block);
    add_checked_scratch(lowering, step, HEADER_BYTES + scratch_bytes);
}

/* The ring is rounded up to 16 bytes in whole rows. A band of one row of the input is turned upright. */
void describe_conv(const Job *job, Step *step) {
    WindowAxis y = job->layer.geometry.y, x = job->layer.geometry.x;
    int64_t pixel = job->layer.channels * dtype_size(job->x.type.dtype), spare_rows = pixel % 16 ? 3 : 0;
    int64_t block = band_height(job->lowering, y, x.size * pixel);
    int64_t upright = y.size == 1 ? max_of(span(x, x.output), x.before + x.input) + spare_rows : 0;
    describe_window(job->lowering, step, &job->layer.geometry, job->output, block,
                    pixel * max_of((span(y, block) + spare_rows) * x.size, upright));
}

void describe_depthwise(const Job *job, Step *step) {
    enum { BYTES_PER_CHANNEL_FOR_3X3 = 48 };
    WindowAxis y = job->layer.geometry.y, x = job->layer.geometry.x;
    int64_t size = dtype_size(job->x.type.dtype), taps = y.size * x.size;
    bool has_wide_lanes = is_hifi5(job->lowering) && size == 1;
    int64_t channels = round_up(size_of(job->node->outputs[0], -1), has_wide_lanes ? 16 : 4);
    int64_t row = x.size * channels * size, block = band_height(job->lowering, y, row);
    int64_t bytes = span(y, block) * row + taps * (has_wide_lanes ? channels : 4 * size);
    describe_window(job->lowering, step, &job->layer.geometry, job->output, block,
                    max_of(bytes, has_wide_lanes ? BYTES_PER_CHANNEL_FOR_3X3 * channels : 0));
}

static const char *pool_obstacle(const Lowering *lowering, const Node *node) {
    enum { MOST_EXACT_TAPS = 181 }; /* whose reciprocal in Q31 divides any sum of int16 exactly */
    Geometry geometry = pool_geometry(lowering->cx, node);
    WindowAxis y = geometry.y, x = geometry.x;
    if (y.dilation > 1 || x.dilation > 1) return "it has no dilated pooling";
    if (y.size > y.input || x.size > x.input) return "the window is larger than the input";
    if (!touches_input(&geometry)) return "a window lies wholly in the padding";
    if (size_of(node->inputs[0], -1) == 1) return "there is only one channel";
    if (node->op == &op_average_pool && dtype_of(node->inputs[0]) == I16 &&
        window_taps(&geometry) > MOST_EXACT_TAPS)
        return "its average of so many int16 is inexact";
    if (span(y, y.output) - y.before < y.size ||
        (lowering->keeps_lines && (!has_whole_rows(&geometry) || is_running_average(lowering->cx, node))))
        return "it refuses a band of rows that is lower than the window";
    return NULL;
}

static int64_t pool_scratch_bytes(const Lowering *lowering, const Node *node, const Geometry *geometry) {
    enum { TALLEST_SHORT_SUM = 127 };
    WindowAxis y = geometry->y, x = geometry->x;
    int64_t size = dtype_size(dtype_of(node->inputs[0])), channels = size_of(node->inputs[0], -1);
    if (node->op == &op_max_pool) {
        int64_t padded =
            2 * max_of(span(x, x.output), x.before + x.input) - x.input + (x.before ? 16 : 0) + x.size;
        return channels * (size == 1 && is_hifi5(lowering) ? padded : (x.input + 1) * max_of(size, 2));
    }
    if (size == 4) return 8 * x.input * channels + 4 * y.output * x.output;
    int64_t sum = size == 1 && y.size <= TALLEST_SHORT_SUM ? 2 : 4;
    return 4 * (y.output + x.output) + channels * (sum * x.input + 4 + max_of(size * x.input, sum));
}

static Step *lower_pool(Lowering *lowering, const Node *node) {
    Geometry geometry = pool_geometry(lowering->cx, node);
    View x = input_rows(lowering, node->inputs[0], DENSE),
         output = result_rows(lowering, node->outputs[0], DENSE);
    Step *step = CALL(lowering, typed_kernel(lowering, "hifi_pool.h", node->op->name, x.type.dtype),
                      geometry.y.output, x, output);
    describe_window(lowering, step, &geometry, output, geometry.y.output,
                    pool_scratch_bytes(lowering, node, &geometry));
    if (has_whole_rows(&geometry)) use_window_rows(lowering, step, &geometry, (View){0}, output);
    return step;
}

const Rule pool_rule = {pool_obstacle, lower_pool};
