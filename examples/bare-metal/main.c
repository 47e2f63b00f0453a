/* Tests the model at power-on, then names the digit in each WAV file that comes over the serial port. */
#include "board.h"
#include "digits.h"

#include <stdbool.h>

/* The plainest form of the file, with one chunk for the format and one for the samples. */
typedef struct {
    uint32_t riff, file_bytes, wave, format_tag, format_bytes;
    uint16_t encoding, channels;
    uint32_t rate, bytes_per_second;
    uint16_t frame_bytes, sample_bits;
    uint32_t data_tag, data_bytes;
} WavHeader;

static digits_state state;
static digits_arena arena;
static TINE_ALIGNED(DIGITS_INPUT_0_ALIGNMENT) int16_t audio[DIGITS_INPUT_0_ELEMENTS];
static TINE_ALIGNED(DIGITS_OUTPUT_0_ALIGNMENT) float scores[DIGITS_OUTPUT_0_ELEMENTS];
static uint32_t clip_number = 1;

static bool report(const char *step, tine_status status) {
    board_print(step);
    board_print(": ");
    board_print(tine_status_text(status));
    board_print("\n");
    return status == TINE_OK;
}

static bool receive_clip(void) {
    enum { RIFF = 0x46464952, DATA = 0x61746164, PCM = 1 };
    WavHeader header;
    board_receive(&header, sizeof header);
    if (header.riff != RIFF || header.data_tag != DATA || header.encoding != PCM || header.channels != 1 ||
        header.rate != 8000 || header.sample_bits != 16 || header.data_bytes > sizeof audio)
        return false;
    board_receive(audio, header.data_bytes);
    for (size_t i = header.data_bytes / sizeof *audio; i < DIGITS_INPUT_0_ELEMENTS; i++) audio[i] = 0;
    return true;
}

static void print_digit(uint32_t milliseconds) {
    uint32_t best = 0;
    for (uint32_t digit = 1; digit < DIGITS_OUTPUT_0_ELEMENTS; digit++)
        if (scores[digit] > scores[best]) best = digit;
    board_print("clip ");
    board_print_number(clip_number++);
    board_print(": heard ");
    board_print_number(best);
    board_print(" in ");
    board_print_number(milliseconds);
    board_print(" ms\n");
}

int main(void) {
    board_start();
    if (!report("init", digits_init(&state, &(digits_config){.arena = &arena}))) return 1;
    if (!report("self-test", digits_selftest(&state, NULL))) return 1;
    while (receive_clip()) {
        const uint32_t start = board_milliseconds();
        const tine_status status = digits_run(&state, audio, scores);
        if (status == TINE_OK)
            print_digit(board_milliseconds() - start);
        else
            report("run", status);
    }
    board_print("not a plain WAV file of up to a second, mono, 16 bits and 8 kHz; reset and send another\n");
    return 1;
}
