/* The integer form of recurrent layers. Whatever is too large for its cells saturates, so any scales do. */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/recurrent_layer.h"

#include <math.h>
#include <string.h>

/* runtime/kernels/cells_int.h explains these. */
enum { FINE_BITS = 12 };

typedef struct {
    tine_scale from_input, from_share, from_gate, from_state, to_state, to_result;
    int32_t cell_clip;
} CellScales;

static Type state_type(const Node *node) {
    return node->inputs[node->op == &op_lstm ? RECURRENT_CELL : RECURRENT_HIDDEN]->type;
}

static Type result_type(const Node *node) {
    return node->inputs[RECURRENT_PROJECTION] ? unprojected_type(state_type(node))
                                              : node->inputs[RECURRENT_HIDDEN]->type;
}

static CellScales cell_scales(const Node *node) {
    double input = node->inputs[RECURRENT_GATES]->type.quantization.scale;
    double share = ((const Recurrent *)node->attributes)->shares.quantization.scale;
    double unit = ldexp(fmax(input, share), -14),
           fine = ldexp(state_type(node).quantization.scale, -FINE_BITS);
    double result_units[] = {[CELL_LSTM] = 0x1p-29, [CELL_TANH] = 0x1p-30, [CELL_RELU] = unit};
    return (CellScales){
        .from_input = fixed_scale(input / unit),
        .from_share = fixed_scale(share / unit),
        .from_gate = fixed_scale(unit * TINE_ONE_Q24),
        .from_state = fixed_scale(fine * TINE_ONE_Q24),
        .to_state = fixed_scale(0x1p-29 / fine),
        .to_result =
            fixed_scale(result_units[recurrent_layer(node).kind] / result_type(node).quantization.scale),
        .cell_clip = (int32_t)fmin(ceil(((const Recurrent *)node->attributes)->cell_clip / fine), 0x1p30),
    };
}

static int32_t sigmoid_of(const CellScales *scales, int32_t gate) {
    return tine_fixed_sigmoid(tine_rescale_any(gate, scales->from_gate));
}

static int32_t tanh_of(const CellScales *scales, int32_t gate) {
    return tine_fixed_tanh(tine_rescale_any(gate, scales->from_gate));
}

static int32_t blend(const CellScales *scales, int32_t keep, int32_t state, int32_t admit, int32_t fresh) {
    int32_t added = tine_rescale_any(tine_multiply_high(admit, fresh), scales->to_state);
    return tine_multiply_high(keep, state * (2 << FINE_BITS)) +
           (int32_t)min_of(max_of(added, -(1 << 29)), 1 << 29);
}

/* One cell's result, from the input's and the previous step's share of each gate. */
static int32_t step_cell(CellKind kind, const CellScales *scales, const int32_t *x, const int32_t *h,
                         Tensor *state, int64_t at) {
    if (kind == CELL_LSTM) {
        int32_t fine = blend(scales, sigmoid_of(scales, x[1] + h[1]), get_steps(state, at),
                             sigmoid_of(scales, x[0] + h[0]), tanh_of(scales, x[2] + h[2]));
        if (scales->cell_clip) fine = (int32_t)min_of(max_of(fine, -scales->cell_clip), scales->cell_clip);
        set_steps(state, at, tine_round_shift(fine, FINE_BITS));
        int32_t squashed = tine_fixed_tanh(tine_rescale_any(fine, scales->from_state));
        return tine_rescale_any(tine_multiply_high(sigmoid_of(scales, x[3] + h[3]), squashed),
                                scales->to_result);
    }
    if (kind == CELL_GRU) {
        int32_t update = sigmoid_of(scales, x[1] + h[1]);
        int32_t fresh = tanh_of(scales, x[2] + tine_multiply_high(sigmoid_of(scales, x[0] + h[0]), 2 * h[2]));
        return tine_round_shift(blend(scales, update, get_steps(state, at), TINE_ONE_Q30 - update, fresh),
                                FINE_BITS);
    }
    int32_t sum = x[0] + h[0];
    return tine_rescale_any(kind == CELL_TANH ? tanh_of(scales, sum) : sum < 0 ? 0 : sum, scales->to_result);
}

