/* Moving runs of at least one byte. Nothing outside them is read or written. */
#ifndef TINE_RUNS_H
#define TINE_RUNS_H

#include "base.h"

TINE_INLINE void tine_fill_run(int8_t *to, int32_t value, int32_t length) {
    for (int32_t i = 0; i < length; i++) to[i] = (int8_t)value;
}

/* The count is at least 1. */
TINE_INLINE void tine_copy_runs(int8_t *to, int32_t to_step, const int8_t *from, int32_t from_step,
                                int32_t count, int32_t length) {
    for (int32_t i = 0; i < count; i++) tine_memcpy(to + i * to_step, from + i * from_step, (size_t)length);
}

#endif
