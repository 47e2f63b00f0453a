#include "sound_output.h"

#include "base/text.h"
#include "formats/audio.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool is_sound_path(const char *path) {
    return same_string(path, "-") || ends_with(path, ".wav") || ends_with(path, ".WAV");
}

/* Any other means that the model crops or pads, or gives no sound at all. */
static bool is_likely_rate(int64_t rate, int input_rate) {
    enum { LOWEST = 4000, HIGHEST = 768000 };
    return rate == input_rate || (rate >= LOWEST && rate <= HIGHEST &&
                                  (rate % 4000 == 0 || rate % 11025 == 0 || rate % input_rate == 0));
}

static int64_t same_duration(const SoundOutput *output, int64_t input_frames) {
    return divide_up(input_frames * output->frames, output->input_frames);
}

SoundOutput open_sound_output(const Program *program, const char *path, int input_rate,
                              int64_t input_frames) {
    enum { MOST_CHANNELS = 16 };
    Context *cx = program->cx;
    const Terminal *port = &program->outputs.items[0];
    if (input_rate == 0 || input_frames == 0)
        fail(cx, "writing sound needs its sample rate; give a recording with -i, or samples and --rate HZ");
    int axis = program->timing ? program->timing->outputs[0].axis : NO_AXIS;
    FrameLayout layout = frame_layout(port->type, axis);
    int64_t rate = input_rate * layout.length / input_frames;
    if (layout.channels < 1 || layout.channels > MOST_CHANNELS || (program->timing && axis == NO_AXIS) ||
        rate * input_frames != input_rate * layout.length || !is_likely_rate(rate, input_rate))
        fail(cx, "the output %s is %s for %" PRId64 " frames at %d Hz, which is no sound; save it as .npz%s",
             port->name, type_text(cx, port->type), input_frames, input_rate,
             program->timing ? "" : ", or add --stream if the model crops its signal");
    if (program->outputs.count > 1) note(cx, "only the first output, %s, is written as sound", port->name);
    SoundOutput output = {
        cx, path, axis, (int)rate, layout.channels, layout.length, .input_frames = input_frames};
    output.keeps_duration = !program->timing || program->timing->outputs[0].length ==
                                                    same_duration(&output, program->timing->length);
    return output;
}

int64_t length_for_sound(const SoundOutput *output, const Timing *timing, int64_t recorded) {
    int64_t length = max_of(recorded, timing->shortest);
    while (output->keeps_duration &&
           length_with(timing->outputs[0], length - timing->length) < same_duration(output, recorded))
        length++;
    return length;
}

static void send_raw(SoundOutput *output) {
    size_t size = 2 * (size_t)output->sound.count;
    uint8_t *bytes = allocate(output->cx, size, 1);
    output->clipped += encode_pcm(output->sound.items, output->sound.count, bytes);
    if (fwrite(bytes, 1, size, stdout) != size || fflush(stdout) != 0)
        fail(output->cx, "cannot write standard output: %s", strerror(errno));
    release(output->cx, bytes, size);
    output->sound.count = 0;
}

void add_sound(SoundOutput *output, const Tensor *tensor, int64_t recorded) {
    output->recorded += recorded;
    if (!tensor->data) return;
    FrameLayout layout = frame_layout(tensor->type, output->time_axis);
    if (output->keeps_duration)
        layout.length = min_of(layout.length, same_duration(output, output->recorded) - output->written);
    output->written += layout.length;
    for (int64_t i = 0; i < layout.length * layout.channels; i++)
        push(output->cx, &output->sound, sound_at(tensor, layout, i));
    if (same_string(output->path, "-")) send_raw(output);
}

void close_sound_output(SoundOutput *output) {
    Tensor samples = {plain_type(F32, SHAPE(output->sound.count / output->channels, output->channels)),
                      output->sound.items};
    if (!same_string(output->path, "-"))
        output->clipped = write_wav(output->cx, output->path, (Audio){samples, output->sample_rate});
    if (output->clipped)
        note(output->cx, "%" PRId64 " samples were beyond full scale, and are clipped; an .npz keeps them",
             output->clipped);
}
