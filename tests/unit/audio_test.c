/* Recordings, whole and damaged. */
#include "support.h"

#include "base/files.h"
#include "formats/audio.h"

/* Two frames of 16-bit stereo at 8 kHz. */
static const char wav[] = "RIFF\x2c\0\0\0WAVE"
                          "fmt \x10\0\0\0\1\0\2\0\x40\x1f\0\0\0\x7d\0\0\4\0\x10\0"
                          "data\x08\0\0\0"
                          "\0\x40\0\x80\0\0\0\xe0";
enum { HEADER_BYTES = 44, FILE_BYTES = sizeof wav - 1 };

static Audio read_first_bytes(Context *cx, size_t count) {
    const char *path = path_join(cx, temporary_folder(cx), "sample.wav");
    write_file(cx, path, wav, count);
    return read_audio(cx, path);
}

static void scales_samples_to_one(Context *cx) {
    Audio audio = read_first_bytes(cx, FILE_BYTES);
    assert_int_equal(audio.sample_rate, 8000);
    assert_string_equal(type_text(cx, audio.samples.type), "f32[2,2]");
    assert_memory_equal(audio.samples.data, ((float[]){0.5F, -1, 0, -0.25F}), 4 * sizeof(float));
}

static void tells_recordings_from_other_files(Context *cx) {
    assert_true(looks_like_audio((Bytes){(const uint8_t *)wav, 16}));
    assert_false(looks_like_audio((Bytes){(const uint8_t *)"RIFF\0\0\0\0WEBPVP8 ", 16}));
    assert_false(looks_like_audio(read_file_start(cx, "models/float64.npz", 16)));
}

static void read_nothing(Context *cx) { read_first_bytes(cx, 0); }
static void read_half_a_header(Context *cx) { read_first_bytes(cx, HEADER_BYTES / 2); }
static void read_header_alone(Context *cx) { read_first_bytes(cx, HEADER_BYTES); }

static void refuses_damage(Context *cx) {
    assert_fails(cx, read_nothing, "is empty");
    assert_fails(cx, read_half_a_header, "as a recording");
    assert_fails(cx, read_header_alone, "holds no samples");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(scales_samples_to_one), TEST(tells_recordings_from_other_files),
                                       TEST(refuses_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