static Tensor step_cells(Context *cx, const Node *node, const Tensor *gates, int64_t step,
                         const Tensor *shares, Tensor *state) {
    RecurrentLayer n = recurrent_layer(node);
    CellScales scales = cell_scales(node);
    Tensor result = new_tensor(cx, result_type(node));
    for (int64_t at = 0; at < n.batch * n.cells; at++) {
        int64_t sequence = at / n.cells, columns = n.gates * n.cells;
        int32_t x[4] = {0}, h[4] = {0};
        for (int64_t gate = 0, column = at % n.cells; gate < n.gates; gate++, column += n.cells) {
            x[gate] = tine_rescale_any(get_steps(gates, step_row(n, step, sequence) * columns + column),
                                       scales.from_input);
            h[gate] = tine_rescale_any(get_steps(shares, sequence * columns + column), scales.from_share);
        }
        set_steps(&result, at, step_cell(n.kind, &scales, x, h, state, at));
    }
    return result;
}

static Tensor multiply_by(Context *cx, const Node *product, Tensor x) {
    Tensor inputs[LINEAR_INPUT_COUNT] = {x}, outputs[MAX_OUTPUTS];
    for (int i = LINEAR_WEIGHTS; i < LINEAR_INPUT_COUNT; i++)
        if (product->inputs[i]) inputs[i] = constant_tensor(cx, product->inputs[i]);
    evaluate_node(cx, product, inputs, outputs);
    return outputs[0];
}

static void replace_tensor(Context *cx, Tensor *tensor, Tensor replacement) {
    release_tensor(cx, tensor);
    *tensor = replacement;
}

void evaluate_integer_recurrent(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    RecurrentLayer n = recurrent_layer(node);
    StepProduct products[2];
    const Node *recurrence = recurrence_of(cx, node, products),
               *projection = projection_of(cx, node, products + 1);
    Tensor hidden = new_tensor(cx, inputs[RECURRENT_HIDDEN].type);
    size_t bytes = type_bytes(hidden.type);
    memcpy(hidden.data, inputs[RECURRENT_HIDDEN].data, bytes);
    if (n.kind == CELL_LSTM)
        memcpy(outputs[1].data, inputs[RECURRENT_CELL].data, type_bytes(outputs[1].type));
    for (int64_t step = 0; step < n.steps; step++) {
        Tensor shares = multiply_by(cx, recurrence, hidden),
               *state = n.kind == CELL_LSTM ? &outputs[1] : &hidden;
        replace_tensor(cx, &hidden, step_cells(cx, node, &inputs[RECURRENT_GATES], step, &shares, state));
        if (projection) replace_tensor(cx, &hidden, multiply_by(cx, projection, hidden));
        memcpy((char *)outputs->data + (size_t)(step_row(n, step, 0) / n.batch) * bytes, hidden.data, bytes);
        release_tensor(cx, &shares);
    }
    release_tensor(cx, &hidden);
}

void set_cell_fields(Lowering *lowering, Step *step, const Node *node) {
    CellScales scales = cell_scales(node);
    set_format_field(lowering, step, "arithmetic.input", format_of(node->inputs[RECURRENT_GATES]->type));
    set_format_field(lowering, step, "arithmetic.state", format_of(state_type(node)));
    set_format_field(lowering, step, "arithmetic.result", format_of(result_type(node)));
    set_scale_field(lowering, step, "arithmetic.from_input", scales.from_input);
    set_scale_field(lowering, step, "arithmetic.from_share", scales.from_share);
    set_scale_field(lowering, step, "arithmetic.from_gate", scales.from_gate);
    set_scale_field(lowering, step, "arithmetic.from_state", scales.from_state);
    set_scale_field(lowering, step, "arithmetic.to_state", scales.to_state);
    set_scale_field(lowering, step, "arithmetic.to_result", scales.to_result);
    set_field(lowering, step, "arithmetic.cell_clip", scales.cell_clip);
}
