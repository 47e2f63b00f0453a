/* The reference evaluator: it folds constants, calibrates, and judges passes and kernels. */
#ifndef TINE_IR_EVALUATE_H
#define TINE_IR_EVALUATE_H

#include "ir/graph.h"

/* Fills `outputs` with new tensors. `inputs` has an entry per input, without data where that is absent. */
void evaluate_node(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs);

/* The elements of a value that `is_constant`, computed on demand. The value owns them. */
Tensor constant_tensor(Context *cx, Value *value);

/* Whether the value is a constant whose elements all equal one number. */
bool uniform_constant(Context *cx, Value *value, double *number);

static inline bool is_uniformly(Context *cx, Value *value, double number) {
    double found;
    return uniform_constant(cx, value, &found) && found == number;
}

/* Sees each input, state and node output during a call. It may change the elements, and must not keep them.
 */
typedef void Observer(void *observer_data, const Value *value, const Tensor *tensor);

typedef struct {
    Graph *graph;
    Tensor *states;
    Observer *observe; /* may be NULL */
    void *observer_data;
} Evaluator;

/* Starts from the initial state. */
Evaluator new_evaluator(Graph *graph);

/* One call of the model. Returns a new tensor per output, and advances the state. */
Tensor *evaluate_graph(Evaluator *evaluator, const Tensor *inputs);

typedef struct {
    double terms, growth;
} FoldingCost;

/* Counts a constant node before it is computed, and fails once the sum is beyond the limits. */
void add_folding_cost(Context *cx, FoldingCost *cost, const Node *node);

#endif
