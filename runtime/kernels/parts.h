/* Layers that run in parts. A job is the array of the pointers that the layer's kernel takes. */
#ifndef TINE_PARTS_H
#define TINE_PARTS_H

#include "base.h"
#include "parallel.h"

#define TINE_SHARED(type, index) ((type *)(uintptr_t)((const void **)job)[index])

static inline void tine_run_parts(tine_parallel port, tine_task *task, int32_t parts, const void **job) {
    if (port.run)
        port.run(port.context, task, (void *)job, parts);
    else
        for (int32_t part = 0; part < parts; part++) task((void *)job, part);
}

#endif
