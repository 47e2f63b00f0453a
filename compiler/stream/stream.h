/* Turns a model of a whole signal into one that takes a few frames a call. docs/streaming.md describes the
 * result. */
#ifndef TINE_STREAM_STREAM_H
#define TINE_STREAM_STREAM_H

#include "ir/graph.h"
#include "program/timing.h"

typedef struct {
    bool is_wanted;
    int axis;       /* of the inputs; a negative one counts from the end */
    int64_t frames; /* of one call; 0 for the fewest possible */
} StreamOptions;

/* It comes after quantization, so that both models have the same scales. The old graph stays whole. */
Graph *stream_graph(const Graph *whole, StreamOptions options, Timing *timing);

#endif
