/* The record of the released C API: firmware like this must build and work with every later version of Tine.
 * So add to this file, but change nothing in it. test_c_api.py says how each model is compiled. */
#include "compact.h"
#include "total.h"
#include "twice.h"

#include <assert.h>
#include <string.h>

/* Models that take turns share an arena. */
static union {
    total_arena total;
    compact_arena compact;
    twice_arena twice;
} arena;

static const float ones[4] = {1, 1, 1, 1};
static const int64_t first = 0;

static void check_statuses(void) {
    assert(TINE_OK == 0 && TINE_ERROR_NULL == 1 && TINE_ERROR_MISALIGNED == 2);
    assert(TINE_ERROR_NOT_INITIALISED == 3 && TINE_ERROR_INDEX == 4 && TINE_ERROR_OVERLAP == 5);
    assert(strcmp(tine_status_text(TINE_OK), "ok") == 0);
    for (int status = TINE_ERROR_NULL; status <= TINE_ERROR_OVERLAP; status++)
        assert(strcmp(tine_status_text((tine_status)status), tine_status_text((tine_status)99)) != 0);
}

static void check_constants(void) {
    const int shape[TOTAL_INPUT_0_RANK] = TOTAL_INPUT_0_SHAPE;
    assert(TOTAL_INPUT_COUNT == 2 && TOTAL_OUTPUT_COUNT == 2);
    assert(TOTAL_INPUT_0_RANK == 2 && shape[0] == 1 && shape[1] == 4);
    assert(TOTAL_INPUT_0_ELEMENTS == 4 && TOTAL_INPUT_0_BYTES == 16 && TOTAL_INPUT_1_BYTES == 8);
    assert(TOTAL_OUTPUT_0_ELEMENTS == 1 && TOTAL_OUTPUT_1_BYTES == 16);
    assert(TOTAL_ALIGNMENT % TOTAL_INPUT_0_ALIGNMENT == 0 && TOTAL_ALIGNMENT % TOTAL_OUTPUT_0_ALIGNMENT == 0);
    assert(sizeof(total_arena) >= TOTAL_ARENA_BYTES && sizeof(total_state) > TOTAL_STATE_BYTES);
    assert(TOTAL_STATE_BYTES >= 16 && TOTAL_WEIGHT_BYTES >= 64 && TOTAL_LAYER_COUNT > 0);
}

static void check_state(void) {
    total_state state, other;
    float picked, sum[TOTAL_OUTPUT_1_ELEMENTS];
    memset(&state, 0xff, sizeof state);
    assert(total_init(&state, &(total_config){.arena = &arena}) == TINE_OK);
    assert(total_init(&other, &(total_config){.arena = &arena}) == TINE_OK);
    assert(total_run(&state, ones, &first, &picked, sum) == TINE_OK && picked == 41 && sum[0] == 11);

    memset(&arena, 0xff, sizeof arena);
    assert(total_run(&state, ones, &first, &picked, sum) == TINE_OK && picked == 42 && sum[0] == 12);
    assert(total_run(&other, ones, &first, &picked, sum) == TINE_OK && picked == 41);

    other = state; /* a snapshot */
    assert(total_reset(&state) == TINE_OK);
    assert(total_run(&state, ones, &first, &picked, sum) == TINE_OK && picked == 41);
    assert(total_run(&other, ones, &first, &picked, sum) == TINE_OK && picked == 43);
    assert(!total_input_0(&state) && !total_input_1(&state) && !total_output_0(&state));
}

static void check_setup_errors(void) {
    static total_state state;
    float picked, sum[4];
    assert(total_init(NULL, &(total_config){.arena = &arena}) == TINE_ERROR_NULL);
    assert(total_init(&state, NULL) == TINE_ERROR_NULL);
    assert(total_init(&state, &(total_config){0}) == TINE_ERROR_NULL);
    assert(total_init(&state, &(total_config){.arena = (char *)&arena + 4}) == TINE_ERROR_MISALIGNED);
    assert(total_reset(NULL) == TINE_ERROR_NULL);
    assert(total_reset(&state) == TINE_ERROR_NOT_INITIALISED);
    assert(total_run(NULL, ones, &first, &picked, sum) == TINE_ERROR_NULL);
    assert(total_run(&state, ones, &first, &picked, sum) == TINE_ERROR_NOT_INITIALISED);
}

