/* What a streamed model has that the whole one lacks. Its tensors are [outer, rows, inner], with time down
 * the rows. runtime/kernels/stream_clock.h and history.h explain the clock and the attributes. */
#ifndef TINE_OPS_HISTORY_H
#define TINE_OPS_HISTORY_H

#include "ir/graph.h"

#define CLOCK_STATE "clock"
enum { CLOCK_CALLS, CLOCK_LACK, CLOCK_RINGS };

typedef struct {
    int64_t hop, most_calls;
} Tick;

/* (I32 clock, optional constant I32 [rings, 2]) gives the next call's clock. */
extern const Operator op_tick;

typedef struct {
    int64_t rate, delay, end, offset, divisor, unit;
} Timeline;

typedef enum { EDGE_ANY, EDGE_FILL, EDGE_MIRROR, EDGE_REPEAT } Edge;

typedef struct {
    Timeline time;
    int64_t ring, first, groups, length, pitch, edge;
} History;

/* The outputs are the rows that were asked for, and the next ring. */
enum { HISTORY_X, HISTORY_CLOCK, HISTORY_RING, HISTORY_FILL, HISTORY_INPUT_COUNT };
extern const Operator op_history;

typedef struct {
    Timeline time;
    int64_t head, tail;
} Schedule;

/* (table, clock) gives this call's rows. */
extern const Operator op_schedule;

#endif
