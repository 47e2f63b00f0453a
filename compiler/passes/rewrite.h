/* The driver that applies local rewrites to a graph. */
#ifndef TINE_PASSES_REWRITE_H
#define TINE_PASSES_REWRITE_H

#include "ir/graph.h"

/* Returns what replaces the node's first output, or NULL. It sees exact use counts. It may build nodes
 * before it decides: those that end up unused are dropped. New nodes get the origin of the old one. */
typedef Value *Visit(Graph *graph, Node *node, void *data);

/* Visits each node in order, and new nodes as soon as they are made. Returns whether any was replaced. */
bool sweep(Graph *graph, Visit *visit, void *data);

/* For a visitor that replaces a node with further outputs. */
void replace_value(Value *old, Value *replacement);
/* For a visitor that exchanges one operand for an equal one that already exists. */
void set_input(Graph *graph, Node *node, int index, Value *value);

/* Lists of rules end with {0}. */
typedef struct {
    const Operator *op; /* NULL for any */
    Value *(*apply)(Graph *graph, Node *node);
} Rule;

/* The result of the first rule that gives one. Rules never see constant nodes or quantized values. */
Value *apply_rules(Graph *graph, Node *node, const Rule *rules);

/* Sweeps until no rule of any list applies. */
void rewrite(Graph *graph, const Rule *const *lists);
#define REWRITE(graph, ...) rewrite((graph), (const Rule *const[]){__VA_ARGS__, NULL})

#endif
