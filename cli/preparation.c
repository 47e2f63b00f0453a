#include "preparation.h"

#include "data/recordings.h"
#include "page.h"

typedef struct {
    Context *cx;
    const Options *options;
    Compilation result;
} Compiling;

static void compile_for_page(void *argument) {
    Compiling *compiling = argument;
    compiling->result = compile_model(compiling->cx, &compiling->options->compile);
}

Compilation compiled_model(Context *cx, const Options *options) {
    if (options->compiled) return *options->compiled;
    Compiling compiling = {.cx = cx, .options = options};
    if (!attempt(cx, compile_for_page, &compiling)) {
        const char *refusal = format(cx, "%s", last_error(cx));
        write_refusal_page(cx, options, refusal);
        fail(cx, "%s", refusal);
    }
    print_dump(cx, options);
    return compiling.result;
}

void print_dump(Context *cx, const Options *options) {
    const Text *dump = options->compile.passes.dump;
    if (dump && dump->length == 0)
        note(cx, "the pass %s did not run, so there is nothing to show", options->compile.passes.dump_after);
    if (dump) fputs(text_string(dump), options->json ? stderr : stdout);
}

Samples samples_to_run(const Compilation *compilation, const Options *options) {
    const Program *program = compilation->program;
    Samples samples = choose_samples(compilation, options->inputs,
                                     (SampleOptions){program->timing, .reading = options->reading});
    if (options->reading.rate && !samples.sample_rate) {
        FrameLayout layout =
            program->inputs.count ? frame_layout(program->inputs.items[0].type, NO_AXIS) : (FrameLayout){0};
        samples.sample_rate = options->reading.rate;
        samples.frames = layout.channels == 1 ? layout.length : 1;
    }
    if (program->timing) samples.frames = program->timing->hop;
    return samples;
}
