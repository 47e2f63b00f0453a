/* A layer in slices of its output channels, for DMA. Each slice is lowered as a layer of its own, so this
 * knows nothing of how weights are packed. Slices that differ only in their constants become one step. */
#include "base/arithmetic.h"
#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/linear_lower.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* The slice's result and residual are dense tiles, for which these stand. */
typedef struct {
    Step *step;
    const Buffer *output, *residual;
} Part;

static Value *stand_in(Lowering *lowering, int id, Type type, View view) {
    Value *value = NEW(lowering->cx, Value);
    *value = (Value){.type = type, .id = id};
    lowering->placements[id].view = view;
    return value;
}

static Value *dense_tile(Lowering *lowering, int id, Type type, int64_t width) {
    type.shape = shape_with(type.shape, type.shape.rank - 1, width);
    return stand_in(lowering, id, type,
                    whole_buffer(new_buffer(lowering->program, IN_ARENA, type_bytes(type), NULL), type));
}

static Value *constant_rows(Lowering *lowering, int id, Value *whole, int64_t start, int64_t count) {
    Tensor tensor = constant_tensor(lowering->cx, whole);
    Type type = tensor.type;
    type.shape = shape_with(type.shape, 0, count);
    Value *value = stand_in(lowering, id, type, (View){0});
    value->is_constant = true;
    value->data = (char *)tensor.data + type_bytes(type) / (size_t)count * (size_t)start;
    return value;
}

/* Into a program of its own, which is then dropped. */
static Part lower_part(const Job *job, LayerLowerer *lower, int64_t start, int64_t width) {
    static const int constants[] = {LINEAR_WEIGHTS, LINEAR_BIAS, LINEAR_SCALES};
    Context *cx = job->lowering->cx;
    Program program = {
        .cx = cx, .isa = job->lowering->isa, .is_retrainable = job->lowering->program->is_retrainable};
    Placement *placements = NEW_ARRAY(cx, Placement, LINEAR_INPUT_COUNT + 1);
    Value *inputs[LINEAR_INPUT_COUNT] = {0};
    Node node = *job->node;
    Lowering lowering = *job->lowering;
    lowering.program = &program;
    lowering.placements = placements;
    lowering.packed = (Table){.cx = cx};
    lowering.slice_widths = NULL;
    lowering.node = &node;
    lowering.whole_layer = job->node;

    inputs[LINEAR_X] = stand_in(&lowering, LINEAR_X, node.inputs[LINEAR_X]->type, job->x);
    for (const int *i = constants; i < constants + COUNT_OF(constants); i++)
        if (node.inputs[*i]) inputs[*i] = constant_rows(&lowering, *i, node.inputs[*i], start, width);
    if (job->residual.buffer)
        inputs[LINEAR_RESIDUAL] = dense_tile(&lowering, LINEAR_RESIDUAL, job->residual.type, width);
    node.inputs = inputs;
    node.outputs[0] = dense_tile(&lowering, LINEAR_INPUT_COUNT, job->output.type, width);
    lower(&lowering, &node);
    assert(program.steps.count == 1);
    return (Part){program.steps.items[0], placements[LINEAR_INPUT_COUNT].view.buffer,
                  placements[LINEAR_RESIDUAL].view.buffer};
}

static bool are_alike(const Step *a, const Step *b) {
    if (!same_string(a->kernel->name, b->kernel->name) || a->fields.count != b->fields.count) return false;
    for (int i = 0; i < a->fields.count; i++)
        if (!same_string(a->fields.items[i].value, b->fields.items[i].value)) return false;
    for (int i = 0; i < a->operands.count; i++)
        if (!same_type(a->operands.items[i].type, b->operands.items[i].type)) return false;
    return true;
}

/* One operand of all the parts, end to end. Layers that share their weights share this too. */
static View joined_constants(const Job *job, const Part *parts, int count, int operand, int64_t start) {
    Lowering *lowering = job->lowering;
    View first = parts->step->operands.items[operand];
    int64_t each = shape_count(first.type.shape);
    assert(first.offset == 0 && first.buffer->bytes == type_bytes(first.type));
    Tensor joined = new_tensor(lowering->cx, plain_type(first.type.dtype, SHAPE(count * each)));
    for (int i = 0; i < count; i++)
        memcpy((char *)joined.data + (size_t)i * first.buffer->bytes,
               parts[i].step->operands.items[operand].buffer->data, first.buffer->bytes);

    const char *key =
        format(lowering->cx, "%d slices %d %" PRId64, job->node->inputs[LINEAR_WEIGHTS]->id, operand, start);
    View *view = table_get(&lowering->packed, key);
    if (view && same_type(view->type, joined.type) &&
        memcmp(view->buffer->data, joined.data, view->buffer->bytes) == 0) {
        release_tensor(lowering->cx, &joined);
        return *view;
    }
    view = NEW(lowering->cx, View);
    *view = stored(lowering, joined);
    table_set(&lowering->packed, key, view);
    return *view;
}

static void add_joined_step(const Job *job, const Part *parts, int count, int64_t start, int64_t width) {
    Lowering *lowering = job->lowering;
    Step *step = parts->step;
    int axis = job->output.type.shape.rank - 1;
    step->slices = count;
    step->macs *= count;
    step->channels.of = job->node->outputs[0];
    step->is_sliced = NEW_ARRAY(lowering->cx, bool, step->operands.count);
    for (int i = 1; i < step->operands.count; i++) {
        View *view = &step->operands.items[i];
        if (!view->buffer) continue;
        step->is_sliced[i] = true;
        if (view->buffer == parts->output || view->buffer == parts->residual) {
            *view = narrow_view(view->buffer == parts->output ? job->output : job->residual, axis, start,
                                count * width);
        } else if (view->buffer->storage == IN_WEIGHTS) {
            *view = joined_constants(job, parts, count, i, start);
        } else {
            *view = scratch(lowering, view->type.dtype, shape_count(view->type.shape));
            step->is_sliced[i] = false;
        }
    }
    push(lowering->cx, &lowering->program->steps, step);
}

bool lower_in_slices(const Job *job, LayerLowerer *lower) {
    const int64_t *widths = job->lowering->slice_widths,
                  width = widths ? widths[job->node->outputs[0]->id] : 0;
    if (width == 0) return false;
    int64_t columns = job->layer.matrix.columns;
    int count = (int)divide_up(columns, width), whole = (int)(columns / width);
    Part *parts = NEW_ARRAY(job->lowering->cx, Part, count);
    for (int i = 0; i < count; i++)
        parts[i] = lower_part(job, lower, i * width, min_of(width, columns - i * width));
    for (int first = 0, end; first < count; first = end) {
        for (end = first + 1; end < whole && are_alike(parts[first].step, parts[end].step);) end++;
        add_joined_step(job, parts + first, end - first, first * width,
                        min_of(width, columns - first * width));
    }
    return true;
}

void offer_slices(const Job *job, Step *step) {
    Value *const *inputs = job->node->inputs;
    bool has_constants =
        inputs[LINEAR_WEIGHTS]->is_constant && (!inputs[LINEAR_BIAS] || inputs[LINEAR_BIAS]->is_constant);
    if (!has_constants || job->layer.matrix.groups > 1 || !step->row_uses) return;
    if (!same_view(step->operands.items[0], job->x)) return;
    const Isa *isa = job->lowering->isa;
    const Packing *packing = is_integer_form(linear_form(job->node)) ? &isa->s8
                             : job->x.type.dtype == F16              ? &isa->f16
                                                                     : &isa->f32;
    step->channels = (OutputChannels){job->node->outputs[0], packing->granule, packing->panel};
}
