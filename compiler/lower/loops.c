#include "lower/loops.h"

#include "base/text.h"
#include "ir/evaluate.h"
#include "program/rows.h"

/* More would run out of registers, and slow the C compiler down. */
enum { MAX_FUSED_NODES = 32 };

static bool uses_floats(const Node *node) {
    return is_float(dtype_of(node->inputs[0])) || is_float(dtype_of(node->outputs[0]));
}

bool is_widening(const Node *node) {
    return node && node->op->elementwise && dtype_of(node->inputs[0]) == F16 &&
           dtype_of(node->outputs[0]) == F32;
}

static bool can_compute_inside(const Node *node, const Node *loop) {
    DType dtype = dtype_of(node->outputs[0]);
    if (!node->op->elementwise || uses_floats(node) != uses_floats(loop)) return false;
    if (uses_floats(node) && !is_float(dtype) && dtype != BOOL) return false; /* float lanes cannot hold it */
    return is_widening(node) || same_shape(shape_of(node->outputs[0]), shape_of(loop->outputs[0]));
}

typedef struct {
    const Node *loop; /* the one that reads the value */
    int uses_inside;
    int fused_nodes; /* of the loop that the value ends */
} Readers;

void group_elementwise(Lowering *lowering, const Graph *graph) {
    Readers *readers = NEW_ARRAY(lowering->cx, Readers, graph->value_count);
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        const Node *node = graph->nodes.items[i], *loop = node;
        if (!node->op->elementwise || (lowering->library && !lowering->library->obstacle(lowering, node)))
            continue;
        const Value *value = node->outputs[0];
        const Readers *own = &readers[value->id];
        if (own->loop && own->uses_inside == value->uses && can_compute_inside(node, own->loop) &&
            readers[own->loop->outputs[0]->id].fused_nodes++ < MAX_FUSED_NODES)
            loop = lowering->placements[value->id].loop = own->loop;
        for (int j = 0; j < node->input_count; j++) {
            Readers *input = &readers[node->inputs[j]->id];
            if (!input->loop) input->loop = loop;
            input->uses_inside += input->loop == loop;
        }
    }
}

typedef struct {
    Lowering *lowering;
    Step *step;
    Shape shape;
    Vector(const Value *) values; /* of each term */
    Text operations;
} LoopBuilder;

static Term operand_term(LoopBuilder *builder, Value *value) {
    View view = broadcast_view(input_view(builder->lowering, value), builder->shape);
    push(builder->lowering->cx, &builder->step->operands, view);
    return (Term){.kind = TERM_OPERAND, .operand = builder->step->operands.count - 1};
}

static int term_of(LoopBuilder *builder, Value *value);

static Term function_term(LoopBuilder *builder, const Node *node) {
    Term term = {.kind = TERM_FUNCTION, .function = node->op->name, .argument_count = node->input_count};
    for (int i = 0; i < node->input_count; i++) term.arguments[i] = term_of(builder, node->inputs[i]);
    bool is_narrowing =
        dtype_of(node->outputs[0]) == F16 && dtype_of(node->inputs[node->input_count - 1]) != F16;
    if (is_narrowing && node != builder->lowering->node)
        term.function = "to_half"; /* else the store rounds */
    if (!is_narrowing && !is_widening(node))
        append(&builder->operations, "%s%s", builder->operations.length ? "+" : "", node->op->name);
    return term;
}

/* Narrow integers may be the stored numbers of a quantized constant. */
static bool may_be_retrained(const Lowering *lowering, const Value *constant) {
    DType dtype = dtype_of(constant);
    return lowering->program->is_retrainable && (is_float(dtype) || dtype == I8 || dtype == I16);
}

static int term_of(LoopBuilder *builder, Value *value) {
    for (int i = 0; i < builder->values.count; i++)
        if (builder->values.items[i] == value) return i;
    Lowering *lowering = builder->lowering;
    Term term;
    if (value == lowering->node->outputs[0] || lowering->placements[value->id].loop)
        term = function_term(builder, value->producer);
    else if (value->is_constant && count_of(value) == 1 && !may_be_retrained(lowering, value))
        term = (Term){.kind = TERM_NUMBER, .number = constant_tensor(lowering->cx, value)};
    else
        term = operand_term(builder, value);
    term.dtype = dtype_of(value);
    push(lowering->cx, &builder->step->loop.terms, term);
    push(lowering->cx, &builder->values, value);
    return builder->values.count - 1;
}

/* Writing over an operand is safe if the loop reads that memory nowhere else. */
static bool is_only_view_of_its_buffer(const Step *step, View view) {
    for (int i = 0; i < step->operands.count; i++)
        if (step->operands.items[i].buffer == view.buffer && !same_view(step->operands.items[i], view))
            return false;
    return true;
}

