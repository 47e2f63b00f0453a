#include "support.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Context *cx;
    Test *test;
} Job;

static void run_job(void *argument) {
    const Job *job = argument;
    job->test(job->cx);
}

int create_context(void **state) {
    Job *job = malloc(sizeof *job);
    if (!job) return -1;
    *job = (Job){context_create((size_t)1 << 30, NULL), (Test *)*state};
    *state = job;
    return 0;
}

int destroy_context(void **state) {
    Job *job = *state;
    context_destroy(job->cx);
    free(job);
    return 0;
}

static void fail_test(const char *problem, const char *detail) {
    print_error("%s: %s\n", problem, detail);
    assert_true(false);
}

void run_in_context(void **state) {
    Job *job = *state;
    if (!attempt(job->cx, run_job, job)) fail_test("unexpected failure", last_error(job->cx));
}

void assert_fails(Context *cx, Test *work, const char *fragment) {
    if (attempt(cx, run_job, &(Job){cx, work})) fail_test("expected a failure that says", fragment);
    if (!strstr(last_error(cx), fragment)) fail_test("failed with another message", last_error(cx));
}
