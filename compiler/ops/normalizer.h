/* What the files that implement softmax and the norms share. */
#ifndef TINE_OPS_NORMALIZER_H
#define TINE_OPS_NORMALIZER_H

#include "lower/lowering.h"
#include "ops/normalize.h"

/* Calls a kernel on the rows of the first input, then at most two other operands, then the result. */
Step *call_normalizer(Lowering *lowering, const Node *node, const Kernel *kernel, const View *others,
                      int count);

Value *quantize_softmax(Graph *graph, const Node *node, const IntegerRequest *request);
Value *quantize_norm(Graph *graph, const Node *node, const IntegerRequest *request);

#endif
