/* Lets sessions.py call a generated model, many times for each call of its own. */
#include "raced.h"

#ifdef RACED_THREADS
#include "raced_kernels/pthread_pool.h"
#endif

int open_model(void);
int call_model(const void *const *inputs, void *const *outputs, int calls);

static raced_state state;
static raced_arena arena;

int open_model(void) {
    raced_config config = {.arena = &arena};
#ifdef RACED_THREADS
    static tine_pthread_pool pool;
    if (tine_pthread_pool_start(&pool, RACED_THREADS) != 0) return -1;
    config.parallel = tine_pthread_pool_port(&pool);
#endif
    return (int)raced_init(&state, &config);
}

int call_model(const void *const *inputs, void *const *outputs, int calls) {
    tine_status status = TINE_OK;
    for (int i = 0; i < calls && status == TINE_OK; i++)
        status = raced_descriptor.run(&state, inputs, outputs);
    return (int)status;
}
