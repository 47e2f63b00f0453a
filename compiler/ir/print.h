/* Writes a graph in the text form that docs/passes.md describes. */
#ifndef TINE_IR_PRINT_H
#define TINE_IR_PRINT_H

#include "base/text.h"
#include "ir/graph.h"

/* Values are numbered in order of appearance. The result reads back unless a constant was abbreviated. */
void print_graph(Text *text, const Graph *graph);

#endif
