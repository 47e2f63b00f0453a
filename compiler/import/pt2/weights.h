/* Parameters, buffers and constants. Those that the model writes are its state. */
#ifndef TINE_IMPORT_PT2_WEIGHTS_H
#define TINE_IMPORT_PT2_WEIGHTS_H

#include "import/pt2/archive.h"
#include "import/pt2/scope.h"

typedef struct {
    const char *name;     /* "layer1.0.conv1.weight" */
    const char *variable; /* in the file's graph */
    const StoredTensor *stored;
    int original; /* the first weight that is this very tensor: its own index, unless it is tied */
    Tensor tensor;
    bool is_state;
} Weight;

typedef Vector(Weight) Weights;

/* In the type that the graph computes in. */
Tensor load_computed_tensor(StorageCache *cache, const StoredTensor *stored);
Weights load_weights(const Archive *archive);

/* Gives each weight a variable, which starts as a constant or as a state of the graph. */
void define_weights(Scope *scope, const Weights *weights);
Variable *weight_variable(const Scope *scope, const Weights *weights, const char *name);
/* Hands the written values on to the next call. False if a weight turned out to be state that was taken for a
 * constant: it is now marked, and the graph must be built again. */
bool finish_states(const Scope *scope, Weights *weights);

#endif
