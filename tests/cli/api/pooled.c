/* The record of the released C API for memory pools: add to this file, but change nothing in it.
 * test_pools.py says how the model is compiled. */
#include "pooled.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const float ones[4] = {1, 1, 1, 1};
static const int64_t first = 0;

static void *exactly(size_t bytes, size_t alignment) {
    void *memory = NULL;
    assert(posix_memalign(&memory, alignment, bytes) == 0);
    return memset(memory, 0xff, bytes);
}

static void check_two_calls(const pooled_config *config) {
    pooled_state state;
    float picked, sum[4];
    assert(pooled_init(&state, config) == TINE_OK);
    assert(pooled_run(&state, ones, &first, &picked, sum) == TINE_OK && picked == 41 && sum[0] == 11);
    memcpy(pooled_input_0(&state), ones, sizeof ones);
    assert(pooled_run(&state, pooled_input_0(&state), &first, pooled_output_0(&state), sum) == TINE_OK);
    assert(*pooled_output_0(&state) == 42);
}

static void check_errors(uint8_t *fast, uint8_t *slow) {
    static pooled_state state;
    static pooled_arena arena;
    float picked, sum[4];
    assert(pooled_init(&state, &(pooled_config){.fast_pool = fast}) == TINE_ERROR_NULL);
    assert(pooled_init(&state, &(pooled_config){.fast_pool = fast + 32, .slow_pool = slow}) ==
           TINE_ERROR_MISALIGNED);
    assert(pooled_init(&state, &(pooled_config){.fast_pool = &arena, .slow_pool = &arena}) ==
           TINE_ERROR_OVERLAP);
    assert(pooled_run(&state, ones, &first, &picked, sum) == TINE_ERROR_NOT_INITIALISED);
    assert(pooled_reset(&state) == TINE_ERROR_NOT_INITIALISED && !pooled_input_0(&state));

    assert(pooled_init(&state, &(pooled_config){.fast_pool = fast, .slow_pool = slow}) == TINE_OK);
    assert((uintptr_t)pooled_input_0(&state) - (uintptr_t)slow < POOLED_SLOW_POOL_BYTES);
    assert(pooled_run(&state, (float *)(void *)fast, &first, &picked, sum) == TINE_ERROR_OVERLAP);
    assert(pooled_run(&state, pooled_input_0(&state) + 1, &first, &picked, sum) == TINE_ERROR_OVERLAP);
}

int main(void) {
    assert(sizeof(pooled_fast_pool) == POOLED_FAST_POOL_BYTES && POOLED_FAST_POOL_ALIGNMENT == 64);
    assert(POOLED_ARENA_BYTES >= POOLED_FAST_POOL_BYTES + POOLED_SLOW_POOL_BYTES);
    void *fast = exactly(POOLED_FAST_POOL_BYTES, POOLED_FAST_POOL_ALIGNMENT);
    void *slow = exactly(POOLED_SLOW_POOL_BYTES, POOLED_SLOW_POOL_ALIGNMENT);
    void *arena = exactly(POOLED_ARENA_BYTES, POOLED_ALIGNMENT);
    check_two_calls(&(pooled_config){.fast_pool = fast, .slow_pool = slow});
    check_two_calls(&(pooled_config){.arena = arena});
    check_two_calls(&(pooled_config){.arena = arena, .fast_pool = fast});
    check_errors(fast, slow);
    free(fast);
    free(slow);
    free(arena);
    return 0;
}
