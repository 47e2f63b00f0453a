/* Recurrent layers and attention. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"
#include "import/recurrent_layers.h"
#include "ops/attention.h"

#include <math.h>

/* A recurrent row's variant says that it uses ReLU. */
static RecurrentData run_stack(Call *call, Value *sequence, RecurrentStack stack, bool is_cell) {
    stack.op = call->row->op;
    stack.relu = call->row->variant;
    Values state = full_tensor_list(call, "hx", stack.op == &op_lstm ? 2 : 1);
    for (int i = 0; i < state.count && is_cell; i++)
        state.items[i] = insert_axis(call->graph, state.items[i], 0);
    return run_recurrent_stack(
        call->graph, &stack,
        (RecurrentData){sequence, state.items[0], state.count == 2 ? state.items[1] : NULL});
}

/* Each direction of each layer has two matrices, perhaps two biases, and perhaps a projection. */
static const RecurrentWeights *group_weights(Call *call, int64_t group_count) {
    Values parameters = full_tensor_list(call, "params", 0);
    bool has_biases = flag_or(call, "has_biases", true);
    int64_t group_size = parameters.count / group_count, projections = group_size - (has_biases ? 4 : 2);
    expect(call, parameters.count % group_count == 0 && (projections == 0 || projections == 1));
    RecurrentWeights *weights = NEW_ARRAY(call->cx, RecurrentWeights, group_count);
    for (int64_t i = 0; i < group_count; i++) {
        Value **group = &parameters.items[i * group_size];
        weights[i] =
            (RecurrentWeights){group[0], group[1], has_biases ? group[2] : NULL, has_biases ? group[3] : NULL,
                               projections ? group[group_size - 1] : NULL};
    }
    return weights;
}

static Value *import_recurrent(Call *call) {
    Graph *graph = call->graph;
    if (has_argument(call, "batch_sizes")) refuse(call, "packed sequences");
    RecurrentStack stack = {.layers = (int)size_or(call, "num_layers", 0, 1),
                            .directions = flag_or(call, "bidirectional", false) ? 2 : 1};
    bool is_training = flag_or(call, "train", false), is_batch_first = flag_or(call, "batch_first", false);
    if (real_or(call, "dropout", 0) != 0 && is_training && stack.layers > 1) refuse_training(call);
    stack.weights = group_weights(call, (int64_t)stack.layers * stack.directions);
    expect(call, self_rank(call) == 3);
    RecurrentData result = run_stack(call, move_axis(graph, self(call), is_batch_first, 0), stack, false);
    give(call, move_axis(graph, result.sequence, 0, is_batch_first));
    give(call, result.hidden);
    return result.cell;
}

static Value *import_cell(Call *call) {
    Graph *graph = call->graph;
    RecurrentWeights weights = {.input = tensor_argument(call, "w_ih")};
    weights.hidden = tensor_argument(call, "w_hh");
    weights.input_bias = optional_tensor(call, "b_ih");
    weights.hidden_bias = optional_tensor(call, "b_hh");
    RecurrentData result =
        run_stack(call, insert_axis(graph, self(call), 0),
                  (RecurrentStack){.layers = 1, .directions = 1, .weights = &weights}, true);
    give(call, remove_axis(graph, result.hidden, 0));
    return result.cell ? remove_axis(graph, result.cell, 0) : NULL;
}

/* Broadcasts the axes before the last three to those of `like`, and merges them into one. */
static Value *with_one_batch_axis(Graph *graph, Value *x, Shape like) {
    x = raise_rank(graph, x, like.rank);
    for (int axis = like.rank - 3; axis < like.rank; axis++) like.dims[axis] = size_of(x, axis);
    return merge_axes(graph, broadcast(graph, x, like), 0, like.rank - 3);
}

static Value *with_heads(Graph *graph, Value *x, int64_t heads) {
    return repeat_axis(graph, x, 1, heads / size_of(x, 1), false);
}

static Value *additive_mask(Call *call, Shape like) {
    Graph *graph = call->graph;
    Value *mask = optional_tensor(call, "attn_mask");
    if (!mask) return NULL;
    expect(call, rank_of(mask) <= like.rank);
    if (dtype_of(mask) == BOOL) mask = keep_or(graph, mask, scalar(graph, F32, 0), -INFINITY);
    return like.rank <= 4 ? raise_rank(graph, mask, 4) : with_one_batch_axis(graph, mask, like);
}

static Value *import_attention(Call *call) {
    Graph *graph = call->graph;
    if (real_or(call, "dropout_p", 0) != 0) refuse_training(call);
    skip_argument(call, "enable_gqa"); /* the shapes show it */
    Shape like = result_shape(call);
    while (like.rank < 3) like = shape_insert(call->cx, like, 0, 1);
    Value *x[] = {tensor_argument(call, "query"), NULL, NULL};
    x[1] = tensor_argument(call, "key");
    x[2] = tensor_argument(call, "value");
    for (int i = 0; i < 3; i++) {
        if (count_of(x[i]) == 0) refuse(call, "attention without keys");
        expect(call, rank_of(x[i]) <= like.rank);
        x[i] = with_one_batch_axis(graph, x[i], like);
    }
    int64_t heads = like.dims[like.rank - 3],
            key_heads = size_of(x[1], 1) == size_of(x[2], 1) ? size_of(x[1], 1) : heads;
    for (int i = 0; i < 3; i++) x[i] = with_heads(graph, x[i], i ? key_heads : heads);
    Attention attributes = {(float)real_or(call, "scale", 1 / sqrt((double)size_of(x[0], -1))),
                            flag_or(call, "is_causal", false)};
    return reshape(graph, attention(graph, x[0], x[1], x[2], additive_mask(call, like), attributes),
                   result_shape(call));
}

const AtenOperator aten_sequences[] = {
    ATEN("lstm", import_recurrent, .op = &op_lstm),
    ATEN("gru", import_recurrent, .op = &op_gru),
    ATEN("rnn_tanh", import_recurrent, .op = &op_rnn),
    ATEN("rnn_relu", import_recurrent, .op = &op_rnn, .variant = true),
    ATEN("lstm_cell", import_cell, .op = &op_lstm),
    ATEN("gru_cell", import_cell, .op = &op_gru),
    ATEN("rnn_tanh_cell", import_cell, .op = &op_rnn),
    ATEN("rnn_relu_cell", import_cell, .op = &op_rnn, .variant = true),
    ATEN("scaled_dot_product_attention", import_attention),
    ATEN("_scaled_dot_product_flash_attention_for_cpu", import_attention),
    {0},
};
