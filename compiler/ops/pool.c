#include "ops/pool.h"

#include "ops/checks.h"
#include "ops/rounding.h"
#include "ops/running_sum.h"

#include <math.h>

Geometry pool_geometry(Context *cx, const Node *node) {
    const Pool *pool = node->attributes;
    return window_geometry(cx, shape_of(node->inputs[0]), pool->size, &pool->window);
}

static bool has_integer_kernel(Context *cx, const Node *node) {
    Geometry geometry = pool_geometry(cx, node);
    return node->op == &op_max_pool || window_taps(&geometry) <= MAX_INTEGER_AVERAGE_TAPS;
}

static void infer_pool(Context *cx, Node *node) {
    const Value *x = node->inputs[0];
    Geometry geometry = pool_geometry(cx, node);
    require(cx, node, is_integer_data(x->type) ? has_integer_kernel(cx, node) : is_float(dtype_of(x)),
            "floats, or integers in an average of at most 1024");
    node->outputs[0]->type = with_shape(x->type, window_output_shape(shape_of(x), &geometry, size_of(x, -1)));
}

/* `pixels` are those of the window that lie inside the tensor. */
static double pool_window(const Node *node, const Tensor *x, const int64_t *pixels, int64_t count,
                          int64_t channel) {
    double best = is_quantized(x->type) ? (double)dtype_info(x->type.dtype)->min : -INFINITY, sum = 0;
    for (int64_t i = 0; i < count; i++) {
        double number = get_real(x, pixels[i] * size_of(node->inputs[0], -1) + channel);
        if (number > best || isnan(number)) best = number;
        sum += number;
    }
    if (node->op == &op_max_pool) return best;
    double mean = sum / fmax((double)count, 1);
    return is_quantized(x->type) ? round(mean) : mean;
}

static void evaluate_pool(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Geometry geometry = pool_geometry(cx, node);
    int64_t channels = size_of(node->inputs[0], -1);
    int64_t taps = window_taps(&geometry);
    Vector(int64_t) inside = {0};
    for (int64_t pixel = 0; pixel * channels < tensor_count(outputs); pixel++) {
        inside.count = 0;
        for (int64_t tap = 0; tap < taps; tap++) {
            int64_t source = window_source(&geometry, pixel, tap);
            if (source >= 0) push(cx, &inside, source);
        }
        for (int64_t c = 0; c < channels; c++)
            set_real(outputs, pixel * channels + c, pool_window(node, inputs, inside.items, inside.count, c));
    }
}

static bool covers_axis(WindowAxis axis) {
    return axis.output == 1 && axis.dilation == 1 && axis.size - axis.before >= axis.input;
}

bool is_running_average(Context *cx, const Node *node) {
    Geometry geometry = pool_geometry(cx, node);
    return node->op == &op_average_pool && is_quantized(node->inputs[0]->type) && geometry.batch == 1 &&
           geometry.y.input > 1 && covers_axis(geometry.y) && covers_axis(geometry.x);
}

static void lower_pool(Lowering *lowering, const Node *node) {
    static const Kernel kernels[][2] = {
        [F32] = {{"average_pool_f32", "pool_float.h", "vector.h", false},
                 {"max_pool_f32", "pool_float.h", "vector.h", false}},
        [F16] = {{"average_pool_f16", "pool_float.h", "convert_f16.h", false},
                 {"max_pool_f16", "pool_float.h", "convert_f16.h", false}},
        [I16] = {{"average_pool_s16", "pool_s16.h", "vector_int.h", false},
                 {"max_pool_s16", "pool_s16.h", "vector_int.h", false}},
        [I8] = {{"average_pool_s8", "pool_s8.h", "reduce_s8.h", false},
                {"max_pool_s8", "pool_s8.h", "reduce_s8.h", false}},
    };
    Geometry geometry = pool_geometry(lowering->cx, node);
    int channel_axis = rank_of(node->inputs[0]) - 1;
    View x = input_rows(lowering, node->inputs[0], channel_axis);
    View output = result_rows(lowering, node->outputs[0], channel_axis);
    if (lowering->keeps_lines && is_running_average(lowering->cx, node)) {
        Step *finish = lower_running_sum(lowering, x, geometry.y.input, output);
        set_field(lowering, finish, "divisor", geometry.y.input * geometry.x.input);
        return;
    }
    Step *step =
        CALL(lowering, &kernels[x.type.dtype][node->op == &op_max_pool], geometry.y.output, x, output);
    set_window_field(lowering, step, "window", &geometry, x, output);
    set_field(lowering, step, "channels", size_of(node->inputs[0], -1));
    step->division.row_granule = 1;
    use_window_rows(lowering, step, &geometry, (View){0}, output);
}

static bool has_empty_window(WindowAxis axis) {
    return axis.before > (axis.size - 1) * axis.dilation ||
           (axis.output - 1) * axis.stride - axis.before >= axis.input;
}

/* An integer average of nothing would be the stored 0, not the real one. */
static Value *quantize_pool(Graph *graph, const Node *node, const IntegerRequest *request) {
    Geometry geometry = pool_geometry(graph->cx, node);
    if (node->op == &op_average_pool && (has_empty_window(geometry.y) || has_empty_window(geometry.x)))
        return NULL;
    return has_integer_kernel(graph->cx, node) ? rebuild_node(graph, node, request->inputs)->outputs[0]
                                               : NULL;
}

static double window_terms(const Node *node) {
    Shape size = ((const Pool *)node->attributes)->size;
    return (double)size.dims[0] * (size.rank > 1 ? (double)size.dims[1] : 1);
}

#define POOL_OPERATOR(operator_name)                                                                         \
    .name = (operator_name), ATTRIBUTES(Pool, ATTRIBUTE(Pool, size, INTS), WINDOW_ATTRIBUTES(Pool)),         \
    .required_inputs = 1, .max_inputs = 1, .infer = infer_pool, .evaluate = evaluate_pool,                   \
    .terms = window_terms, .lower = lower_pool, .half_use = HALF_FOLLOWS, .integer_use = INTEGER_SAME_SCALE, \
    .quantize = quantize_pool

const Operator op_max_pool = {POOL_OPERATOR("max_pool")};
const Operator op_average_pool = {POOL_OPERATOR("average_pool")};

Value *max_pool(Graph *graph, Value *x, Pool pool) { return APPLY(graph, &op_max_pool, &pool, x); }
Value *average_pool(Graph *graph, Value *x, Pool pool) { return APPLY(graph, &op_average_pool, &pool, x); }
