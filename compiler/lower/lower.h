/* From a graph to a program for one instruction set. */
#ifndef TINE_LOWER_LOWER_H
#define TINE_LOWER_LOWER_H

#include "lower/library.h"

typedef struct {
    bool optimise;               /* without it, no loops are fused and nothing is computed in place */
    bool keeps_lines;            /* elementwise steps and global pooling can then run in bands too */
    int block_bytes;             /* of scratch, if less than the instruction set would like; else 0 */
    const int64_t *slice_widths; /* by the id of a layer's result, or NULL; see Step.slices */
    const Library *library;      /* may be NULL */
    bool is_threaded;            /* elementwise steps then have rows to share */
} LowerOptions;

Program *lower_graph(Graph *graph, const Isa *isa, LowerOptions options);

#endif
