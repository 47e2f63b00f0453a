/* Which nodes of a graph its author computed in half precision. */
#ifndef TINE_QUANTIZE_HALF_REGIONS_H
#define TINE_QUANTIZE_HALF_REGIONS_H

#include "ir/graph.h"

/* Whether a port or a mark says that any was. */
bool has_half_regions(const Graph *graph);

/* By value id; that of a node's first output speaks for the node. */
const bool *find_half_regions(const Graph *graph);

#endif
