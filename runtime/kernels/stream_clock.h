/* Where a stream is. All its layers read one clock, which moves on at the end of each call. */
#ifndef TINE_STREAM_CLOCK_H
#define TINE_STREAM_CLOCK_H

#include "base.h"

/* The clock's numbers: the calls so far; 0, or 1 more than the frames by which the input falls short of the
 * end of this call; and each ring's oldest row. The first two stop once they no longer matter. */
enum { TINE_CLOCK_CALLS, TINE_CLOCK_LACK, TINE_CLOCK_RINGS };

typedef struct {
    int32_t hop, most_calls, rings;
} tine_tick_layer;

/* `steps` has a pair for each ring: the rows by which it turns, and those that it has. */
TINE_KERNEL void tine_tick(const tine_tick_layer *layer, const int32_t *steps, int32_t *clock) {
    if (clock[TINE_CLOCK_CALLS] < layer->most_calls) clock[TINE_CLOCK_CALLS]++;
    if (clock[TINE_CLOCK_LACK] && clock[TINE_CLOCK_LACK] <= layer->most_calls * layer->hop)
        clock[TINE_CLOCK_LACK] += layer->hop;
    int32_t *oldest = clock + TINE_CLOCK_RINGS;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < layer->rings; i++, steps += 2) {
        const int32_t turned = oldest[i] + steps[0];
        oldest[i] = turned < steps[1] ? turned : turned - steps[1];
    }
}

/* The input ends after so many of the next call's frames. A second notice is ignored.
 * Not TINE_INLINE, whose instruction set the caller lacks. */
static inline void tine_end_stream(int32_t *clock, int32_t hop, int32_t frames) {
    if (!clock[TINE_CLOCK_LACK]) clock[TINE_CLOCK_LACK] = 1 + hop - frames;
}

/* One tensor's rows in time. It has `rate` of them a call, and the first `delay` come before the signal. */
typedef struct {
    int32_t rate, delay;
    int32_t end; /* in the last call, if the input fills that */
    int32_t offset, divisor,
        unit; /* it is `unit` rows earlier for each `divisor` frames that the input lacks */
} tine_timeline;

/* The signal's rows, counted from this call's first. */
TINE_INLINE tine_rows tine_signal_rows(const tine_timeline *time, const int32_t *clock) {
    const int32_t lack = clock[TINE_CLOCK_LACK];
    return (tine_rows){time->delay - clock[TINE_CLOCK_CALLS] * time->rate,
                       lack ? time->end - (lack - 1 + time->offset) / time->divisor * time->unit
                            : (int32_t)1 << 30};
}

#endif
