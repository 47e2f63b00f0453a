/* Each direction of each layer is a dense layer and one recurrent node. */
#include "import/recurrent_layers.h"

#include "import/indexing.h"
#include "ops/concat.h"
#include "ops/linear.h"

Node *run_recurrent_layer(Graph *graph, const Operator *op, const RecurrentWeights *weights,
                          RecurrentData input, Recurrent attributes) {
    Value *inputs[RECURRENT_INPUT_COUNT] = {[RECURRENT_HIDDEN] = input.hidden,
                                            [RECURRENT_WEIGHTS] = weights->hidden,
                                            [RECURRENT_BIAS] = weights->hidden_bias,
                                            [RECURRENT_CELL] = input.cell,
                                            [RECURRENT_PROJECTION] = weights->projection};
    inputs[RECURRENT_GATES] = dense(graph, input.sequence, weights->input, weights->input_bias);
    return recurrent(graph, op, inputs, attributes);
}

static Node *run_direction(Graph *graph, const RecurrentStack *stack, RecurrentData data, int index) {
    data.hidden = select_index(graph, data.hidden, 0, index);
    if (data.cell) data.cell = select_index(graph, data.cell, 0, index);
    return run_recurrent_layer(graph, stack->op, &stack->weights[index], data,
                               (Recurrent){.reverse = index % stack->directions == 1, .relu = stack->relu});
}

RecurrentData run_recurrent_stack(Graph *graph, const RecurrentStack *stack, RecurrentData input) {
    if (rank_of(input.sequence) != 3 || rank_of(input.hidden) != 3 ||
        (input.cell && rank_of(input.cell) != 3))
        fail(graph->cx, "a recurrent layer's input and state need 3 axes; export the model again");
    Values hiddens = {0}, cells = {0};
    for (int layer = 0; layer < stack->layers; layer++) {
        Value *sequences[2];
        for (int direction = 0; direction < stack->directions; direction++) {
            const Node *node = run_direction(graph, stack, input, layer * stack->directions + direction);
            sequences[direction] = node->outputs[0];
            push(graph->cx, &hiddens, insert_axis(graph, final_hidden(graph, node), 0));
            if (input.cell) push(graph->cx, &cells, insert_axis(graph, node->outputs[1], 0));
        }
        input.sequence = concat(graph, sequences, stack->directions, 2);
    }
    Value *hidden = concat(graph, hiddens.items, hiddens.count, 0);
    return (RecurrentData){input.sequence, hidden,
                           input.cell ? concat(graph, cells.items, cells.count, 0) : NULL};
}
