/* The `quantize` hooks of elementwise operators with several inputs. */
#ifndef TINE_OPS_ELEMENTWISE_QUANTIZE_H
#define TINE_OPS_ELEMENTWISE_QUANTIZE_H

#include "ir/graph.h"

/* For those that have an integer operator of their name. */
Value *quantize_binary(Graph *graph, const Node *node, const IntegerRequest *request);
Value *quantize_where(Graph *graph, const Node *node, const IntegerRequest *request);
/* Only between two numbers. */
Value *quantize_clamp(Graph *graph, const Node *node, const IntegerRequest *request);

#endif
