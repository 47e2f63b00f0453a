/* Recognises one unrolled step of an LSTM, a GRU or a plain RNN, as PyTorch decomposes it. */
#ifndef TINE_PASSES_CELLS_H
#define TINE_PASSES_CELLS_H

#include "ir/graph.h"

/* One of the two shares of the gates: x itself, or dense(x, weights, bias). */
typedef struct {
    Value *x, *weights, *bias;
} Share;

/* The values are those from before any reshapes. */
typedef struct {
    const Operator *op;
    bool relu;
    int64_t gate_width; /* of all gates together; 0 if only the weights can tell */
    Share shares[2];
    bool is_oriented; /* the hidden state's share is known to come first */
    Value *cell_before, *cell_after, *hidden_after;
} Cell;

/* Whether the node gives the new hidden state of a cell. */
bool match_cell(Graph *graph, const Node *node, Cell *cell);

/* The value as a share, which has weights if it is a dense layer's result. */
Share as_share(Value *value);

#endif
