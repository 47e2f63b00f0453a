/* Products of floats, whatever their order and bracketing. */
#ifndef TINE_PASSES_PRODUCT_H
#define TINE_PASSES_PRODUCT_H

#include "ir/graph.h"

enum { MOST_FACTORS = 6 };

typedef struct {
    double coefficient;
    Value *factors[MOST_FACTORS];
    int count;
} Product;

/* Whether the node multiplies or divides its first operand by a finite number other than zero. */
bool as_scaling(Graph *graph, const Node *node, double *factor);

/* The factors of a `mul` node, and of the products under it that nothing else uses. */
Product as_product(Graph *graph, const Node *node);

/* The node's result as the product with two of its factors replaced by `joined`. */
Value *join_factors(Graph *graph, const Node *node, Product product, int first, int second, Value *joined);

#endif
