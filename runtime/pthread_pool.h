/* A tine_parallel on POSIX threads. Link with -pthread. A pool serves one call of a model at a time.
 *
 * A layer takes microseconds, and waking a thread takes about as long. So workers spin between layers, and
 * sleep only when no work has come for a while. */
#ifndef TINE_PTHREAD_POOL_H
#define TINE_PTHREAD_POOL_H

#include "parallel.h"

#include <pthread.h>
#include <sched.h>

enum { TINE_MAX_THREADS = 64, TINE_POOL_SPINS = 200, TINE_POOL_YIELDS = 1000 };

/* Its members are private. */
typedef struct {
    tine_task *task;
    void *job;
    int32_t parts, unclaimed, unfinished, sleepers, is_stopping, worker_count;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    pthread_t workers[TINE_MAX_THREADS - 1];
} tine_pthread_pool;

static inline int32_t tine_pool_read(const int32_t *shared) {
    return __atomic_load_n(shared, __ATOMIC_SEQ_CST);
}

/* Yielding lets the thread that is waited for run, where there are more threads than cores. */
static inline void tine_pool_pause(int32_t attempt) {
    if (attempt >= TINE_POOL_SPINS) {
        (void)sched_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* The task is read after the claim, which keeps the next one from replacing it. */
static inline void tine_pool_take_parts(tine_pthread_pool *pool) {
    for (int32_t left; (left = tine_pool_read(&pool->unclaimed)) > 0;) {
        if (!__atomic_compare_exchange_n(&pool->unclaimed, &left, left - 1, 0, __ATOMIC_SEQ_CST,
                                         __ATOMIC_SEQ_CST))
            continue;
        pool->task(pool->job, pool->parts - left);
        __atomic_sub_fetch(&pool->unfinished, 1, __ATOMIC_SEQ_CST);
    }
}

static inline int tine_pool_has_news(const tine_pthread_pool *pool) {
    return tine_pool_read(&pool->unclaimed) > 0 || tine_pool_read(&pool->is_stopping);
}

static inline void tine_pool_await_news(tine_pthread_pool *pool) {
    for (int32_t attempt = 0; attempt < TINE_POOL_SPINS + TINE_POOL_YIELDS; attempt++) {
        if (tine_pool_has_news(pool)) return;
        tine_pool_pause(attempt);
    }
    (void)pthread_mutex_lock(&pool->mutex);
    __atomic_add_fetch(&pool->sleepers, 1, __ATOMIC_SEQ_CST);
    while (!tine_pool_has_news(pool)) (void)pthread_cond_wait(&pool->wake, &pool->mutex);
    __atomic_sub_fetch(&pool->sleepers, 1, __ATOMIC_SEQ_CST);
    (void)pthread_mutex_unlock(&pool->mutex);
}

static inline void tine_pool_wake(tine_pthread_pool *pool) {
    if (tine_pool_read(&pool->sleepers) == 0) return;
    (void)pthread_mutex_lock(&pool->mutex);
    (void)pthread_cond_broadcast(&pool->wake);
    (void)pthread_mutex_unlock(&pool->mutex);
}

static inline void *tine_pool_work(void *context) {
    tine_pthread_pool *pool = (tine_pthread_pool *)context;
    for (; !tine_pool_read(&pool->is_stopping); tine_pool_await_news(pool)) tine_pool_take_parts(pool);
    return NULL;
}

static inline void tine_pool_run(void *context, tine_task *task, void *job, int32_t parts) {
    tine_pthread_pool *pool = (tine_pthread_pool *)context;
    pool->task = task;
    pool->job = job;
    pool->parts = parts;
    __atomic_store_n(&pool->unfinished, parts, __ATOMIC_RELAXED);
    __atomic_store_n(&pool->unclaimed, parts, __ATOMIC_SEQ_CST);
    tine_pool_wake(pool);
    tine_pool_take_parts(pool);
    for (int32_t attempt = 0; tine_pool_read(&pool->unfinished) > 0; attempt += attempt < TINE_POOL_SPINS)
        tine_pool_pause(attempt);
}

/* Ends the threads of a pool that has started. */
static inline void tine_pthread_pool_stop(tine_pthread_pool *pool) {
    __atomic_store_n(&pool->is_stopping, 1, __ATOMIC_SEQ_CST);
    tine_pool_wake(pool);
    for (int32_t i = 0; i < pool->worker_count; i++) (void)pthread_join(pool->workers[i], NULL);
    (void)pthread_cond_destroy(&pool->wake);
    (void)pthread_mutex_destroy(&pool->mutex);
}

/* The thread that runs the model counts as one. Returns 0, or an errno value with nothing left running. */
static inline int tine_pthread_pool_start(tine_pthread_pool *pool, int32_t threads) {
    pool->unclaimed = pool->sleepers = pool->is_stopping = pool->worker_count = 0;
    int error = pthread_mutex_init(&pool->mutex, NULL);
    if (error) return error;
    error = pthread_cond_init(&pool->wake, NULL);
    if (error) {
        (void)pthread_mutex_destroy(&pool->mutex);
        return error;
    }
    while (!error && pool->worker_count + 1 < threads && pool->worker_count + 1 < TINE_MAX_THREADS) {
        error = pthread_create(&pool->workers[pool->worker_count], NULL, tine_pool_work, pool);
        pool->worker_count += !error;
    }
    if (error) tine_pthread_pool_stop(pool);
    return error;
}

/* For the `parallel` member of a model's config. */
static inline tine_parallel tine_pthread_pool_port(tine_pthread_pool *pool) {
    const tine_parallel port = {pool, tine_pool_run};
    return port;
}

#endif
