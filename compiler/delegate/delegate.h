/* What a delegate is, and the stages that serve them all. */
#ifndef TINE_DELEGATE_DELEGATE_H
#define TINE_DELEGATE_DELEGATE_H

#include "delegate/builder.h"
#include "delegate/delegation.h"
#include "program/program.h"

/* A delegate's answer for one node. */
typedef struct {
    const char *refusal; /* NULL if it takes the node */
    const char *name;    /* for the partition; may be NULL */
    int family;          /* nodes of different families never share a partition */
    bool is_glue;        /* worth taking only along with other nodes */
} Claim;

typedef struct {
    Kernel kernel; /* its name is the delegate's */

    /* Borders, like all tensors inside, are F32 where the graph has F16. */
    bool widens_half;
    /* It reads this far past its tensors, and binds their addresses once. So they must lie in the arena. */
    int overread_bytes;

    /* Fails if the options make no sense for this graph. May be NULL. */
    void (*check)(const Graph *graph, const DelegateOptions *options);
    /* The builder is a scratch one, for trying the node out. */
    Claim (*claim)(Builder *trial, const Node *node, const DelegateOptions *options);
    /* Adds the partition's operations to the builder, which has its inputs and outputs. */
    void (*describe)(Builder *builder, Partition *partition, const DelegateOptions *options);
} Delegate;

extern const Delegate delegate_xnnpack, delegate_external;

/* Side tables for nodes go by this. */
static inline int node_id(const Node *node) { return node->outputs[0]->id; }

/* groups.c */
typedef struct {
    Nodes order;   /* in which the nodes of each group are neighbours */
    int *group_of; /* by node: a number in that order, or NO_PARTITION */
    int group_count;
} Grouping;

/* Forms the largest groups. It adds a refusal to the claims that turn out not to be worth it. */
Grouping group_nodes(const Graph *graph, Claim *claims);

/* outline.c: a copy of the graph in which each partition is one node */
Graph *outline_partitions(const Graph *graph, const Grouping *grouping, const Partition *partitions,
                          const Delegate *delegate);

/* call.c: that node, and the values of its outputs */
Values call_partition(Graph *graph, const Delegate *delegate, const DelegatedGraph *subgraph, Values inputs);

/* macs.c */
int64_t node_macs(Context *cx, const Node *node);

#endif
