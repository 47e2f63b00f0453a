/* A library of kernels from the core's maker, which lowering prefers to Tine's own. Unlike a delegate it
 * takes single nodes, and works in memory that Tine plans. */
#ifndef TINE_LOWER_LIBRARY_H
#define TINE_LOWER_LIBRARY_H

#include "program/program.h"

typedef struct {
    const char *name;
    /* Why it cannot take the node, to follow "because"; NULL if it can. */
    const char *(*obstacle)(const Lowering *lowering, const Node *node);
    void (*lower)(Lowering *lowering, const Node *node);
    /* Turns a finished loop that copies into a call, if it has one for that. */
    void (*adopt_copy)(Lowering *lowering, Step *step);
} Library;

#endif
