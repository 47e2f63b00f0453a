/* Sound that comes down a pipe: raw 16-bit little-endian PCM, or a WAV file of any length. libsndfile cannot
 * read this once its first bytes have been looked at, to tell the two apart. */
#ifndef TINE_FORMATS_SOUND_PIPE_H
#define TINE_FORMATS_SOUND_PIPE_H

#include "formats/audio.h"

#include <stdio.h>

typedef struct {
    Context *cx;
    FILE *stream;
    int sample_rate, sample_bytes;
    int64_t channels, bytes_left;
    bool is_float;
    uint8_t start[4]; /* read ahead */
    size_t start_bytes, start_taken;
} SoundPipe;

/* The rate and the channels hold unless a header says otherwise. A rate of 0 stands for 16000. */
SoundPipe open_sound_pipe(Context *cx, FILE *stream, int raw_rate, int64_t raw_channels);
/* Waits for so many interleaved frames, and gives fewer only at the end. */
int64_t read_sound_pipe(SoundPipe *pipe, float *sound, int64_t frames);
Audio read_whole_pipe(SoundPipe *pipe);

#endif
