/* Uses all that delegates add to the interface, on total.txt: `library` has --delegate xnnpack, and `handed`
 * has
 * --delegate external --external dense. It prints the checks that fail. Add to this file, and never change
 * it. */
#include "handed.h"
#include "library.h"

#include <pthreadpool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #condition))

static const float x[4] = {1, 2, 3, 4};
static const int64_t position = 0;

/* On the heap and of their exact sizes, so that a sanitizer sees any access past them. */
static void check_library(pthreadpool_t threadpool) {
    library_state state = {0};
    void *arena = NULL;
    if (posix_memalign(&arena, LIBRARY_ALIGNMENT, sizeof(library_arena)) != 0) abort();
    float *input = memcpy(malloc(sizeof x), x, sizeof x), *sum = malloc(LIBRARY_OUTPUT_1_BYTES), picked = 0;
    CHECK(LIBRARY_PARTITION_COUNT == 1);
    CHECK(library_release(NULL) == TINE_ERROR_NULL);
    CHECK(library_release(&state) == TINE_OK);

    for (int life = 0; life < 2; life++) {
        CHECK(library_init(&state, &(library_config){.arena = arena, .threadpool = threadpool}) == TINE_OK);
        CHECK(library_run(&state, input, &position, &picked, sum) == TINE_OK && picked == 44 && sum[0] == 11);
        CHECK(library_run(&state, input, &position, &picked, sum) == TINE_OK && picked == 48 && sum[0] == 12);
        CHECK(library_reset(&state) == TINE_OK);
        CHECK(library_run(&state, x, &position, &picked, sum) == TINE_OK && picked == 44);
        CHECK(library_release(&state) == TINE_OK);
        CHECK(library_run(&state, input, &position, &picked, sum) == TINE_ERROR_NOT_INITIALISED);
    }
    CHECK(library_release(&state) == TINE_OK);
    free(arena), free(input), free(sum);
}

typedef struct {
    int prepared, prepare_answer, run_answer;
} port;

static void check_tensor(const tine_tensor *tensor, int32_t rows, int is_constant) {
    CHECK(tensor->element == TINE_ELEMENT_F32 && tensor->scale == 0 && tensor->zero_point == 0);
    CHECK(tensor->rank == 2 && tensor->shape[0] == rows && tensor->shape[1] == 4);
    CHECK(tensor->bytes == (size_t)rows * 16 && (tensor->constant != NULL) == is_constant);
}

static int prepare(void *context, const tine_call *call) {
    const tine_operation *dense = call->operations;
    CHECK(call->number == 0 && tine_same_name(call->name, "dense") && call->operation_count == 1);
    CHECK(call->input_count == 1 && call->output_count == 1 && call->tensor_count == 3);
    CHECK(tine_same_name(dense->name, "dense") && tine_same_name(dense->module, "reversed") &&
          !dense->input_names);
    CHECK(dense->input_count >= 3 && dense->inputs[0] == 0 && dense->inputs[2] == TINE_NO_TENSOR);
    CHECK(dense->output_count == 1 && dense->outputs[0] == 1 && dense->attribute_count > 0);
    check_tensor(&call->tensors[0], 1, 0);
    check_tensor(&call->tensors[1], 1, 0);
    check_tensor(&call->tensors[dense->inputs[1]], 4, 1);
    const tine_attribute *high = tine_find_attribute(dense, "high");
    CHECK(high && high->count == 1 && high->reals[0] > 3e38F && !high->integers && !high->text);
    CHECK(!tine_find_attribute(dense, "hi"));
    ((port *)context)->prepared++;
    return ((port *)context)->prepare_answer;
}

static int run(void *context, const tine_call *call, const void *const *inputs, void *const *outputs) {
    const float *input = inputs[0], *weights = call->tensors[call->operations->inputs[1]].constant;
    float *output = outputs[0];
    for (int row = 0; row < 4; row++) {
        output[row] = 0;
        for (int i = 0; i < 4; i++) output[row] += weights[4 * row + i] * input[i];
    }
    return ((port *)context)->run_answer;
}

static void check_external(void) {
    static handed_state state;
    static handed_arena arena;
    float picked = 0, sum[4];
    port own = {0};
    handed_config config = {.arena = &arena};
    CHECK(HANDED_PARTITION_COUNT == 1);
    CHECK(handed_init(&state, &config) == TINE_ERROR_NULL);

    config.external = (tine_external){.context = &own, .run = run};
    CHECK(handed_init(&state, &config) == TINE_OK && own.prepared == 0);
    config.external.prepare = prepare;
    CHECK(handed_init(&state, &config) == TINE_OK && own.prepared == 1);
    CHECK(handed_run(&state, x, &position, &picked, sum) == TINE_OK && picked == 44 && own.prepared == 1);

    own.run_answer = -7;
    CHECK(handed_run(&state, x, &position, &picked, sum) == TINE_ERROR_DELEGATE);
    own.prepare_answer = 1;
    CHECK(handed_init(&state, &config) == TINE_ERROR_DELEGATE);
    CHECK(handed_run(&state, x, &position, &picked, sum) == TINE_ERROR_NOT_INITIALISED);
}

int main(void) {
    CHECK(TINE_ERROR_DELEGATE == 6 && strcmp(tine_status_text(TINE_ERROR_DELEGATE), "unknown status") != 0);
    CHECK(TINE_ELEMENT_F32 == 0 && TINE_ELEMENT_I8 == 1 && TINE_ELEMENT_U8 == 2 && TINE_ELEMENT_I16 == 3);
    CHECK(TINE_ELEMENT_I32 == 4 && TINE_ELEMENT_I64 == 5 && TINE_ELEMENT_BOOL == 6 && TINE_ELEMENT_F16 == 7);
    pthreadpool_t threadpool = pthreadpool_create(2);
    check_library(NULL);
    check_library(threadpool);
    pthreadpool_destroy(threadpool);
    check_external();
    return 0;
}