static void check_call_errors(void) {
    total_state state;
    float picked, sum[4], room[5] = {0};
    const float *misaligned = (const float *)(const void *)((const char *)room + 1);
    assert(total_init(&state, &(total_config){.arena = &arena}) == TINE_OK);
    assert(total_run(&state, NULL, &first, &picked, sum) == TINE_ERROR_NULL);
    assert(total_run(&state, ones, &first, &picked, NULL) == TINE_ERROR_NULL);
    assert(total_run(&state, misaligned, &first, &picked, sum) == TINE_ERROR_MISALIGNED);
    assert(total_run(&state, ones, &first, &sum[3], sum) == TINE_ERROR_OVERLAP);
    assert(total_run(&state, room, &first, &picked, &room[1]) == TINE_ERROR_OVERLAP);
    assert(total_run(&state, ones, &first, (float *)(void *)&arena, sum) == TINE_ERROR_OVERLAP);
    /* Those left the state alone. */
    assert(total_run(&state, ones, &first, &picked, sum) == TINE_OK && picked == 41);

    assert(total_run(&state, ones, &(int64_t){4}, &picked, sum) == TINE_ERROR_INDEX);
    assert(total_run(&state, ones, &(int64_t){-1}, &picked, sum) == TINE_ERROR_INDEX);
    assert(total_reset(&state) == TINE_OK);
    assert(total_run(&state, ones, &(int64_t){3}, &picked, sum) == TINE_OK && picked == 11);
}

static void check_buffers_in_the_arena(void) {
    static compact_state state;
    assert(!compact_input_0(&state) && !compact_output_0(NULL));
    assert(compact_init(&state, &(compact_config){.arena = &arena}) == TINE_OK);
    float *x = compact_input_0(&state), *picked = compact_output_0(&state), *sum = compact_output_1(&state);
    int64_t *position = compact_input_1(&state);
    assert((size_t)((char *)sum - (char *)&arena) + COMPACT_OUTPUT_1_BYTES <= COMPACT_ARENA_BYTES);
    memcpy(x, ones, COMPACT_INPUT_0_BYTES);
    *position = 1;
    assert(compact_run(&state, x, position, picked, sum) == TINE_OK && *picked == 31 && sum[3] == 41);

    float own;
    assert(compact_run(&state, ones, &first, &own, sum) == TINE_OK && own == 42 && sum[3] == 42);
    assert(compact_run(&state, sum, &first, &own, x) == TINE_ERROR_OVERLAP);
}

static void check_quantized_buffers(void) {
    twice_state state;
    TINE_ALIGNED(TWICE_INPUT_0_ALIGNMENT) int8_t x[TWICE_INPUT_0_ELEMENTS];
    TINE_ALIGNED(TWICE_OUTPUT_0_ALIGNMENT) int8_t y[TWICE_OUTPUT_0_ELEMENTS];
    x[0] = TWICE_INPUT_0_ZERO_POINT;
    x[1] = (int8_t)(0.25F / TWICE_INPUT_0_SCALE + TWICE_INPUT_0_ZERO_POINT);
    assert(twice_init(&state, &(twice_config){.arena = &arena}) == TINE_OK);
    assert(twice_run(&state, x, y) == TINE_OK && y[0] == TWICE_OUTPUT_0_ZERO_POINT);
    const float doubled = TWICE_OUTPUT_0_SCALE * (float)(y[1] - TWICE_OUTPUT_0_ZERO_POINT);
    assert(doubled > 0.47F && doubled < 0.53F);
}

static int layers_done;

void count_layer(int layer) {
    assert(layer == layers_done || layer == 0);
    layers_done = layer + 1;
}

int main(void) {
    check_statuses();
    check_constants();
    check_state();
    assert(layers_done == TOTAL_LAYER_COUNT);
    check_setup_errors();
    check_call_errors();
    check_buffers_in_the_arena();
    check_quantized_buffers();
    return 0;
}
