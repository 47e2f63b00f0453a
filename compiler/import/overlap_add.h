/* The last step of an inverse STFT. */
#ifndef TINE_IMPORT_OVERLAP_ADD_H
#define TINE_IMPORT_OVERLAP_ADD_H

#include "ir/graph.h"

/* Sums [..., frames, size], each frame `hop` after the one before, into [..., (frames - 1) * hop + size]. */
Value *overlap_add(Graph *graph, Value *x, int64_t hop);

#endif
