#include "execute/measure.h"

#include "execute/signals.h"
#include "program/rows.h"

#include <stdlib.h>

/* A long stream loses its middle, which leaves a shorter one with both of its ends. */
static Samples chosen_calls(const Executable *executable, const Samples *samples) {
    enum { FEW = 16, MANY = 256, EMULATED_MACS = 50 * 1000 * 1000 };
    const Program *program = executable->program;
    Samples calls = *samples;
    bool emulated = is_emulated(executable->target);
    if (!program->timing) {
        if (emulated) calls.calls.count = (int)min_of(calls.calls.count, FEW);
        return calls;
    }
    calls.calls.count = 1;
    calls = cut_into_calls(program, &calls);
    int64_t most = emulated ? clamp_to(EMULATED_MACS / (program_totals(program).macs + 1), FEW, MANY) : MANY;
    int64_t tail = min_of(program->timing->flush_calls + 1, most / 2), dropped = calls.calls.count - most;
    if (dropped <= 0) return calls;
    for (int64_t i = most - tail; i < most; i++) calls.calls.items[i] = calls.calls.items[i + dropped];
    calls.calls.count = (int)most;
    return calls;
}

/* `per_call` readings of the clock for each call, and as many zeros after the repeats of a sample. */
typedef struct {
    Bench bench;
    int64_t records, per_call;
} Clocks;

static Clocks read_clocks(const Executable *executable, const char *path, const Samples *calls,
                          int64_t per_call) {
    Bench bench = bench_calls(executable, path, calls);
    if (bench.count / per_call < calls->calls.count)
        fail(executable->cx, "the emulator counted no instructions; use a QEMU that was built with plugins");
    return (Clocks){bench, bench.count / per_call, per_call};
}

static bool is_call(const Clocks *clocks, int64_t record) {
    return clocks->bench.readings[record * clocks->per_call] != 0;
}

static int compare_costs(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* From one reading to the next, in the records from `first` up to `end`. */
static int64_t median_cost(Context *cx, const Clocks *clocks, int reading, int64_t first, int64_t end) {
    int64_t *costs = NEW_ARRAY(cx, int64_t, end - first), count = 0;
    for (int64_t record = first; record < end; record++) {
        const uint64_t *pair = clocks->bench.readings + record * clocks->per_call + reading;
        if (is_call(clocks, record)) costs[count++] = (int64_t)(pair[1] - pair[0]);
    }
    qsort(costs, (size_t)count, sizeof *costs, compare_costs);
    int64_t median = costs[count / 2];
    release(cx, costs, (size_t)(end - first) * sizeof *costs);
    return median;
}

/* The total comes from the build without hooks, so the layers add up to slightly more. */
Measurement measure(Executable *executable, const Samples *samples) {
    Context *cx = executable->cx;
    Samples calls = chosen_calls(executable, samples);
    build_executable(executable, BUILD_PLAIN | BUILD_HOOKED);
    Clocks whole = read_clocks(executable, executable->plain, &calls, 2);
    StepNumbers order = finishing_order(executable->program);
    Clocks parts = read_clocks(executable, executable->hooked, &calls, order.count + 2);
    Measurement measurement = {.total = median_cost(cx, &whole, 0, 0, whole.records),
                               .layers = NEW_ARRAY(cx, int64_t, executable->program->steps.count),
                               .stack_bytes = whole.bench.stack_bytes,
                               .code_bytes = code_bytes(executable)};
    for (int64_t record = 0, first = 0; record < whole.records; record++) {
        measurement.calls += is_call(&whole, record);
        if (is_call(&whole, record) && !is_emulated(executable->target)) continue;
        measurement.worst = max_of(measurement.worst, median_cost(cx, &whole, 0, first, record + 1));
        first = record + 1;
    }
    for (int i = 0; i < order.count; i++)
        measurement.layers[order.items[i]] += median_cost(cx, &parts, i, 0, parts.records);
    return measurement;
}
