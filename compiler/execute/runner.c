#include "execute/runner.h"

#include "../../runtime/platform/harness.h"
#include "../../runtime/tine.h"
#include "base/files.h"
#include "execute/emulator.h"
#include "execute/signals.h"

#include <inttypes.h>

static tine_cue harness_cue(Cue cue) { return (tine_cue){cue.starts, (uint64_t)cue.ending}; }

static const char *write_request(const Executable *executable, const Samples *samples, tine_request request) {
    NewFile *file = new_file(executable->cx, path_join(executable->cx, executable->folder, "request"));
    new_file_write(file, &request, sizeof request);
    for (uint64_t i = 0; i < request.samples; i++) {
        const Tensor *inputs = samples->calls.items[i].inputs;
        tine_cue cue = harness_cue(samples->calls.items[i].cue);
        if (executable->program->timing) new_file_write(file, &cue, sizeof cue);
        for (int j = 0; j < executable->program->inputs.count; j++)
            new_file_write(file, inputs[j].data, type_bytes(inputs[j].type));
    }
    new_file_commit(file);
    return file->path;
}

static const char *counts_path(const Executable *executable) {
    return path_join(executable->cx, executable->folder, "counts");
}

static void check_init(const Executable *executable, tine_status status) {
    Context *cx = executable->cx;
    if (status == TINE_ERROR_LIBRARY_SCRATCH || status == TINE_ERROR_LIBRARY_ROUNDING)
        fail(cx, "the model's init failed: %s; use another build of it, or --kernels portable",
             tine_status_text(status));
    if (status != TINE_OK && executable->program->delegate == DELEGATE_EXTERNAL)
        fail(cx, "the model's init failed: tine_external_port has no run function, or its prepare function "
                 "refused a call; `tine compile` writes each call's description into the model's C");
    if (status != TINE_OK)
        fail(cx, "the model's init failed: %s; try it without --delegate", tine_status_text(status));
}

static Cursor ask(const Executable *executable, const char *path, const Samples *samples,
                  tine_request request) {
    Context *cx = executable->cx;
    Command command = {.input_path = write_request(executable, samples, request),
                       .output_path = path_join(cx, executable->folder, "reply"),
                       .errors_path = path_join(cx, executable->folder, "reply.log")};
    /* A trace reports only its last sample; the other tasks write after every call. */
    int64_t silent_calls = request.task == TINE_TASK_TRACE ? (int64_t)request.samples : 1;
    if (is_emulated(executable->target))
        emulate(&command, executable, path, silent_calls,
                request.task == TINE_TASK_BENCH ? counts_path(executable) : NULL);
    else
        ADD_ARGUMENTS(cx, &command, path);
    finish_process(cx, start_process(cx, &command), "running the model");
    Cursor reply = {cx, read_file(cx, command.output_path), "the model's reply", 0};
    check_init(executable, (tine_status)cursor_little_endian(&reply, 8));
    return reply;
}

static void check_status(Context *cx, tine_status status, int64_t sample) {
    if (status == TINE_ERROR_LIBRARY_CALL)
        fail(cx, "the model failed on sample %" PRId64 ": %s; --kernels portable does without it", sample,
             tine_status_text(status));
    if (status == TINE_ERROR_DELEGATE)
        fail(cx, "the model stopped on sample %" PRId64 ", where its delegate reported a failure", sample);
    if (status != TINE_OK)
        fail(cx, "the model stopped on sample %" PRId64 ": %s; check its inputs", sample,
             tine_status_text(status));
}

Tensor **run_calls(Executable *executable, const Samples *samples) {
    Context *cx = executable->cx;
    const Terminals *outputs = &executable->program->outputs;
    build_executable(executable, BUILD_PLAIN);
    Cursor reply = ask(executable, executable->plain, samples,
                       (tine_request){TINE_TASK_RUN, (uint64_t)samples->calls.count, 0});
    Tensor **results = NEW_ARRAY(cx, Tensor *, samples->calls.count);
    for (int i = 0; i < samples->calls.count; i++) {
        check_status(cx, (tine_status)cursor_little_endian(&reply, 8), i);
        results[i] = NEW_ARRAY(cx, Tensor, outputs->count);
        for (int j = 0; j < outputs->count; j++) {
            Type type = outputs->items[j].type;
            results[i][j] =
                (Tensor){type, duplicate(cx, cursor_take(&reply, type_bytes(type)), type_bytes(type), 1)};
        }
    }
    return results;
}

