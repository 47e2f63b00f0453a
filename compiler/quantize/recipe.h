/* How a float graph is to be quantized: a number format per node. */
#ifndef TINE_QUANTIZE_RECIPE_H
#define TINE_QUANTIZE_RECIPE_H

#include "quantize/statistics.h"

/* From the cheapest to the most exact. A node reads its inputs as they are, and gives its result in its own
 * format; one that has no such form stays float. */
typedef enum { FORMAT_INT8, FORMAT_INT16, FORMAT_W8, FORMAT_F32, FORMAT_COUNT } Format;

const char *format_name(Format format);

static inline bool is_integer_format(Format format) { return format <= FORMAT_INT16; }

typedef struct {
    Format format;
    bool is_pinned; /* it holds even between float neighbours */
} Choice;

typedef struct {
    Graph *graph;
    const Statistics *statistics; /* by value id */
    Choice *choices;              /* by the id of a node's first output */
    bool quantized_io;            /* float inputs and outputs become integers too */
    bool unsigned_io;             /* and those of 8 bits are U8 */
} Recipe;

static inline Choice *choice_of(const Recipe *recipe, const Node *node) {
    return &recipe->choices[node->outputs[0]->id];
}

/* The statistics may be NULL if no activation is to be quantized. Encodings that they give win over the
 * format. */
Recipe uniform_recipe(Graph *graph, const Statistics *statistics, Format format);

/* Pins the layers of a module and of those inside it. Fails if there are none. */
void pin_module(const Recipe *recipe, const char *module, Format format);

#endif
