/* What the generated source of a model with --dma is written with. */
#ifndef TINE_KERNELS_TILED_H
#define TINE_KERNELS_TILED_H

#include "bytes.h"
#include "tiler.h"

/* In a layer's loop over its tiles: the rows, and the operand that takes one of its routes. */
#define TINE_STAGED_ROWS ((tine_rows){tiler.begin, tiler.end})
#define TINE_STAGED(type, route) ((type *)tiler.at[route])

/* One copy for all the layers. */
TINE_KERNEL int tine_has_tile(tine_tiler *tiler) { return tine_next_tile(tiler); }

TINE_KERNEL void tine_copy_at_once(void *context, int channel, const tine_transfer *transfer) {
    (void)context, (void)channel;
    for (size_t row = 0; row < transfer->rows; row++)
        tine_copy_bytes((uint8_t *)transfer->to + row * transfer->to_stride,
                        (const uint8_t *)transfer->from + row * transfer->from_stride, transfer->bytes);
}

TINE_KERNEL void tine_wait_for_nothing(void *context, int channel) { (void)context, (void)channel; }

/* The port itself, unless it has no functions. Then the processor copies, and caches need no care. */
static inline tine_dma tine_port_or_copies(tine_dma port) {
    const tine_dma copies = {.start = tine_copy_at_once, .wait = tine_wait_for_nothing};
    return port.start ? port : copies;
}

#endif
