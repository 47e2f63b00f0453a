/* A DMA port for tests, as slow as an engine may be: it spoils the destination at the start, and copies only
 * at the wait. So a wait that is missing, or a source that is overwritten too early, changes the results.
 * Its context is an array of TINE_DMA_CHANNELS transfers. */
#ifndef TINE_DMA_MODEL_H
#define TINE_DMA_MODEL_H

#include "dma.h"

static inline void tine_model_start(void *context, int channel, const tine_transfer *transfer) {
    enum { POISON = 0x7f }; /* the greatest int8, and nearly the greatest int16 or float */
    ((tine_transfer *)context)[channel] = *transfer;
    for (size_t row = 0; row < transfer->rows; row++)
        __builtin_memset((char *)transfer->to + row * transfer->to_stride, POISON, transfer->bytes);
}

static inline void tine_model_wait(void *context, int channel) {
    const tine_transfer *transfer = (tine_transfer *)context + channel;
    for (size_t row = 0; row < transfer->rows; row++)
        __builtin_memcpy((char *)transfer->to + row * transfer->to_stride,
                         (const char *)transfer->from + row * transfer->from_stride, transfer->bytes);
}

#endif
