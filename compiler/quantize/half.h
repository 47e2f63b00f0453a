/* From a float32 graph to one that computes in FP16. docs/half.md states the rules. */
#ifndef TINE_QUANTIZE_HALF_H
#define TINE_QUANTIZE_HALF_H

#include "ir/graph.h"

typedef struct {
    bool is_everywhere;    /* else only where the author had it */
    bool converts_ports;   /* else they keep the author's types */
    const bool *is_pinned; /* to float32, by the id of a node's first output */
} HalfOptions;

/* The new graph takes the old one's constants over. */
Graph *halve_graph(Graph *graph, HalfOptions options);

#endif
