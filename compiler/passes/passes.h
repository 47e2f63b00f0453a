/* The graph optimiser. */
#ifndef TINE_PASSES_PASSES_H
#define TINE_PASSES_PASSES_H

#include "base/text.h"
#include "ir/graph.h"

/* A part of the model of which a pass left no node. */
typedef struct {
    const char *pass, *operation;
    Origin origin;
} Absorption;

typedef Vector(Absorption) Absorptions;

typedef struct {
    bool required_only;       /* -O0: constant folding and dead code */
    Strings skipped;          /* the names of optional passes */
    const char *dump_after;   /* a pass's name, or NULL */
    Text *dump;               /* receives the text form after that pass */
    Absorptions *absorptions; /* receives them; may be NULL */
} PassOptions;

/* Makes a model that was exported in half precision a float32 one. */
void drop_half_marks(Graph *graph);

/* Everything up to quantization. Afterwards no node is constant, bar broadcasts, which stay views. */
void optimise_graph(Graph *graph, const PassOptions *options);

/* What must wait until number formats are settled, such as fusing residuals into float layers. */
void finish_graph(Graph *graph, const PassOptions *options);

/* In the order in which they run. */
Strings pass_names(Context *cx, bool optional_only);

#endif
