/* Recurrent layers as one kernel call for the whole sequence. */
#include "base/arithmetic.h"
#include "base/text.h"
#include "lower/gemm.h"
#include "lower/half_products.h"
#include "ops/linear_lower.h"
#include "ops/recurrent_layer.h"

#include <assert.h>

static Step *lower_float(Lowering *lowering, const Node *node, const Sequence *sequence) {
    static const Kernel plain = {"recurrent_f32", "recurrent_f32.h", "vector.h", false};
    static const Kernel w8 = {"recurrent_w8", "recurrent_f32.h", "vector.h", false};
    Value *const *inputs = node->inputs;
    RecurrentLayer n = sequence->n;
    int64_t columns = n.gates * n.cells;
    View bias = input_rows(lowering, inputs[RECURRENT_BIAS], DENSE);
    FloatWeights weights = float_weights(lowering, inputs[RECURRENT_WEIGHTS], 1), projection = {0};
    if (inputs[RECURRENT_PROJECTION]) projection = float_weights(lowering, inputs[RECURRENT_PROJECTION], 1);
    View scales[] = {input_rows(lowering, inputs[RECURRENT_SCALES], DENSE),
                     input_rows(lowering, inputs[RECURRENT_PROJECTION_SCALES], DENSE)};
    View work = scratch(lowering, F32, n.batch * columns);

    Step *step = CALL(lowering, inputs[RECURRENT_SCALES] ? &w8 : &plain, NO_ROWS, sequence->gates,
                      sequence->hidden, sequence->first_cells, weights.view, bias, projection.view,
                      sequence->output, sequence->cells, work);
    for (int i = 0; step->kernel == &w8 && i < COUNT_OF(scales); i++)
        push(lowering->cx, &step->operands, scales[i]);
    set_gemm_field(lowering, step, "recurrence",
                   plain_gemm(n.width, columns, n.width, weights.stride, columns));
    set_float_field(lowering, step, "cell_clip", ((const Recurrent *)node->attributes)->cell_clip);
    if (projection.view.buffer)
        set_gemm_field(lowering, step, "projection",
                       plain_gemm(n.cells, n.width, columns, projection.stride, n.width));
    return step;
}

static Step *lower_halves(Lowering *lowering, const Node *node, const Sequence *sequence) {
    static const Kernel kernel = {"recurrent_f16", "recurrent_f16.h", "convert_f16.h", false};
    Value *const *inputs = node->inputs;
    RecurrentLayer n = sequence->n;
    int64_t columns = n.gates * n.cells;
    HalfGemm recurrence = half_gemm(lowering, n.batch, n.width, columns, n.width, plain_finish(columns));
    HalfGemm projecting = half_gemm(lowering, n.batch, n.cells, n.width, columns, plain_finish(n.width));
    View bias = input_rows(lowering, inputs[RECURRENT_BIAS], DENSE), none = {0};
    View weights = half_weights(lowering, inputs[RECURRENT_WEIGHTS], 1);
    View projection =
        inputs[RECURRENT_PROJECTION] ? half_weights(lowering, inputs[RECURRENT_PROJECTION], 1) : none;
    View shares = scratch(lowering, F16, n.batch * columns);
    View wide_cells = n.kind == CELL_LSTM ? scratch(lowering, F32, n.batch * n.cells) : none;
    View work = scratch(lowering, F32,
                        max_of(half_scratch_count(lowering, recurrence, false),
                               half_scratch_count(lowering, projecting, false)));

    Step *step = CALL(lowering, &kernel, NO_ROWS, sequence->gates, sequence->hidden, sequence->first_cells,
                      weights, bias, projection, sequence->output, sequence->cells, shares, wide_cells, work);
    set_half_gemm_field(lowering, step, "recurrence", recurrence);
    set_float_field(lowering, step, "cell_clip", ((const Recurrent *)node->attributes)->cell_clip);
    if (projection.buffer) set_half_gemm_field(lowering, step, "projection", projecting);
    return step;
}

