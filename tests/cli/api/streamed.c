/* Feeds smooth.txt signals of every short length, as docs/streaming.md says to. */
#include "smooth.h"

#include <stdio.h>

enum { LONGEST = 21, ROOM = LONGEST + (SMOOTH_FLUSH_CALLS + 1) * SMOOTH_HOP };

static smooth_state state;
static const float gain = 2;

static int is_smoothed(int length) {
    float x[ROOM], y[ROOM];
    for (int i = 0; i < ROOM; i++) x[i] = i < length ? (float)(i + 1) : -1000;
    int at = 0, failures = smooth_reset(&state) != TINE_OK;
    for (; at < length; at += SMOOTH_HOP) {
        if (length - at < SMOOTH_HOP) failures += smooth_finish(&state, length - at) != TINE_OK;
        failures += smooth_run(&state, x + at, &gain, y + at) != TINE_OK;
    }
    for (int i = 0; i < SMOOTH_FLUSH_CALLS; i++, at += SMOOTH_HOP)
        failures += smooth_flush(&state, &gain, y + at) != TINE_OK;
    failures += SMOOTH_OUTPUT_0_LENGTH(length) != length || SMOOTH_OUTPUT_0_DELAY + length > at;
    for (int i = 0; i < length && !failures; i++)
        failures +=
            y[SMOOTH_OUTPUT_0_DELAY + i] != gain * (float)(i + (i + 1) + (i + 1 < length ? i + 2 : 0));
    return !failures;
}

int main(void) {
    static smooth_arena arena;
    if (smooth_finish(&state, 0) != TINE_ERROR_NOT_INITIALISED) return 1;
    if (smooth_init(&state, &(smooth_config){.arena = &arena}) != TINE_OK) return 2;
    if (smooth_finish(&state, SMOOTH_HOP + 1) != TINE_ERROR_FRAMES) return 3;
    if (SMOOTH_INPUT_0_TIME_AXIS != 1 || SMOOTH_OUTPUT_0_FRAMES != SMOOTH_HOP) return 4;
    for (int length = SMOOTH_SHORTEST; length <= LONGEST; length++)
        if (!is_smoothed(length)) return 5;
    puts("ok");
    return 0;
}
