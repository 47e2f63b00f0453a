/* Builds the graph that a recipe describes. */
#ifndef TINE_QUANTIZE_QUANTIZE_H
#define TINE_QUANTIZE_QUANTIZE_H

#include "quantize/recipe.h"

/* What a value of the new graph stands for. */
typedef struct {
    const Value *original; /* NULL if nothing of the float graph */
    bool is_result;        /* of the original's layer, rather than a conversion or a view */
    bool is_cut;           /* it saturates on purpose */
} Counterpart;

typedef struct {
    Graph *graph;
    const Counterpart *counterparts; /* by the new values' ids */
} Quantized;

/* The float graph stays as it is. The new one lives in `cx`, and borrows the constants that it leaves
 * unchanged; `own_constants` ends that. */
Quantized quantize_graph(Context *cx, const Recipe *recipe);
void own_constants(const Quantized *quantized);

#endif
