/* How a model that was quantized elsewhere says so: floats that are rounded as if they were stored. */
#ifndef TINE_OPS_FAKE_QUANTIZE_H
#define TINE_OPS_FAKE_QUANTIZE_H

#include "ir/graph.h"

typedef struct {
    Encoding output;
} FakeQuantize;

/* F32 to F32, through I8 or symmetric I16. It is elementwise, so layouts move across it and
 * arithmetic does not. It has no lowering: it becomes an encoding, or else is spelled out. */
extern const Operator op_fake_quantize;

Value *fake_quantize(Graph *graph, Value *x, Encoding encoding);
static inline Encoding faked_encoding(const Node *node) {
    return ((const FakeQuantize *)node->attributes)->output;
}

/* The node's result, in float arithmetic. */
Value *spell_out_fake_quantize(Graph *graph, Node *node);

#endif
