#include "import/grids.h"

#include "ir/evaluate.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/fake_quantize.h"
#include "ops/index.h"
#include "ops/pool.h"
#include "ops/rounding.h"

#include <math.h>

/* How kernels hold a grid's numbers. */
typedef struct {
    Encoding encoding;
    float low, high; /* the grid's ends */
    bool is_centred; /* so its steps are not the grid's */
} KernelGrid;

static bool suits_kernels(Context *cx, const Grid *grid, KernelGrid *kernel) {
    double scale, zero_point;
    if (!uniform_constant(cx, grid->scale, &scale) || !uniform_constant(cx, grid->zero_point, &zero_point) ||
        !(fabs(zero_point) <= UINT16_MAX))
        return false;
    bool is_uint16 = grid->least == 0 && grid->most == UINT16_MAX;
    DType dtype = grid->stored == U8 ? I8 : is_uint16 ? I16 : grid->stored;
    Quantization own = {(float)scale, (int32_t)zero_point};
    int32_t shift = dtype == grid->stored ? 0 : (int32_t)dtype_info(dtype)->min; /* of unsigned numbers */
    *kernel = (KernelGrid){{dtype, {own.scale, own.zero_point + shift}},
                           dequantize_number(grid->least, own),
                           dequantize_number(grid->most, own),
                           false};
    kernel->is_centred = grid->may_centre && dtype == I16 && own.zero_point + shift != 0 && scale > 0;
    if (kernel->is_centred)
        kernel->encoding.quantization = (Quantization){fmaxf(-kernel->low, kernel->high) / INT16_MAX, 0};
    return is_integer_data(encoded_type(kernel->encoding, (Shape){0}));
}

static bool is_clamp_to(Context *cx, const Node *clamping, double low, double high) {
    return clamping && is_uniformly(cx, clamping->inputs[1], low) &&
           is_uniformly(cx, clamping->inputs[2], high);
}

/* Quantizers round again after each view. */
static bool is_clamped_already(Context *cx, const Value *x, KernelGrid kernel) {
    for (const Node *node = x->producer; node; node = node->inputs[0]->producer) {
        bool rounds_alike =
            node->op == &op_fake_quantize && same_encoding(faked_encoding(node), kernel.encoding);
        if (rounds_alike && is_clamp_to(cx, made_by(node->inputs[0], &op_clamp), kernel.low, kernel.high))
            return true;
        if (!rounds_alike && !node->op->is_view && node->op != &op_max_pool) break;
    }
    return false;
}

static Value *round_to_grid(Graph *graph, Value *x, KernelGrid kernel) {
    const DTypeInfo *info = dtype_info(kernel.encoding.dtype);
    bool is_whole = kernel.low == dequantize_number(info->min, kernel.encoding.quantization) &&
                    kernel.high == dequantize_number(info->max, kernel.encoding.quantization);
    if (!is_whole && !is_clamped_already(graph->cx, x, kernel)) x = clamp(graph, x, kernel.low, kernel.high);
    return fake_quantize(graph, x, kernel.encoding);
}

/* The integers are spelled out for whatever reads them. Usually only a dequantization does, and skips them.
 */
Value *quantize_to_grid(Graph *graph, Value *real, const Grid *grid) {
    KernelGrid kernel;
    bool is_rounded = !real->is_constant && suits_kernels(graph->cx, grid, &kernel) && !kernel.is_centred;
    if (is_rounded) real = round_to_grid(graph, real, kernel);
    Value *steps = add(graph, unary(graph, &op_round, divide(graph, real, grid->scale)), grid->zero_point);
    if (!is_rounded) steps = clamp(graph, steps, (double)grid->least, (double)grid->most);
    return cast(graph, steps, grid->stored);
}

/* A walk back from integers to the quantizations that made them. */
typedef struct {
    Graph *graph;
    const Grid *grid;
    KernelGrid kernel;
    int steps_left;
} Search;

/* The x for which the value is op(x), or op(x, number) if that is given. Else NULL. */
static Value *undo(Context *cx, const Value *value, const Operator *op, Value *number) {
    const Node *node = made_by(value, op);
    double want;
    if (!node || !number) return node ? node->inputs[0] : NULL;
    return uniform_constant(cx, number, &want) && is_uniformly(cx, node->inputs[1], want) ? node->inputs[0]
                                                                                          : NULL;
}

/* The floats from which `quantize_to_grid` made these steps, rounded; or NULL. */
static Value *rounded_source(const Search *search, const Value *steps) {
    Context *cx = search->graph->cx;
    const Grid *grid = search->grid;
    if (search->kernel.is_centred) {
        const Node *bounding = made_by(steps, &op_clamp);
        if (!is_clamp_to(cx, bounding, (double)grid->least, (double)grid->most)) return NULL;
        steps = bounding->inputs[0];
    }
    Value *rounded = undo(cx, steps, &op_add, grid->zero_point);
    Value *x = undo(cx, undo(cx, rounded, &op_round, NULL), &op_div, grid->scale);
    if (x && search->kernel.is_centred) return round_to_grid(search->graph, x, search->kernel);
    const Node *rounding = made_by(x, &op_fake_quantize);
    return rounding && same_encoding(faked_encoding(rounding), search->kernel.encoding) ? x : NULL;
}

/* The same for integers that were since moved about or picked from: the floats go the same way. */
static Value *real_twin(Search *search, const Value *steps) {
    const Node *node = steps->producer;
    bool keeps_numbers = dtype_of(steps) == search->grid->stored || dtype_of(steps) == F32;
    if (!node || !keeps_numbers || search->steps_left-- <= 0) return NULL;
    if (node->op == &op_cast) return real_twin(search, node->inputs[0]);
    bool is_concat = node->op == &op_concat;
    if (!is_concat && !node->op->is_view && node->op != &op_max_pool && node->op != &op_take)
        return rounded_source(search, steps);
    Value **inputs = duplicate(search->graph->cx, node->inputs, (size_t)node->input_count, sizeof(Value *));
    for (int i = 0; i < (is_concat ? node->input_count : 1); i++) {
        inputs[i] = real_twin(search, inputs[i]);
        if (!inputs[i]) return NULL;
    }
    Origin origin = search->graph->origin;
    search->graph->origin = node->origin;
    Value *twin = rebuild_node(search->graph, node, inputs)->outputs[0];
    search->graph->origin = origin;
    return twin;
}

static Value *scaled_steps(Graph *graph, Value *stored, const Grid *grid) {
    return multiply(graph, subtract(graph, cast(graph, stored, F32), grid->zero_point), grid->scale);
}

/* Weights stay on their grid, where integer kernels find it again. An FP16 layer rounds them itself. */
Value *scale_from_grid(Graph *graph, Value *stored, const Grid *grid) {
    Value *real = scaled_steps(graph, stored, grid);
    return grid->gives_halves && !real->is_constant ? unary(graph, &op_to_half, real) : real;
}

Value *dequantize_from_grid(Graph *graph, Value *stored, const Grid *grid) {
    enum { MAX_STEPS = 256 };
    KernelGrid kernel;
    bool is_rounded = suits_kernels(graph->cx, grid, &kernel);
    Value *real = is_rounded && !stored->is_constant
                      ? real_twin(&(Search){graph, grid, kernel, MAX_STEPS}, stored)
                      : NULL;
    if (real) return real;
    if (!is_rounded || kernel.is_centred || stored->is_constant) return scale_from_grid(graph, stored, grid);
    return fake_quantize(graph, scaled_steps(graph, stored, grid), kernel.encoding);
}