/* Of tine_conv_wide, besides its input and its output. */
enum { PRODUCT_OPERANDS = 4 };

/* Lowers a product as a layer of its own, and then makes that step a part of the outer one, which finds the
 * input and the output itself. */
static void embed_product(Lowering *lowering, Step *outer, const char *name, const Node *product) {
    Context *cx = lowering->cx;
    Job job = linear_job(lowering, product);
    Buffer elsewhere = {0};
    job.x = whole_buffer(&elsewhere, product->inputs[LINEAR_X]->type);
    job.output = whole_buffer(&elsewhere, product->outputs[0]->type);
    require_safe_sums(cx, product);
    const Step *inner = lower_wide_linear(&job);
    lowering->program->steps.count--;
    assert(inner->operands.count == PRODUCT_OPERANDS + 2);
    for (int i = 0; i < inner->operands.count; i++)
        if (inner->operands.items[i].buffer != &elsewhere)
            push(cx, &outer->operands, inner->operands.items[i]);
    for (int i = 0; i < inner->fields.count; i++) push(cx, &outer->fields, inner->fields.items[i]);
    nest_fields(lowering, outer, outer->fields.count - inner->fields.count, name);
}

static Step *lower_integer(Lowering *lowering, const Node *node, const Sequence *sequence) {
    static const Kernel kernel = {"recurrent_int", "recurrent_int.h", "gemm_s16.h", false};
    RecurrentLayer n = sequence->n;
    StepProduct products[2];
    const Node *projection = projection_of(lowering->cx, node, products + 1);
    View shares = scratch(lowering, I16, n.batch * n.gates * n.cells), none = {0};
    View unprojected = projection ? scratch(lowering, I16, n.batch * n.cells) : none;
    Step *step = CALL(lowering, &kernel, NO_ROWS, sequence->gates, sequence->hidden, sequence->first_cells,
                      sequence->output, sequence->cells, shares, unprojected);
    set_cell_fields(lowering, step, node);
    embed_product(lowering, step, "recurrence", recurrence_of(lowering->cx, node, products));
    if (projection)
        embed_product(lowering, step, "projection", projection);
    else
        for (int i = 0; i < PRODUCT_OPERANDS; i++) push(lowering->cx, &step->operands, none);
    return step;
}

Sequence recurrent_operands(Lowering *lowering, const Node *node) {
    RecurrentLayer n = recurrent_layer(node);
    Sequence sequence = {.n = n};
    sequence.gates = input_rows(lowering, node->inputs[RECURRENT_GATES], DENSE);
    sequence.hidden = input_rows(lowering, node->inputs[RECURRENT_HIDDEN], DENSE);
    sequence.first_cells = input_rows(lowering, node->inputs[RECURRENT_CELL], DENSE);
    sequence.output = result_rows(lowering, node->outputs[0], DENSE);
    if (n.kind == CELL_LSTM) sequence.cells = result_rows(lowering, node->outputs[1], DENSE);
    return sequence;
}

void describe_recurrent(Lowering *lowering, Step *step, const Node *node) {
    RecurrentLayer n = recurrent_layer(node);
    set_field(lowering, step, "cell", n.kind);
    set_field(lowering, step, "steps", n.steps);
    set_field(lowering, step, "batch", n.batch);
    set_field(lowering, step, "cells", n.cells);
    set_field(lowering, step, "is_reversed", n.reverse);
    step->macs =
        n.steps * n.batch * n.width * n.cells * (n.gates + (node->inputs[RECURRENT_PROJECTION] != NULL));
}

void lower_recurrent(Lowering *lowering, const Node *node) {
    Sequence sequence = recurrent_operands(lowering, node);
    Type type = sequence.output.type;
    Step *step = (is_quantized(type)  ? lower_integer
                  : type.dtype == F16 ? lower_halves
                                      : lower_float)(lowering, node, &sequence);
    describe_recurrent(lowering, step, node);
}
