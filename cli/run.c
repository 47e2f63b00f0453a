/* tine run */
#include "commands.h"
#include "device/remote_model.h"
#include "execute/signals.h"
#include "live.h"
#include "outcome.h"
#include "preparation.h"
#include "report.h"
#include "sound_output.h"

#include <inttypes.h>

static void save_sound(const Outcome *outcome, SoundOutput *output) {
    const Samples *samples = outcome->samples;
    const Program *program = outcome->program;
    for (int i = 0; i < samples->calls.count; i++) {
        const Sample *sample = &samples->calls.items[i];
        add_sound(output, outcome->results[i],
                  program->timing    ? given_length(program, sample)
                  : sample->recorded ? sample->recorded
                                     : samples->frames);
    }
    close_sound_output(output);
    if (!program->timing && program->state_bytes == 0 &&
        samples->calls.items[samples->calls.count - 1].seconds > 0)
        note(outcome->cx,
             "the model heard pieces of %" PRId64
             " frames, each by itself; with --stream it hears them as one signal",
             output->input_frames);
}

static void make_calls(Outcome *outcome, const Samples *calls, Prepared *prepared, const Device *device) {
    if (device) {
        RemoteModel model = load_program(device, outcome->program, prepared->emit);
        outcome->calls = run_remote_calls(&model, calls);
        outcome->ticks = model.ticks;
        unload_handle(device, model.handle);
    } else {
        outcome->calls = run_calls(built_executable(prepared), calls);
    }
}

/* Without a device, it runs on this machine. */
static void run_on(Context *cx, const Options *options, const Device *device) {
    Prepared prepared = device
                            ? (Prepared){compile_model(cx, &options->compile), .emit = &options->compile.emit}
                            : prepare_model(cx, &options->compile);
    print_dump(cx, options);
    const Program *program = prepared.compilation.program;
    Outcome outcome = expect_outcome(program, &prepared.compilation.graph->outputs, options);
    if (can_run_live(options)) {
        run_live(&prepared, options, outcome.classes, device);
        return;
    }
    Samples samples = samples_to_run(&prepared.compilation, options);
    outcome.samples = &samples;
    SoundOutput sound = {0};
    if (options->output && is_sound_path(options->output))
        sound = open_sound_output(program, options->output, samples.sample_rate, samples.frames);
    for (int i = 0; sound.path && program->timing && i < samples.calls.count; i++)
        samples.calls.items[i].heard =
            length_for_sound(&sound, program->timing, given_length(program, &samples.calls.items[i]));

    Samples calls = program->timing ? cut_into_calls(program, &samples) : samples;
    make_calls(&outcome, &calls, &prepared, device);
    outcome.results = program->timing ? join_calls(program, &samples, outcome.calls) : outcome.calls;
    if (sound.path) save_sound(&outcome, &sound);
    report_outcome(&outcome, options);
}

void run_command(Context *cx, const Options *options) {
    const Device *device = options->device.port ? connect_device(cx, &options->device) : NULL;
    Options settled = *options;
    if (device && !options->names_target) settled.compile.emit.target = find_target(device->target);
    if (device && !settled.compile.emit.target)
        fail(cx, "the device calls its target '%s', which Tine does not know; correct that in its firmware",
             device->target);
    run_on(cx, &settled, device);
}
