/* The harness's threads. Emulated programs have none, and take the parts backwards, which still shows a part
 * that depends on an earlier one. */
#ifndef TINE_THREAD_MODEL_H
#define TINE_THREAD_MODEL_H

#if __STDC_HOSTED__

#include "pthread_pool.h"

#include <stdio.h>
#include <stdlib.h>

static tine_pthread_pool tine_harness_pool;

static inline void tine_harness_stop_threads(void) { tine_pthread_pool_stop(&tine_harness_pool); }

static inline tine_parallel tine_harness_threads(int32_t threads) {
    if (tine_pthread_pool_start(&tine_harness_pool, threads) == 0)
        return tine_pthread_pool_port(&tine_harness_pool);
    (void)fputs("the system refused to start that many threads; give --threads a smaller number\n", stderr);
    abort();
}

#else

#include "parallel.h"

static inline void tine_harness_stop_threads(void) {}

static inline void tine_run_backwards(void *context, tine_task *task, void *job, int32_t parts) {
    (void)context;
    while (parts > 0) task(job, --parts);
}

static inline tine_parallel tine_harness_threads(int32_t threads) {
    (void)threads;
    return (tine_parallel){0, tine_run_backwards};
}

#endif

#endif
