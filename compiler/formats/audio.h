/* Recordings: WAV, FLAC and whatever else libsndfile knows. */
#ifndef TINE_FORMATS_AUDIO_H
#define TINE_FORMATS_AUDIO_H

#include "base/cursor.h"
#include "base/tensor.h"

typedef struct {
    Tensor samples; /* F32 [frames, channels], full scale being 1 */
    int sample_rate;
} Audio;

/* From the first 16 bytes of a file. */
bool looks_like_audio(Bytes start);

Audio read_audio(Context *cx, const char *path);

/* 16-bit PCM, little-endian. Returns how many samples were clipped. */
int64_t encode_pcm(const float *sound, int64_t count, uint8_t *bytes);
/* A WAV file of that. Returns the same. */
int64_t write_wav(Context *cx, const char *path, Audio audio);

#endif
