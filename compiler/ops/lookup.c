/* Any function of one quantized tensor, by table. */
#include "lower/strided.h"
#include "ops/checks.h"
#include "ops/quantized.h"
#include "ops/rounding.h"

#include <math.h>
#include <stdlib.h>

/* An I16 input's points are every magnitude up to 2 * PER_DOUBLING, and from there this many per doubling. */
enum { PER_DOUBLING = 64, MIDDLE = 641 };

int table_size(DType input) { return input == I8 ? 256 : 2 * MIDDLE + 1; }

int32_t table_point(DType input, int index) {
    if (input == I8) return INT8_MIN + index;
    int distance = abs(index - MIDDLE), shift = distance < 2 * PER_DOUBLING ? 0 : distance / PER_DOUBLING - 1;
    return (index < MIDDLE ? -1 : 1) * ((distance - shift * PER_DOUBLING) << shift);
}

static void infer_lookup(Context *cx, Node *node) {
    const Value *x = node->inputs[0], *table = node->inputs[1];
    require_integer_data(cx, node, x);
    require_integer_data(cx, node, table);
    require(cx, node, table->is_constant && has_shape(table, SHAPE(table_size(dtype_of(x)))),
            "a constant table of 256 entries for int8, or 1283 for int16");
    node->outputs[0]->type = with_shape(table->type, shape_of(x));
}

/* The result for every I16 input, from -32768 up: straight lines outwards from each point to the next. */
static Tensor interpolated(Context *cx, const Tensor *table) {
    Tensor full = new_tensor(cx, with_shape(table->type, SHAPE(UINT16_MAX + 1)));
    for (int direction = -1; direction <= 1; direction += 2) {
        for (int near = MIDDLE; abs(near - MIDDLE) < MIDDLE; near += direction) {
            int32_t start = table_point(I16, near), length = abs(table_point(I16, near + direction) - start);
            double first = get_real(table, near), rise = get_real(table, near + direction) - first;
            for (int32_t i = 0, x = start; i < length && x >= INT16_MIN && x <= INT16_MAX;
                 i++, x += direction)
                set_real(&full, x - INT16_MIN, first + floor(rise * i / length + 0.5));
        }
    }
    return full;
}

static void evaluate_lookup(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)node;
    DType dtype = inputs->type.dtype;
    Tensor full = dtype == I16 ? interpolated(cx, &inputs[1]) : inputs[1];
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_integer(outputs, i, get_integer(&full, get_integer(inputs, i) - dtype_info(dtype)->min));
    if (dtype == I16) release_tensor(cx, &full);
}

static void lower_lookup(Lowering *lowering, const Node *node) {
    static const Kernel bytes = {"lookup_s8", "elementwise_s8.h", "map_s8.h", false};
    static const Kernel any = {"lookup_int", "unary_int.h", "lookup.h", false};
    View table = input_rows(lowering, node->inputs[1], DENSE);
    if (dtype_of(node->inputs[0]) == I8 && table.type.dtype == I8) {
        call_on_dense_rows(lowering, &bytes, 1, table);
        return;
    }
    Step *step = call_strided(lowering, &any, 1, table);
    set_format_field(lowering, step, "input", format_of(node->inputs[0]->type));
    set_format_field(lowering, step, "output", format_of(table.type));
}

const Operator op_lookup = {
    .name = "lookup",
    .required_inputs = 2,
    .max_inputs = 2,
    .infer = infer_lookup,
    .evaluate = evaluate_lookup,
    .lower = lower_lookup,
};

Value *lookup(Graph *graph, Value *x, Value *table) { return APPLY(graph, &op_lookup, NULL, x, table); }
