/* Runs a model that was compiled with --threads through each kind of port, and demands equal bytes. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library asks for it */

#include "shared.h"
#include "shared_kernels/pthread_pool.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static shared_state state;
static shared_arena arena;
static float input[SHARED_INPUT_0_ELEMENTS];
static uint8_t expected[SHARED_OUTPUT_0_BYTES];
static int32_t most_parts;

static void run_backwards(void *context, tine_task *task, void *job, int32_t parts) {
    int32_t *most = context;
    if (parts > *most) *most = parts;
    while (parts > 0) task(job, --parts);
}

/* Through the descriptor, which hands the port on to the config. The first result is the expected one. */
static int gives_the_same(const tine_parallel *port) {
    static int has_run;
    static float output[SHARED_OUTPUT_0_ELEMENTS];
    memset(output, 0xff, sizeof output);
    memset(&arena, 0xff, sizeof arena);
    const tine_setup setup = {.pools = (void *[]){&arena}, .parallel = port};
    if (shared_descriptor.init(&state, &setup) != TINE_OK || shared_run(&state, input, output) != TINE_OK)
        return 0;
    if (!has_run++) memcpy(expected, output, sizeof expected);
    return memcmp(expected, (const uint8_t *)output, sizeof expected) == 0;
}

/* The pauses let the workers fall asleep. */
static int pool_gives_the_same(int32_t threads) {
    tine_pthread_pool pool;
    if (tine_pthread_pool_start(&pool, threads) != 0) return 0;
    const tine_parallel port = tine_pthread_pool_port(&pool);
    int is_same = 1;
    for (int call = 0; call < 20; call++) {
        is_same &= gives_the_same(&port);
        if (call % 8 == 7) (void)nanosleep(&(struct timespec){0, 20000000}, NULL);
    }
    tine_pthread_pool_stop(&pool);
    return is_same;
}

int main(void) {
    for (int i = 0; i < SHARED_INPUT_0_ELEMENTS; i++) input[i] = (float)(i * 37 % 101 - 50) / 50;
    if (!gives_the_same(NULL) || !gives_the_same(&(tine_parallel){&most_parts, run_backwards})) return 1;
    for (int32_t threads = 1; threads <= SHARED_THREADS + 2; threads++)
        if (!pool_gives_the_same(threads)) return 1;
    return printf("%d parts\n", (int)most_parts) < 0;
}
