/* How a model that was compiled with --threads hands out its work. docs/threads.md describes it. */
#ifndef TINE_PARALLEL_H
#define TINE_PARALLEL_H

#include <stdint.h>

typedef void tine_task(void *job, int32_t part);

/* `run` calls task(job, part) once for each part from 0 to parts - 1, in any order and on any threads, and
 * returns when all have finished and what they wrote is visible to its caller. */
typedef struct {
    void *context;
    void (*run)(void *context, tine_task *task, void *job, int32_t parts);
} tine_parallel;

#endif
