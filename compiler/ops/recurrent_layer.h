/* What the files that implement recurrent layers share. */
#ifndef TINE_OPS_RECURRENT_LAYER_H
#define TINE_OPS_RECURRENT_LAYER_H

#include "ops/linear_layer.h"
#include "ops/recurrent.h"

typedef enum { CELL_LSTM, CELL_GRU, CELL_TANH, CELL_RELU } CellKind; /* as in the kernels */

typedef struct {
    CellKind kind;
    bool reverse;
    int64_t steps, batch, gates, cells, width;
} RecurrentLayer;

RecurrentLayer recurrent_layer(const Node *node);

/* The row of the gates and of the result that a step of a sequence works on. */
static inline int64_t step_row(RecurrentLayer n, int64_t step, int64_t sequence) {
    return (n.reverse ? n.steps - 1 - step : step) * n.batch + sequence;
}

/* One of a step's two products, as a dense layer outside the graph, so that the code for those serves it. It
 * points into itself, and cannot be copied. */
typedef struct {
    Node node;
    Value x, y, *inputs[LINEAR_INPUT_COUNT];
    Linear linear;
} StepProduct;

/* Each checks the layer and returns its node; that of an absent projection is NULL. */
const Node *step_product(Context *cx, StepProduct *product, Type x, Value *weights, Value *bias,
                         Value *scales, Encoding output);
const Node *recurrence_of(Context *cx, const Node *node, StepProduct *product);
const Node *projection_of(Context *cx, const Node *node, StepProduct *product);

/* Of an LSTM's result before its projection. */
Type unprojected_type(Type cell);

void evaluate_integer_recurrent(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs);
/* The integer kernel's `arithmetic`. */
void set_cell_fields(Lowering *lowering, Step *step, const Node *node);

/* What the kernels of all forms take. An absent state has no buffer. */
typedef struct {
    RecurrentLayer n;
    View gates, hidden, first_cells, output, cells;
} Sequence;

Sequence recurrent_operands(Lowering *lowering, const Node *node);
/* Sets the MACs, and the fields that all those kernels have. */
void describe_recurrent(Lowering *lowering, Step *step, const Node *node);

void lower_recurrent(Lowering *lowering, const Node *node);
Value *quantize_recurrent(Graph *graph, const Node *node, const IntegerRequest *request);

#endif
