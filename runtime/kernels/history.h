/* A stream's earlier rows. They rest in a ring: a call writes only its own, and reads only those that it
 * needs. */
#ifndef TINE_HISTORY_H
#define TINE_HISTORY_H

#include "bytes.h"
#include "stream_clock.h"

/* What stands for the rows outside the signal. */
enum { TINE_EDGE_ANY, TINE_EDGE_FILL, TINE_EDGE_MIRROR, TINE_EDGE_REPEAT };

/* Tensors are [outer][rows][row_bytes]. The result has `groups` runs of `length` rows, `pitch` apart from row
 * `first` on, where row 0 is this call's first. */
typedef struct {
    tine_timeline time;
    int32_t outer, row_bytes, element_bytes;
    int32_t ring, ring_rows;
    int32_t first, groups, length, pitch;
    int32_t edge;
} tine_history_layer;

typedef struct {
    const char *input, *ring;
    int32_t oldest;
} tine_past;

TINE_INLINE void tine_read_past(const tine_history_layer *layer, tine_past past, int32_t row, int32_t count,
                                char *to) {
    const int32_t bytes = layer->row_bytes;
    while (count > 0) {
        const int32_t at = past.oldest + row < 0 ? past.oldest + row + layer->ring_rows : past.oldest + row;
        const int32_t run = row < 0 ? tine_min(count, tine_min(-row, layer->ring_rows - at)) : count;
        tine_copy_bytes(to, row < 0 ? past.ring + at * bytes : past.input + row * bytes,
                        (size_t)run * (size_t)bytes);
        to += run * bytes, row += run, count -= run;
    }
}

TINE_INLINE void tine_fill_row(const tine_history_layer *layer, const char *element, char *row) {
    tine_copy_bytes(row, element, (size_t)layer->element_bytes);
    for (int32_t done = layer->element_bytes; done < layer->row_bytes; done *= 2)
        tine_copy_bytes(row + done, row, (size_t)tine_min(done, layer->row_bytes - done));
}

/* Near the signal's ends. A mirrored row that is out of reach feeds only results outside the signal. */
TINE_KERNEL void tine_read_edge(const tine_history_layer *layer, const tine_past *past, tine_rows signal,
                                int32_t first, const char *fill, char *to) {
    const int32_t end = first + layer->length, bytes = layer->row_bytes;
    const char *filled = NULL;
    for (int32_t row = first, count; row < end; row += count, to += count * bytes) {
        const int32_t nearest = tine_max(tine_min(row, signal.end - 1), signal.begin);
        const int32_t source = layer->edge == TINE_EDGE_MIRROR ? 2 * nearest - row : nearest;
        const int is_inside = row >= signal.begin && row < signal.end;
        count = is_inside ? tine_min(end, signal.end) - row : 1;
        if (is_inside || layer->edge != TINE_EDGE_FILL)
            tine_read_past(layer, *past, tine_max(tine_min(source, layer->time.rate - 1), -layer->ring_rows),
                           count, to);
        else if (filled)
            tine_copy_bytes(to, filled, (size_t)bytes);
        else
            tine_fill_row(layer, fill, to), filled = to;
    }
}

/* `fill` is one element, and may be NULL for the other edges. */
TINE_KERNEL void tine_history(const tine_history_layer *layer, const void *input, const int32_t *clock,
                              const void *fill, void *output, void *ring) {
    const int32_t bytes = layer->row_bytes, rate = layer->time.rate,
                  oldest = clock[TINE_CLOCK_RINGS + layer->ring];
    const int32_t kept = tine_min(rate, layer->ring_rows),
                  unwrapped = tine_min(kept, layer->ring_rows - oldest);
    const tine_rows signal = tine_signal_rows(&layer->time, clock);
    char *to = (char *)output;
    for (int32_t i = 0; i < layer->outer; i++) {
        char *rows = (char *)ring + i * layer->ring_rows * bytes;
        const tine_past past = {(const char *)input + i * rate * bytes, rows, oldest};
        for (int32_t group = 0; group < layer->groups; group++, to += layer->length * bytes) {
            const int32_t row = layer->first + group * layer->pitch;
            if (layer->edge == TINE_EDGE_ANY || (row >= signal.begin && row + layer->length <= signal.end))
                tine_read_past(layer, past, row, layer->length, to);
            else
                tine_read_edge(layer, &past, signal, row, (const char *)fill, to);
        }
        const char *newest = past.input + (rate - kept) * bytes;
        tine_copy_bytes(rows + oldest * bytes, newest, (size_t)unwrapped * (size_t)bytes);
        if (unwrapped < kept)
            tine_copy_bytes(rows, newest + unwrapped * bytes, (size_t)(kept - unwrapped) * (size_t)bytes);
    }
}

/* A constant that repeats in time, except near the signal's ends. Its table has the first `head` rows, those
 * of any call between the ends, and the last `tail`. */
typedef struct {
    tine_timeline time;
    int32_t outer, row_bytes, head, tail;
} tine_schedule_layer;

TINE_KERNEL void tine_schedule(const tine_schedule_layer *layer, const void *table, const int32_t *clock,
                               void *output) {
    const int32_t rate = layer->time.rate, head = layer->head, tail = layer->tail, bytes = layer->row_bytes;
    const tine_rows signal = tine_signal_rows(&layer->time, clock);
    const int32_t run = signal.begin + head <= 0 && signal.end - tail >= rate ? rate : 1;
    for (int32_t i = 0; i < layer->outer; i++) {
        for (int32_t row = 0; row < rate; row += run) {
            int32_t entry = head + row;
            if (row >= signal.end - tail) entry = head + rate + tine_min(row - signal.end, -1) + tail;
            if (row < signal.begin + head) entry = tine_max(row - signal.begin, 0);
            tine_copy_bytes((char *)output + (i * rate + row) * bytes,
                            (const char *)table + (i * (head + rate + tail) + entry) * bytes,
                            (size_t)run * (size_t)bytes);
        }
    }
}

#endif
