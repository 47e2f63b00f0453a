/* Elementwise arithmetic and functions. A float node that the library takes is not fused into a loop. */
#include "ops/elementwise.h"
#include "base/text.h"
#include "hifi/rules.h"
#include "ir/evaluate.h"
#include "lower/strided.h"
#include "ops/integer_binary.h"
#include "ops/integer_product.h"
#include "ops/views.h"
#include "program/rows.h"

#include <math.h>

enum { LIBRARY_RANK = 4, LEAST_ELEMENTS = 16 };

static const char *const TOO_FEW = "so few elements do not repay a call";

/* The shapes of both operands and the result, with neighbouring axes joined where they broadcast alike. */
typedef struct {
    Shape of[3];
} Shapes;

static Shapes joined_shapes(const Lowering *lowering, const Node *node) {
    const Value *values[] = {node->inputs[0], node->inputs[1], node->outputs[0]};
    Shapes shapes = {0};
    int rank = 0;
    for (int axis = 0; axis < rank_of(values[2]); axis++) {
        if (size_of(values[2], axis) == 1) continue;
        bool joins = rank > (lowering->keeps_lines ? 1 : 0);
        for (int i = 0; joins && i < 2; i++)
            joins = (shapes.of[i].dims[rank - 1] == 1) == (size_of(values[i], axis) == 1);
        rank += !joins;
        for (int i = 0; i < 3; i++) {
            int64_t *size = &shapes.of[i].dims[rank - 1];
            *size = (joins ? *size : 1) * size_of(values[i], axis);
            shapes.of[i].rank = rank;
        }
    }
    return rank ? shapes : (Shapes){{SHAPE(1), SHAPE(1), SHAPE(1)}};
}

static bool has_one_shape(const Node *node) {
    return same_shape(shape_of(node->inputs[0]), shape_of(node->inputs[1]));
}

static const char *shape_obstacle(const Lowering *lowering, const Node *node) {
    if (made_by(node->inputs[0], &op_broadcast) || made_by(node->inputs[1], &op_broadcast))
        return "it would need a repeated operand written out";
    return joined_shapes(lowering, node).of[2].rank > LIBRARY_RANK ? "it broadcasts over four axes at most"
                                                                   : NULL;
}

static Step *call_broadcasting(Lowering *lowering, const Node *node, const Kernel *kernel) {
    static const char *const fields[] = {"a_shape", "b_shape", "out_shape"};
    Shapes shapes = joined_shapes(lowering, node);
    View views[3];
    for (int i = 0; i < 2; i++) views[i] = input_rows(lowering, node->inputs[i], DENSE);
    for (int i = 0; i < 2 && views[0].buffer != views[1].buffer; i++)
        reuse_operand(lowering, node->outputs[0], views[i]);
    views[2] = result_rows(lowering, node->outputs[0], DENSE);
    for (int i = 0; i < 3; i++) reshape_view(views[i], shapes.of[i], &views[i]);

    Step *step = call_kernel(lowering, kernel, shapes.of[2].dims[0], views, COUNT_OF(views));
    if (lowering->keeps_lines && shapes.of[2].rank > 1) use_rows_of_first_axis(lowering->cx, step);
    set_field(lowering, step, "axis", LIBRARY_RANK - shapes.of[2].rank);
    for (int i = 0; i < 3; i++) {
        while (shapes.of[i].rank < LIBRARY_RANK)
            shapes.of[i] = shape_insert(lowering->cx, shapes.of[i], 0, 1);
        set_list_field(lowering, step, fields[i], shapes.of[i]);
    }
    return step;
}

/* float32 */

static const char *function_obstacle(const Lowering *lowering, const Node *node) {
    (void)lowering;
    return count_of(node->outputs[0]) < LEAST_ELEMENTS ? TOO_FEW : NULL;
}

static Step *lower_function(Lowering *lowering, const Node *node) {
    if (node->op == &op_sigmoid ||
        node->op == &op_tanh) /* they read their input twice, so it cannot be their result */
        result_rows(lowering, node->outputs[0], rank_of(node->outputs[0]) - 1);
    return call_on_dense_rows(lowering, typed_kernel(lowering, "hifi_rows.h", node->op->name, F32), 1,
                              (View){0});
}

const Rule float_function_rule = {function_obstacle, lower_function};

static const char *arithmetic_obstacle(const Lowering *lowering, const Node *node) {
    if (count_of(node->outputs[0]) < LEAST_ELEMENTS) return TOO_FEW;
    if (count_of(node->inputs[0]) == 1 || count_of(node->inputs[1]) == 1)
        return "arithmetic with one number is fused into a loop";
    if (!has_one_shape(node) && node->op != &op_sub && !is_hifi5(lowering))
        return "only the library for HiFi 5 broadcasts this";
    return shape_obstacle(lowering, node);
}

