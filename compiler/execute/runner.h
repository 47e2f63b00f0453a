/* Running a built model on samples. */
#ifndef TINE_EXECUTE_RUNNER_H
#define TINE_EXECUTE_RUNNER_H

#include "base/process.h"
#include "data/samples.h"
#include "execute/executable.h"

/* For each sample, a tensor per output. A streamed model takes each as a whole signal. */
Tensor **run_samples(Executable *executable, const Samples *samples);
/* The same where each sample is one call, as it is for everything below. */
Tensor **run_calls(Executable *executable, const Samples *samples);

/* A model that answers each call before it gets the next. */
typedef struct {
    const Executable *executable;
    Process *process;
    Tensor *outputs; /* of the last call */
    int64_t calls;
} LiveRun;

LiveRun start_live_run(Executable *executable);
void stop_live_run(LiveRun *run);
void call_live(LiveRun *run, const Tensor *inputs, Cue cue);

/* Runs the samples up to `last`, and returns each step's result during that one; without data where a step
 * has none. */
Tensor *trace_sample(Executable *executable, const Samples *samples, int last);

/* The clock's readings, in the order of TINE_TASK_BENCH. */
typedef struct {
    const uint64_t *readings;
    int64_t count, stack_bytes;
} Bench;

/* `path` is one of the executable's builds. */
Bench bench_calls(const Executable *executable, const char *path, const Samples *calls);

#endif