Tensor **run_samples(Executable *executable, const Samples *samples) {
    if (!executable->program->timing) return run_calls(executable, samples);
    Samples calls = cut_into_calls(executable->program, samples);
    return join_calls(executable->program, samples, run_calls(executable, &calls));
}

static void require_answer(const LiveRun *run, bool has_answered) {
    if (has_answered) return;
    finish_process(run->executable->cx, run->process, "running the model");
    fail(run->executable->cx, "running the model failed: it stopped before the input did");
}

static tine_status heard_status(const LiveRun *run) {
    uint64_t status = 0;
    require_answer(run, hear(run->process, &status, sizeof status));
    return (tine_status)status;
}

LiveRun start_live_run(Executable *executable) {
    Context *cx = executable->cx;
    const Terminals *outputs = &executable->program->outputs;
    build_executable(executable, BUILD_PLAIN);
    Command command = {.errors_path = path_join(cx, executable->folder, "reply.log"), .converses = true};
    if (is_emulated(executable->target))
        emulate(&command, executable, executable->plain, 1, NULL);
    else
        ADD_ARGUMENTS(cx, &command, executable->plain);
    LiveRun run = {executable, start_process(cx, &command), NEW_ARRAY(cx, Tensor, outputs->count), 0};
    for (int i = 0; i < outputs->count; i++) run.outputs[i] = new_tensor(cx, outputs->items[i].type);
    tine_request request = {TINE_TASK_RUN, UINT64_MAX, 0};
    require_answer(&run, tell(run.process, &request, sizeof request));
    check_init(executable, heard_status(&run));
    return run;
}

void stop_live_run(LiveRun *run) { stop_process(run->executable->cx, run->process); }

void call_live(LiveRun *run, const Tensor *inputs, Cue cue) {
    const Program *program = run->executable->program;
    tine_cue sent = harness_cue(cue);
    if (program->timing) require_answer(run, tell(run->process, &sent, sizeof sent));
    for (int i = 0; i < program->inputs.count; i++)
        require_answer(run, tell(run->process, inputs[i].data, type_bytes(inputs[i].type)));
    check_status(program->cx, heard_status(run), run->calls++);
    for (int i = 0; i < program->outputs.count; i++)
        require_answer(run, hear(run->process, run->outputs[i].data, type_bytes(run->outputs[i].type)));
}

Tensor *trace_sample(Executable *executable, const Samples *samples, int last) {
    const Program *program = executable->program;
    build_executable(executable, BUILD_HOOKED);
    Cursor reply =
        ask(executable, executable->hooked, samples, (tine_request){TINE_TASK_TRACE, (uint64_t)last + 1, 0});
    Tensor *results = NEW_ARRAY(executable->cx, Tensor, program->steps.count);
    for (int i = 0; i < program->steps.count; i++) {
        View view = program->steps.items[i]->result;
        size_t start, bytes;
        traced_range(program->steps.items[i], &start, &bytes);
        if (bytes == 0) continue;
        const uint8_t *range = cursor_take(&reply, bytes);
        results[i] = new_tensor(executable->cx, view.type);
        gather_strided(&results[i],
                       range + ((size_t)view.offset * (size_t)dtype_size(view.type.dtype) - start),
                       view.strides);
    }
    return results;
}

Bench bench_calls(const Executable *executable, const char *path, const Samples *calls) {
    enum { NANOSECONDS = 500 * 1000 * 1000 };
    bool emulated = is_emulated(executable->target);
    uint64_t count = (uint64_t)calls->calls.count;
    Cursor reply = ask(executable, path, calls,
                       (tine_request){TINE_TASK_BENCH, count, emulated ? 0 : NANOSECONDS / count + 1});
    int64_t stack_bytes = (int64_t)cursor_little_endian(&reply, 8);
    size_t log_bytes = cursor_left(&reply) - 2 * sizeof(uint64_t);
    Bytes log = {cursor_take(&reply, log_bytes), log_bytes};
    int64_t last_sample = (int64_t)cursor_little_endian(&reply, 8);
    check_status(executable->cx, (tine_status)cursor_little_endian(&reply, 8), last_sample);
    if (emulated) log = read_file(executable->cx, counts_path(executable));
    return (Bench){(const uint64_t *)(const void *)log.data, (int64_t)(log.size / sizeof(uint64_t)),
                   stack_bytes};
}
