/* tine bench */
#include "commands.h"
#include "page.h"
#include "preparation.h"
#include "report.h"
#include "stream_report.h"

static const char *rate_text(Context *cx, int64_t macs, int64_t cost) {
    return macs && cost ? format(cx, "%.*f", macs < 10 * cost ? 2 : 1, (double)macs / (double)cost) : "";
}

static void print_layers(Context *cx, const Program *program, const Target *target,
                         const Measurement *measurement) {
    double sum = 0;
    for (int i = 0; i < program->steps.count; i++) sum += (double)measurement->layers[i];
    Strings cells = {0};
    ADD_ROW(cx, &cells, "#", "module", "operation", "kernel", "result",
            is_emulated(target) ? target->toolchain->unit : "time", "share",
            is_emulated(target) ? "MACs each" : "GMAC/s");
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        int64_t cost = measurement->layers[i];
        ADD_ROW(cx, &cells, format(cx, "%d", i), step->origin.module, format(cx, "%.32s", step->operation),
                kernel_text(cx, program, step), step->value ? shape_text(cx, shape_of(step->value)) : "",
                cost_text(cx, target, cost), format(cx, "%.1f%%", sum > 0 ? 100 * (double)cost / sum : 0),
                rate_text(cx, step->macs, cost));
    }
    print_headed_table(cx, "rllllrrr", cells);
}

void bench_command(Context *cx, const Options *options) {
    const Target *target = options->compile.emit.target;
    if (stand_in_of(target))
        fail(cx,
             "%s runs here only through a stand-in, whose time says nothing about the DSP; `tine compile` "
             "gives "
             "the MACs and bytes, and a build with TINE_PROFILE counts each layer's cycles on a board",
             target->name);
    Compilation compilation = compiled_model(cx, options);
    const Program *program = compilation.program;
    Samples samples = samples_to_run(&compilation, options);
    Executable executable = new_executable(program, &options->compile.emit);
    Measurement measurement = measure(&executable, &samples);
    if (samples.sample_rate) measurement.calls_per_second = samples.sample_rate / (double)samples.frames;
    write_page(&(PageFacts){.options = options, .compilation = &compilation, .measurement = &measurement});
    if (options->json) {
        write_costs(&(JsonWriter){0}, &compilation, &options->compile.emit, &measurement);
        return;
    }
    print_search(cx, &compilation);
    print_layers(cx, program, target, &measurement);
    printf("\n%s", cost_text(cx, target, measurement.total));
    if (is_emulated(target))
        printf(" %s per call on %s, counted under emulation: they are not cycles.\n", target->toolchain->unit,
               target->name);
    else
        printf(" per call with %s kernels, the median of %s calls.\n", program->isa->name,
               count_text(cx, measurement.calls));
    if (program->timing || samples.calls.count > 1)
        printf("The worst call takes %s.\n", cost_text(cx, target, measurement.worst));
    print_real_time(target, &measurement, &samples);
    print_costs(cx, &compilation, &measurement);
}
