/* One direction of one recurrent layer, over a whole sequence, with PyTorch's equations and gate order.
 * The product with the input is an ordinary dense layer in front, which takes all steps at once. */
#ifndef TINE_OPS_RECURRENT_H
#define TINE_OPS_RECURRENT_H

#include "ir/graph.h"

/* An LSTM has 4 gates, a GRU 3 and a plain RNN 1. `width` is `cells`, unless there is a projection.
 * The weights and the projection may both be those of a w8 dense layer, or of a wide one (ops/linear.h), with
 * their biases and scales. In the latter, integer form, the gates and states are quantized, the cell state to
 * I16, and each output has the encoding of its initial state. */
enum {
    RECURRENT_GATES,      /* [steps, batch, gates * cells]: the input's share, with its bias */
    RECURRENT_HIDDEN,     /* [batch, width] before the first step */
    RECURRENT_WEIGHTS,    /* [gates * cells, width] */
    RECURRENT_BIAS,       /* [gates * cells], optional */
    RECURRENT_CELL,       /* LSTM: [batch, cells] before the first step */
    RECURRENT_PROJECTION, /* LSTM: [width, cells], optional */
    RECURRENT_SCALES,
    RECURRENT_PROJECTION_SCALES,
    RECURRENT_PROJECTION_BIAS, /* of the integer form alone */
    RECURRENT_INPUT_COUNT
};

typedef struct {
    bool reverse;    /* from the last step to the first; results keep the input's order */
    bool relu;       /* RNN: instead of tanh */
    float cell_clip; /* LSTM: the largest magnitude that the cell state keeps; 0 for any */
    Encoding shares; /* integer form: the I16 product of the hidden state and the weights */
} Recurrent;

/* Output 0 is the hidden state after each step, [steps, batch, width]. The LSTM's output 1 is its final
 * cell state. */
extern const Operator op_lstm, op_gru, op_rnn;

Node *recurrent(Graph *graph, const Operator *op, Value *const inputs[RECURRENT_INPUT_COUNT],
                Recurrent attributes);

/* [batch, width] */
Value *final_hidden(Graph *graph, const Node *recurrent_node);

#endif
