/* PyTorch's tensors share memory and change in place; a graph's values do neither. A variable is a chain of
 * view nodes on its storage's value. A write gives the storage a new value, and a later read of any variable
 * on that storage replays its chain. */
#ifndef TINE_IMPORT_PT2_VARIABLE_H
#define TINE_IMPORT_PT2_VARIABLE_H

#include "formats/torch_save.h"
#include "ir/graph.h"

typedef struct {
    Value *value;
    Layout layout; /* of the tensor that `value` stands for */
    bool is_written;
} TensorStorage;

typedef struct {
    TensorStorage *storage;
    Value *view; /* following first inputs from here leads to `base` */
    Value *base; /* the storage's value when the chain was built */
    Layout layout;
} Variable;

/* With a storage of its own. */
Variable *new_variable(Context *cx, Value *value, Layout layout);
/* `view` was built on the present value of the source's storage. */
Variable *new_view(Context *cx, const Variable *source, Value *view, Layout layout);

/* Whether it shows its storage through an odd number of conjugations. */
bool is_conjugated(Context *cx, const Variable *variable);

Value *read_variable(Graph *graph, Variable *variable);
void write_variable(Graph *graph, Variable *variable, Value *value);

/* `whole`, with `part` in the place that `view` shows. `view` is a chain of view nodes on `whole`. */
Value *write_through_view(Graph *graph, Value *whole, Value *view, Value *part);

#endif
