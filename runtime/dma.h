/* The port through which a model that was compiled with --dma moves its tiles. */
#ifndef TINE_DMA_H
#define TINE_DMA_H

#include <stddef.h>

/* `rows` rows of `bytes` bytes each, at any alignment. Neither is 0. The strides are in bytes, from row to
 * row, and at least `bytes`. */
typedef struct {
    void *to;
    const void *from;
    size_t bytes, rows, to_stride, from_stride;
} tine_transfer;

/* Channels are numbered below this. Each is waited for once after each start, before it starts again. */
enum { TINE_DMA_CHANNELS = 8 };

/* Start from zeros: later versions add members. */
typedef struct {
    void *context; /* the first argument of them all */

    /* `transfer` lasts only until start returns. With neither of these, the processor copies. */
    void (*start)(void *context, int channel, const tine_transfer *transfer);
    void (*wait)(void *context, int channel);

    /* Optional. Both ends of a transfer are cleaned before it starts, and its destination is invalidated
     * after the wait. The ranges are not rounded to cache lines. */
    void (*clean)(void *context, const void *address, size_t bytes);
    void (*invalidate)(void *context, void *address, size_t bytes);
} tine_dma;

#endif
