/* Reads a graph in the text form that docs/passes.md describes. */
#ifndef TINE_IR_PARSE_H
#define TINE_IR_PARSE_H

#include "base/cursor.h"
#include "ir/graph.h"

/* Whether the first statement in the start of a file is one that a text graph begins with. */
bool looks_like_text_graph(Bytes start);

/* `name` is the file's, for messages and origins. `find` gives an operator by name, or NULL. */
Graph *parse_graph(Context *cx, const char *source, const char *name, const Operator *(*find)(const char *));

#endif
