/* Operators of which Tine knows only the arguments and the results' types. The user's function computes them.
 *
 * A call may have any number of results, so its node gives only a token, and a node for each result takes
 * that. The token is an integer, which the passes over floats leave alone. */
#ifndef TINE_OPS_CUSTOM_H
#define TINE_OPS_CUSTOM_H

#include "program/subgraph.h"

typedef struct {
    const char *name; /* in the file's own terms */
    Settings settings;
    Strings input_names;
    Vector(Type) results;
} CustomCall;

typedef struct {
    int64_t index;
} CustomResult;

extern const Operator op_custom_result;

/* At least one input is not constant. */
Values call_custom(Graph *graph, CustomCall call, Values inputs);

/* NULL unless the node is such a call. */
const CustomCall *custom_call_of(const Node *node);
/* The name of one in the graph, or NULL. */
const char *find_custom_call(const Graph *graph);

#endif
