#include "live.h"

#include "device/remote_model.h"
#include "execute/runner.h"
#include "execute/signals.h"
#include "formats/sound_pipe.h"
#include "result_lines.h"
#include "sound_output.h"

bool can_run_live(const Options *options) {
    return options->inputs.count == 1 && same_string(options->inputs.items[0], "-") && !options->json &&
           (!options->output || same_string(options->output, "-"));
}

typedef struct {
    const Program *program;
    SoundPipe pipe;
    FrameLayout layout;
    LiveRun run;
    RemoteModel remote; /* takes the calls instead, if it has a device */
    Tensor *outputs;    /* of the last call */
    Printer printer;
    SoundOutput *speaker; /* NULL to print */
    float *sound;
} Live;

static int64_t read_hop(Live *live) { return read_sound_pipe(&live->pipe, live->sound, live->layout.length); }

static void call_on_hop(Live *live, int64_t frames, Cue cue) {
    Context *cx = live->program->cx;
    Tensor input = frame_tensor(cx, live->program->inputs.items[0].type, live->layout, live->sound, frames,
                                live->pipe.channels);
    if (live->remote.device)
        call_remote(&live->remote, &input, cue, live->outputs);
    else
        call_live(&live->run, &input, cue);
    release_tensor(cx, &input);
}

static void run_frames(Live *live, int64_t frames) {
    for (int64_t call = 0; frames > 0; call++, frames = read_hop(live)) {
        call_on_hop(live, frames, (Cue){0});
        if (live->speaker)
            add_sound(live->speaker, live->outputs, frames);
        else
            print_result(&live->printer, live->outputs,
                         (double)(call * live->layout.length) / live->pipe.sample_rate, call);
        if (fflush(stdout) != 0) return;
    }
}

static void pass_on(Live *live, int64_t frames, int64_t call, int64_t length) {
    if (!live->speaker) {
        print_streamed(&live->printer, live->outputs, call, length);
        return;
    }
    Tensor part = part_of_result(live->program, 0, live->outputs, call, length);
    add_sound(live->speaker, &part, frames);
    if (part.data) release_tensor(live->program->cx, &part);
}

static void run_stream(Live *live, int64_t frames) {
    const Timing *timing = live->program->timing;
    for (int64_t call = 0, length = UNENDED; call < calls_for(timing, length); call++) {
        int64_t recorded = call * timing->hop + frames;
        if (length == UNENDED && frames < timing->hop)
            length = live->speaker ? length_for_sound(live->speaker, timing, recorded)
                                   : max_of(recorded, timing->shortest);
        call_on_hop(live, frames, cue_for(timing, call, length));
        pass_on(live, frames, call, length);
        if (fflush(stdout) != 0) return;
        frames = length == UNENDED ? read_hop(live) : 0;
    }
}

void run_live(Prepared *prepared, const Options *options, Strings classes, const Device *device) {
    const Compilation *compilation = &prepared->compilation;
    const Program *program = compilation->program;
    Context *cx = program->cx;
    Live live = {.program = program};
    if (device) {
        live.remote = load_program(device, program, &options->compile.emit);
        live.outputs = new_remote_outputs(&live.remote);
    } else {
        live.run = start_live_run(built_executable(prepared));
        live.outputs = live.run.outputs;
    }
    int axis = program->timing ? program->timing->inputs[0].axis : NO_AXIS;
    int64_t channels = program->inputs.count ? frame_layout(program->inputs.items[0].type, axis).channels : 1;
    int rate = options->reading.rate;
    live.pipe = open_sound_pipe(cx, stdin, rate ? rate : compilation->findings.sample_rate, channels);
    if (rate && rate != live.pipe.sample_rate)
        fail(cx, "standard input is at %d Hz, and --rate says %d; resample it, or leave --rate out",
             live.pipe.sample_rate, rate);
    require_calibrated_rate(compilation, live.pipe.sample_rate);
    live.layout = input_layout(compilation->graph, axis, "standard input", live.pipe.channels);
    live.printer = (Printer){program, classes, live.pipe.sample_rate, true};
    live.sound = NEW_ARRAY(cx, float, live.layout.length *live.pipe.channels);
    SoundOutput speaker;
    if (options->output) {
        speaker = open_sound_output(program, options->output, live.pipe.sample_rate, live.layout.length);
        live.speaker = &speaker;
    }
    int64_t frames = read_hop(&live);
    if (frames == 0) fail(cx, "standard input holds no sound; check the program that writes it");
    if (program->timing)
        run_stream(&live, frames);
    else
        run_frames(&live, frames);
    if (live.speaker) close_sound_output(live.speaker);
    if (device) unload_handle(device, live.remote.handle);
}
