/* Stacks of recurrent layers, in one or both directions. */
#ifndef TINE_IMPORT_RECURRENT_LAYERS_H
#define TINE_IMPORT_RECURRENT_LAYERS_H

#include "ops/recurrent.h"

/* Of one direction of one layer. The biases and the projection are optional. */
typedef struct {
    Value *input, *hidden, *input_bias, *hidden_bias, *projection;
} RecurrentWeights;

typedef struct {
    const Operator *op;
    bool relu;
    int layers, directions;
    const RecurrentWeights *weights; /* [layers][directions] */
} RecurrentStack;

typedef struct {
    Value *sequence;      /* [steps, batch, features]; a result has both directions side by side */
    Value *hidden, *cell; /* [layers * directions, batch, features]; only an LSTM has cells */
} RecurrentData;

/* One direction of one layer, whose states are [batch, features]. */
Node *run_recurrent_layer(Graph *graph, const Operator *op, const RecurrentWeights *weights,
                          RecurrentData input, Recurrent attributes);

RecurrentData run_recurrent_stack(Graph *graph, const RecurrentStack *stack, RecurrentData input);

#endif
