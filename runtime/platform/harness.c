/* Drives a compiled model for `tine run`, `verify` and `bench`. */
#include "harness.h"

#include "platform.h"
#include "subject.h"

static tine_request request;
static int is_tracing;

/* A timed call reads the clock at its start, after each layer if the model has the hook, and at its end. */
static int is_timing;
static size_t clock_count;

static void send(uint64_t number) { tine_platform_write(&number, sizeof number); }

static void read_clock(void) { tine_subject.clocks[clock_count++] = tine_platform_clock(); }

void tine_layer_done(int layer) {
    if (is_timing) read_clock();
    if (is_tracing) tine_platform_write(tine_subject.results[layer].data, tine_subject.results[layer].bytes);
}

static int read_sample(void) {
    for (const tine_region *input = tine_subject.inputs; input->data; input++)
        if (!tine_platform_read(input->data, input->bytes)) return 0;
    return 1;
}

static void copy(tine_region to, tine_region from) {
    for (size_t i = 0; i < from.bytes; i++) ((uint8_t *)to.data)[i] = ((const uint8_t *)from.data)[i];
}

/* A call may overwrite inputs that lie in the arena, and changes the state; this lets it be repeated. */
static void keep_start(int restores) {
    uint8_t *kept = tine_subject.spare;
    for (const tine_region *region = tine_subject.start; region->data; kept += region->bytes, region++) {
        const tine_region spare = {kept, region->bytes};
        copy(restores ? *region : spare, restores ? spare : *region);
    }
}

/* Called once to paint the stack below the caller, and again to see how much of the paint is gone. */
__attribute__((noinline, no_sanitize_address)) static size_t probe_stack(int paints) {
    enum { DEPTH = 64 * 1024, PAINT = 0xa5 };
    uint8_t area[DEPTH];
    volatile uint8_t *bytes = area;
    __asm__ volatile("" : "+r"(bytes) : : "memory");
    size_t clean = 0;
    for (; clean < DEPTH && (paints || bytes[clean] == PAINT); clean++) bytes[clean] = PAINT;
    return DEPTH - clean;
}

/* The first call warms the caches, and lets a dynamic linker do its work on the stack unmeasured. */
static tine_status measure_stack(void) {
    if (request.nanoseconds) tine_subject.run(), keep_start(1);
    probe_stack(1);
    const tine_status status = tine_subject.run();
    send(probe_stack(0));
    return status;
}

static tine_status bench_sample(int is_first) {
    enum { ALL_REPEATS = 2000, FEW_REPEATS = 15 };
    const uint32_t share = ALL_REPEATS / (uint32_t)request.samples,
                   most = share > FEW_REPEATS ? share : FEW_REPEATS;
    keep_start(0);
    tine_status status = is_first ? measure_stack() : TINE_OK;
    const uint64_t *readings = tine_subject.clocks;
    uint64_t elapsed = 0;
    for (uint32_t repeat = 0;
         status == TINE_OK && repeat < most && (repeat == 0 || elapsed < request.nanoseconds); repeat++) {
        keep_start(1);
        is_timing = 1;
        clock_count = 0;
        read_clock();
        status = tine_subject.run();
        read_clock();
        elapsed += readings[clock_count - 1] - readings[0];
        tine_platform_write(readings, clock_count * sizeof *readings);
    }
    for (size_t i = 0; request.nanoseconds && i < clock_count; i++) send(0);
    return status;
}

static tine_status run_sample(void) {
    const tine_status status = tine_subject.run();
    if (request.task != TINE_TASK_RUN) return status;
    send(status);
    for (const tine_region *output = tine_subject.outputs; output->data; output++)
        tine_platform_write(output->data, output->bytes);
    return status;
}

int main(void) {
    if (!tine_platform_read(&request, sizeof request)) return 1;
    tine_status status = tine_subject.init();
    send(status);
    uint64_t sample = 0;
    for (; sample < request.samples && status == TINE_OK; sample++) {
        if (!read_sample() || (tine_subject.prepare && tine_subject.prepare() != TINE_OK)) return 1;
        is_tracing = request.task == TINE_TASK_TRACE && sample + 1 == request.samples;
        status = request.task == TINE_TASK_BENCH ? bench_sample(sample == 0) : run_sample();
    }
    if (request.task == TINE_TASK_BENCH) send(sample - 1), send(status);
    return 0;
}
