/* How the calls of a streamed model relate to the whole signal. docs/streaming.md explains the terms. */
#ifndef TINE_PROGRAM_TIMING_H
#define TINE_PROGRAM_TIMING_H

#include "base/arithmetic.h"

enum { NO_AXIS = -1 };

/* If the input is n frames longer than it was exported, a tensor is floor((n + offset) / divisor) * unit
 * longer. */
typedef struct {
    int64_t offset, divisor, unit;
} Growth;

/* A tensor is one of three kinds. A signal has an axis and frames. A result over a sliding window has no
 * axis, and counts as one frame a call. A steady tensor, such as a constant, has no frames. */
typedef struct {
    int axis;
    int64_t frames; /* of one call */
    int64_t delay;  /* the frames that come before its first real one */
    int64_t length; /* as exported */
    Growth growth;
} Pace;

static inline bool is_signal(Pace pace) { return pace.axis != NO_AXIS; }
static inline bool is_windowed(Pace pace) { return pace.axis == NO_AXIS && pace.frames > 0; }

/* Its frames, for an input with so many more than it was exported with, or fewer. */
static inline int64_t length_with(Pace pace, int64_t more) {
    return pace.length + divide_down(more + pace.growth.offset, pace.growth.divisor) * pace.growth.unit;
}

typedef struct {
    int64_t hop, length; /* the input's frames in one call, and as exported */
    int64_t shortest;    /* input whose results are the whole model's */
    int64_t flush_calls; /* that may follow the last with input */
    Pace *inputs, *outputs;
} Timing;

/* What a streamed model is told before a call. */
typedef struct {
    bool starts;    /* a new signal */
    int64_t ending; /* 0, or 1 more than the frames of this call after which the signal ends */
} Cue;

#endif
