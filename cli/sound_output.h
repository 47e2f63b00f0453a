/* A model's first output as sound: a WAV file, or raw PCM on standard output. */
#ifndef TINE_CLI_SOUND_OUTPUT_H
#define TINE_CLI_SOUND_OUTPUT_H

#include "data/recordings.h"
#include "program/program.h"

typedef struct {
    Context *cx;
    const char *path;
    int time_axis, sample_rate;
    int64_t channels, frames, input_frames; /* of one call */
    Vector(float) sound;
    bool keeps_duration;
    int64_t recorded, written, clipped;
} SoundOutput;

bool is_sound_path(const char *path);

/* For an input with that rate, and so many frames in a call. Fails unless the output can be sound. */
SoundOutput open_sound_output(const Program *program, const char *path, int input_rate, int64_t input_frames);
/* The frames that a streamed model must hear for so many of a recording: silence may have to follow them,
 * since it gives whole hops. */
int64_t length_for_sound(const SoundOutput *output, const Timing *timing, int64_t recorded);
/* The tensor, if it has data, is the result after so many more frames of a recording. What the silence after
 * that gave is left out. */
void add_sound(SoundOutput *output, const Tensor *tensor, int64_t recorded);
void close_sound_output(SoundOutput *output);

#endif
