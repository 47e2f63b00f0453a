/* Orders a graph's nodes so that fewer bytes are alive at once. */
#ifndef TINE_MEMORY_ORDER_H
#define TINE_MEMORY_ORDER_H

#include "ir/graph.h"

/* Other orders in which the nodes can run, whose peaks promise to be lower than the present one's, the most
 * promising first. Only lowering can confirm that, since it adds scratch and writes results in place. */
typedef Vector(Nodes) Orders;
Orders promising_orders(const Graph *graph, bool io_in_arena);

#endif
