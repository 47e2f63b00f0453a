/* Recordings, through libsndfile. */
#include "formats/audio.h"

#include "base/files.h"

#include <math.h>
#include <sndfile.h>
#include <string.h>

bool looks_like_audio(Bytes start) {
    static const char *const magics[] = {"RIFX", "RF64", "riff", "fLaC", "OggS",     "FORM",
                                         ".snd", "caff", "NIST", "ID3",  "\xff\xfb", "\xff\xf3"};
    for (int i = 0; i < COUNT_OF(magics); i++)
        if (bytes_start_with(start, magics[i])) return true;
    return bytes_start_with(start, "RIFF") && start.size >= 12 && memcmp(start.data + 8, "WAVE", 4) == 0;
}

static void close_recording(void *recording) { sf_close(recording); }

/* libsndfile reads what there is. A recorder that could not know the length states none, or a huge one. */
static void note_if_cut(Context *cx, const char *path) {
    enum { HEADER_BYTES = 8, UNKNOWN_FROM = 0x7fff0000 };
    Cursor header = {cx, read_file_start(cx, path, HEADER_BYTES), path, 4};
    if (!bytes_start_with(header.bytes, "RIFF")) return;
    uint64_t stated = cursor_little_endian(&header, 4);
    if (stated < UNKNOWN_FROM && file_size(cx, path) < stated)
        note(cx, "warning: %s is shorter than its header says, so its end may be missing", path);
}

Audio read_audio(Context *cx, const char *path) {
    if (read_file_start(cx, path, 1).size == 0) fail(cx, "%s is empty; copy or record it again", path);
    SF_INFO info = {0};
    SNDFILE *recording = sf_open(path, SFM_READ, &info);
    if (!recording)
        fail(cx, "cannot read %s as a recording (%s); convert it to WAV", path, sf_strerror(NULL));
    defer(cx, close_recording, recording);
    if (info.frames <= 0) fail(cx, "%s holds no samples; copy or record it again", path);
    if (info.frames > MAX_ELEMENTS / info.channels)
        fail(cx, "%s is too long, or does not state its length; convert it to a shorter WAV", path);
    Tensor samples = new_tensor(cx, plain_type(F32, SHAPE(info.frames, info.channels)));
    if (sf_readf_float(recording, samples.data, info.frames) != info.frames)
        fail(cx, "%s is cut off or damaged; copy or record it again", path);
    finish_early(cx, recording);
    note_if_cut(cx, path);
    return (Audio){samples, info.samplerate};
}

static int16_t to_pcm(float sample, int64_t *clipped) {
    float scaled = isnan(sample) ? 0 : rintf(sample * 32768);
    *clipped += !(fabsf(sample) <= 1);
    return (int16_t)fminf(fmaxf(scaled, INT16_MIN), INT16_MAX);
}

int64_t encode_pcm(const float *sound, int64_t count, uint8_t *bytes) {
    int64_t clipped = 0;
    for (int64_t i = 0; i < count; i++) {
        uint16_t sample = (uint16_t)to_pcm(sound[i], &clipped);
        bytes[2 * i] = (uint8_t)sample, bytes[2 * i + 1] = (uint8_t)(sample >> 8);
    }
    return clipped;
}

int64_t write_wav(Context *cx, const char *path, Audio audio) {
    int64_t count = tensor_count(&audio.samples), clipped = 0;
    int16_t *samples = NEW_ARRAY(cx, int16_t, count);
    for (int64_t i = 0; i < count; i++) samples[i] = to_pcm(((const float *)audio.samples.data)[i], &clipped);
    NewFile *file = new_file(cx, path);
    SF_INFO info = {.samplerate = audio.sample_rate,
                    .channels = (int)audio.samples.type.shape.dims[1],
                    .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *recording = sf_open_fd(fileno(file->stream), SFM_WRITE, &info, SF_FALSE);
    if (!recording) fail(cx, "cannot write %s: %s", path, sf_strerror(NULL));
    bool is_whole = sf_write_short(recording, samples, count) == count;
    if (sf_close(recording) != 0 || !is_whole) fail(cx, "cannot write all of %s; is the disk full?", path);
    new_file_commit(file);
    return clipped;
}