static Step *lower_arithmetic(Lowering *lowering, const Node *node) {
    if (has_one_shape(node))
        return call_on_dense_rows(lowering, typed_kernel(lowering, "hifi_rows.h", node->op->name, F32), 2,
                                  (View){0});
    const char *header = node->op == &op_sub ? "hifi_broadcast.h" : "hifi5_extras.h";
    return call_broadcasting(
        lowering, node,
        typed_kernel(lowering, header, format(lowering->cx, "broadcast_%s", node->op->name), F32));
}

const Rule float_arithmetic_rule = {arithmetic_obstacle, lower_arithmetic};

/* Whether the node keeps its first input between two numbers. */
static bool find_bounds(Context *cx, const Node *node, double *low, double *high) {
    *low = -INFINITY, *high = INFINITY;
    if (!same_shape(shape_of(node->inputs[0]), shape_of(node->outputs[0]))) return false;
    if (!uniform_constant(cx, node->inputs[1], node->op == &op_minimum ? high : low)) return false;
    return (node->op != &op_clamp || uniform_constant(cx, node->inputs[2], high)) && *low <= *high;
}

static const char *bound_obstacle(const Lowering *lowering, const Node *node) {
    double low, high;
    if (count_of(node->outputs[0]) < LEAST_ELEMENTS) return TOO_FEW;
    if (find_bounds(lowering->cx, node, &low, &high)) return NULL;
    if (node->op == &op_clamp || !has_one_shape(node)) return "its bounds must be two numbers";
    return is_hifi5(lowering) ? shape_obstacle(lowering, node)
                              : "only the library for HiFi 5 has it for floats";
}

static Step *lower_bound(Lowering *lowering, const Node *node) {
    double low, high;
    if (!find_bounds(lowering->cx, node, &low, &high))
        return call_on_dense_rows(lowering, typed_kernel(lowering, "hifi5_extras.h", node->op->name, F32), 2,
                                  (View){0});
    Step *step =
        call_on_dense_rows(lowering, typed_kernel(lowering, "hifi_rows.h", "clamp", F32), 1, (View){0});
    set_float_field(lowering, step, "low", (float)low);
    set_float_field(lowering, step, "high", (float)high);
    return step;
}

const Rule float_bound_rule = {bound_obstacle, lower_bound};

/* int8 and int16 */

static const char *integer_obstacle(const Lowering *lowering, const Node *node) {
    Type a = node->inputs[0]->type, b = node->inputs[1]->type;
    if (a.dtype != b.dtype || a.dtype != dtype_of(node->outputs[0]))
        return "it has no form that mixes int8 and int16";
    tine_scale scale = binary_arithmetic(node).scale;
    if (scale.shift > 0 &&
        (node->op != &op_integer_mul || !can_rescale((int64_t)greatest_steps(a) * greatest_steps(b), scale)))
        return "its rescaling could overflow";
    return shape_obstacle(lowering, node);
}

static Step *lower_integers(Lowering *lowering, const Node *node) {
    const char *name = node->op == &op_integer_add ? "add" : node->op == &op_integer_sub ? "sub" : "mul";
    Step *step = call_broadcasting(
        lowering, node, typed_kernel(lowering, "hifi_broadcast.h", name, dtype_of(node->outputs[0])));
    set_binary_fields(lowering, step, node);
    return step;
}

const Rule integer_arithmetic_rule = {integer_obstacle, lower_integers};

static const char *extreme_obstacle(const Lowering *lowering, const Node *node) {
    Encoding output = encoding_of(node->outputs[0]->type);
    tine_format format = binary_arithmetic(node).output;
    if (output.dtype != I8 || format.min > INT8_MIN || format.max < INT8_MAX || !has_one_shape(node) ||
        !same_encoding(encoding_of(node->inputs[0]->type), output) ||
        !same_encoding(encoding_of(node->inputs[1]->type), output))
        return "it only compares int8 tensors of one shape and scale";
    if (lowering->program->is_retrainable) return "the scales may come to differ";
    return shape_obstacle(lowering, node);
}

static Step *lower_extreme(Lowering *lowering, const Node *node) {
    const char *name = node->op == &op_integer_minimum ? "minimum" : "maximum";
    return call_on_dense_rows(lowering, typed_kernel(lowering, "hifi_rows.h", name, I8), 2, (View){0});
}

const Rule integer_extreme_rule = {extreme_obstacle, lower_extreme};
