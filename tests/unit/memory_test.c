/* Fails each allocation of a compilation in turn. Under the sanitizer, each object is an allocation. */
#include "base/files.h"
#include "driver/compile.h"
#include "support.h"

#include <math.h>
#include <string.h>

static long allocations_left = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    Context *cx;
    const char *folder;
} Job;

static void compile_and_emit(void *argument) {
    const Job *job = argument;
    CompileOptions options = {.path = "cli/api/total.txt",
                              .precision = {.wanted = PRECISION_W8, .min_decibels = NAN},
                              .flash_bytes = NO_FLASH_LIMIT,
                              .emit = {.name = "net", .target = find_target("portable")}};
    emit_folder(compile_model(job->cx, &options).program, &options.emit, job->folder);
}

static void each_allocation_may_fail(Context *cx) {
    const char *folder = temporary_folder(cx);
    for (long spoilt = 0;; spoilt++) {
        Job job = {context_create((size_t)1 << 30, NULL), path_join(cx, folder, "c")};
        allocations_left = spoilt;
        bool is_done = attempt(job.cx, compile_and_emit, &job), has_struck = allocations_left < 0;
        allocations_left = -1;
        assert_true(is_done ? !has_struck : strstr(last_error(job.cx), "out of memory") != NULL);
        context_destroy(job.cx);
        if (is_done) return;
        assert_true(!path_exists(job.folder) || path_exists(path_join(cx, job.folder, "net.h")));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
