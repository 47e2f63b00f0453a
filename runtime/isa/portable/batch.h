/* A few vectors of steps that follow each other. Where instructions overlap, they fill each other's waits,
 * and share the tests of the format. Here a batch is one vector. */
#ifndef TINE_BATCH_H
#define TINE_BATCH_H

#include "words.h"

enum { TINE_BATCH_PARTS = 1, TINE_BATCH = TINE_BATCH_PARTS * TINE_WORDS };

/* Either one part, of 1 to TINE_WORDS `lanes` at any stride, or TINE_BATCH_PARTS whole ones at a stride of 0
 * to 2. */
TINE_INLINE void tine_read_batch(tine_format format, const void *tensor, int32_t at, int32_t stride,
                                 int32_t lanes, const int parts, tine_vi *steps) {
    TINE_GIVEN(parts == 1);
    steps[0] = tine_read_strided(format, tensor, at, stride, lanes);
}

/* Saturates. The stride is not 0, and for several parts it is 1. */
TINE_INLINE void tine_write_batch(tine_format format, void *tensor, int32_t at, int32_t stride, int32_t lanes,
                                  const int parts, const tine_vi *steps) {
    (void)parts;
    tine_write_strided(format, tensor, at, stride, steps[0], lanes);
}

#endif