static int64_t last_stride(View view) { return view.strides.of[view.type.shape.rank - 1]; }

static bool has_half_instructions(const Step *step, const Term *term) {
    static const char *const functions[] = {"add", "sub", "mul", "minimum", "maximum", "clamp", "silu"};
    if (term->kind == TERM_NUMBER) return true;
    if (term->kind == TERM_OPERAND) return (uint64_t)last_stride(step->operands.items[term->operand]) <= 1;
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (same_string(term->function, functions[i])) return true;
    return false;
}

/* Any other loop on halves computes in float lanes. */
static bool computes_in_half(const Lowering *lowering, const Step *step) {
    for (int i = 0; i < step->loop.terms.count; i++) {
        const Term *term = &step->loop.terms.items[i];
        if (term->dtype != F16 || !has_half_instructions(step, term)) return false;
    }
    return lowering->isa->f16.patch == F16 &&
           last_stride(step->operands.items[step->operands.count - 1]) == 1;
}

void lower_elementwise(Lowering *lowering, const Node *node) {
    Value *result = node->outputs[0];
    if (lowering->placements[result->id].loop) return;
    Step *step = new_step(lowering, ROLE_COMPUTE);
    LoopBuilder builder = {lowering, step, shape_of(result), .operations = {.cx = lowering->cx}};
    term_of(&builder, result);
    step->loop.kind = uses_floats(node) ? LOOP_FLOAT : LOOP_INTEGER;
    step->operation = builder.operations.length ? builder.operations.data : "cast";
    if (same_string(step->operation, "cast")) step->role = ROLE_CONVERT;
    for (int i = 0; i < step->operands.count; i++)
        if (is_only_view_of_its_buffer(step, step->operands.items[i]))
            reuse_operand(lowering, result, step->operands.items[i]);
    push(lowering->cx, &step->operands, result_view(lowering, result));
    finish_loop(lowering, step);
    if (computes_in_half(lowering, step)) step->loop.kind = LOOP_HALF;
}

static bool reshape_operands(Step *step, Shape shape) {
    View *views = step->operands.items, reshaped;
    for (int i = 0; i < step->operands.count; i++)
        if (!reshape_view(views[i], shape, &reshaped)) return false;
    for (int i = 0; i < step->operands.count; i++) reshape_view(views[i], shape, &views[i]);
    return true;
}

static void make_innermost(Step *step, Shape shape, int innermost) {
    Shape order = {.rank = shape.rank};
    for (int axis = 0; axis < shape.rank; axis++) order.dims[axis] = axis + (axis >= innermost);
    order.dims[shape.rank - 1] = innermost;
    for (int i = 0; i < step->operands.count; i++)
        step->operands.items[i] = transpose_view(step->operands.items[i], order);
}

/* The lines of an image or a signal run along its first axis of any length. Returns whether that is now the
 * first. */
static bool lead_with_lines(Step *step) {
    Shape shape = step->operands.items[0].type.shape;
    while (shape.rank > 0 && shape.dims[0] == 1) shape = shape_remove(shape, 0);
    return shape.rank > 1 && reshape_operands(step, shape);
}

/* So that threads have rows to share. Returns whether there are any. */
static bool cut_into_lines(Step *step) {
    enum { MOST_LINES = 64, LEAST_LENGTH = 1024 };
    Shape shape = step->operands.items[0].type.shape;
    if (shape.rank > 1) return true;
    for (int64_t length = shape.dims[0], lines = MOST_LINES; lines > 1; lines--)
        if (length % lines == 0 && length / lines >= LEAST_LENGTH)
            return reshape_operands(step, SHAPE(lines, length / lines));
    return false;
}

bool simplify_loop(const Lowering *lowering, Step *step) {
    enum { SHORT_AXIS = 4 };
    int kept = lowering->keeps_lines && lead_with_lines(step);
    Shape shape = step->operands.items[0].type.shape;
    if (shape.rank == 0) reshape_operands(step, shape = SHAPE(1));
    for (int axis = shape.rank - 1; axis > kept; axis--) {
        Shape merged =
            shape_remove(shape_with(shape, axis - 1, shape_product(shape, axis - 1, axis + 1)), axis);
        if (reshape_operands(step, merged)) shape = merged;
    }
    int longest = shape.rank - 1;
    for (int axis = kept; axis < shape.rank; axis++)
        if (shape.dims[axis] > shape.dims[longest]) longest = axis;
    if (shape.dims[shape.rank - 1] < SHORT_AXIS) make_innermost(step, shape, longest);
    return lowering->is_threaded ? cut_into_lines(step) : kept;
}

void finish_loop(const Lowering *lowering, Step *step) {
    if (!simplify_loop(lowering, step)) return;
    step->rows = step->operands.items[0].type.shape.dims[0];
    use_rows_of_first_axis(lowering->cx, step);
}
