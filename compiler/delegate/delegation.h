/* Handing parts of the final graph to a library or to the user. docs/delegates.md describes it. */
#ifndef TINE_DELEGATE_DELEGATION_H
#define TINE_DELEGATE_DELEGATION_H

#include "program/subgraph.h"

typedef struct {
    DelegateKind kind;
    Strings chosen;        /* the modules and operators for the external delegate */
    bool allows_half_sums; /* of any length, in XNNPACK */
} DelegateOptions;

/* As the command line has it. */
const char *delegate_name(DelegateKind kind);

/* Nodes that run as one step. No path leaves them and comes back. */
typedef struct {
    Nodes nodes;
    Values inputs, outputs; /* without constants */
    DelegatedGraph subgraph;
    const char *why_not_half; /* if it has FP16 tensors, and computes them in float32 */
} Partition;

enum { NO_PARTITION = -1 };

/* A node that stays on Tine's kernels. */
typedef struct {
    const Node *node;
    const char *reason;
    int holds_up; /* the partition that it separates from the one before, or NO_PARTITION */
} Refusal;

typedef struct {
    DelegateKind kind;
    Partition *partitions;
    int partition_count;
    Vector(Refusal) refusals;
    Graph *graph; /* to lower: it has a node for each partition, and its values keep their ids */
} Delegation;

/* Leaves the graph as it is, for the evaluator. */
Delegation delegate_graph(Graph *graph, const DelegateOptions *options);

#endif
