#include "formats/sound_pipe.h"

#include "base/arithmetic.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static bool take(SoundPipe *pipe, uint8_t *bytes, size_t count) {
    size_t taken = 0;
    while (taken < count && pipe->start_taken < pipe->start_bytes)
        bytes[taken++] = pipe->start[pipe->start_taken++];
    taken += fread(bytes + taken, 1, count - taken, pipe->stream);
    if (ferror(pipe->stream)) fail(pipe->cx, "cannot read standard input: %s", strerror(errno));
    return taken == count;
}

static uint32_t little_endian(const uint8_t *bytes, int count) {
    return count ? bytes[0] | little_endian(bytes + 1, count - 1) << 8 : 0;
}

/* Keeps the first `room` bytes. */
static void take_header(SoundPipe *pipe, uint8_t *bytes, uint64_t room, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        if (!take(pipe, i < room ? bytes + i : &(uint8_t){0}, 1))
            fail(pipe->cx, "standard input ends inside its WAV header; check the program that writes it");
}

static void read_format(SoundPipe *pipe, const uint8_t *chunk) {
    enum { PCM = 1, FLOAT = 3, EXTENSIBLE = 0xfffe, MOST_CHANNELS = 64 };
    uint32_t kind = little_endian(chunk, 2), bits = little_endian(chunk + 14, 2),
             rate = little_endian(chunk + 4, 4);
    if (kind == EXTENSIBLE) kind = little_endian(chunk + 24, 2);
    pipe->channels = little_endian(chunk + 2, 2);
    bool is_known = kind == FLOAT ? bits == 32 : kind == PCM && bits % 8 == 0 && bits >= 8 && bits <= 32;
    if (!is_known || pipe->channels < 1 || pipe->channels > MOST_CHANNELS || rate < 1 || rate > INT32_MAX ||
        little_endian(chunk + 12, 2) != pipe->channels * bits / 8)
        fail(pipe->cx,
             "the WAV on standard input holds neither plain PCM nor 32-bit floats; send 16-bit PCM");
    pipe->sample_rate = (int)rate, pipe->sample_bytes = (int)bits / 8, pipe->is_float = kind == FLOAT;
}

static void read_header(SoundPipe *pipe) {
    const uint32_t least_unknown = 0x7ff00000; /* recorders state 0, or about 2 or 4 GB */
    uint8_t head[12], chunk[26] = {0};
    take_header(pipe, head, sizeof head, sizeof head);
    for (;;) {
        take_header(pipe, head, 8, 8);
        uint32_t size = little_endian(head + 4, 4);
        if (memcmp(head, "data", 4) == 0) {
            if (size > 0 && size < least_unknown) pipe->bytes_left = size;
            read_format(pipe, chunk);
            return;
        }
        take_header(pipe, chunk, memcmp(head, "fmt ", 4) == 0 ? sizeof chunk : 0, (uint64_t)size + size % 2);
    }
}

SoundPipe open_sound_pipe(Context *cx, FILE *stream, int raw_rate, int64_t raw_channels) {
    enum { USUAL_RATE = 16000 };
    SoundPipe pipe = {
        cx, stream, raw_rate ? raw_rate : USUAL_RATE, 2, max_of(raw_channels, 1), .bytes_left = INT64_MAX};
    pipe.start_bytes = fread(pipe.start, 1, sizeof pipe.start, stream);
    Bytes start = {pipe.start, pipe.start_bytes};
    static const char *const others[] = {"fLaC", "OggS",  "RIFX",  "RF64",   "FORM",
                                         ".snd", "ID3\3", "ID3\4", "PK\3\4", "\x93NUM"};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (bytes_start_with(start, others[i]))
            fail(cx,
                 "standard input takes raw 16-bit PCM or WAV; give other formats as a file, with -i FILE");
    if (bytes_start_with(start, "RIFF")) read_header(&pipe);
    return pipe;
}

static float decoded(const SoundPipe *pipe, const uint8_t *bytes) {
    uint32_t word = 0;
    for (int i = 0; i < pipe->sample_bytes; i++) word = word >> 8 | (uint32_t)bytes[i] << 24;
    float real;
    memcpy(&real, &word, sizeof real);
    if (pipe->sample_bytes == 1) word ^= 1U << 31; /* these alone are unsigned */
    return pipe->is_float ? real : ldexpf((float)(int32_t)word, -31);
}

int64_t read_sound_pipe(SoundPipe *pipe, float *sound, int64_t frames) {
    for (int64_t i = 0; i < frames * pipe->channels; i++) {
        uint8_t bytes[4];
        pipe->bytes_left -= pipe->sample_bytes;
        if (pipe->bytes_left < 0 || !take(pipe, bytes, (size_t)pipe->sample_bytes)) return i / pipe->channels;
        sound[i] = decoded(pipe, bytes);
    }
    return frames;
}

Audio read_whole_pipe(SoundPipe *pipe) {
    Vector(float) sound = {0};
    float *frame = NEW_ARRAY(pipe->cx, float, pipe->channels);
    while (read_sound_pipe(pipe, frame, 1))
        for (int64_t i = 0; i < pipe->channels; i++) push(pipe->cx, &sound, frame[i]);
    return (Audio){{plain_type(F32, SHAPE(sound.count / pipe->channels, pipe->channels)), sound.items},
                   pipe->sample_rate};
}
