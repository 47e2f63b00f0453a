/* GTCRN between Tine's FFT and its inverse, from 16-bit PCM on standard input to the same on standard output.
 * gtcrn.py compiles the three models and builds this. */
#include "gtcrn.h"
#include "analysis.h"
#include "synthesis.h"

#include <stdio.h>
#include <string.h>

enum { HOP = 256, WINDOW = 2 * HOP, BINS = HOP + 1 };

static analysis_state analysis;
static gtcrn_state gtcrn;
static synthesis_state synthesis;

/* The three take turns. */
static union {
    analysis_arena analysis;
    gtcrn_arena gtcrn;
    synthesis_arena synthesis;
} arena;

/* Zero if all went well, as for `denoise`. */
static int start(void) {
    return analysis_init(&analysis, &(analysis_config){.arena = &arena.analysis}) ||
           gtcrn_init(&gtcrn, &(gtcrn_config){.arena = &arena.gtcrn}) ||
           synthesis_init(&synthesis, &(synthesis_config){.arena = &arena.synthesis});
}

/* Completes the first half of the frame. */
static int denoise(const int16_t frame[WINDOW], int16_t clean[HOP]) {
    static float noisy[2 * BINS], enhanced[2 * BINS];
    return analysis_run(&analysis, frame, noisy) || gtcrn_run(&gtcrn, noisy, enhanced) ||
           synthesis_run(&synthesis, enhanced, clean);
}

static int complain(const char *cause) {
    fprintf(stderr, "gtcrn: %s\n", cause);
    return 1;
}

int main(void) {
    /* A frame, with a sample on either side for the reflections. */
    static int16_t samples[1 + WINDOW + 1], clean[HOP];
    int16_t *const frame = samples + 1;
    if (start()) return complain("a model did not start");

    /* The first frame is centred on the first sample, so what it completes lies before the recording. */
    if (fread(frame + HOP, sizeof *frame, HOP + 1, stdin) != HOP + 1)
        return complain("the input is too short");
    for (int i = 1; i <= HOP; i++) frame[HOP - i] = frame[HOP + i];
    if (denoise(frame, clean)) return complain("a model failed");

    for (int end = WINDOW + 1; end >= WINDOW;) {
        const int kept = end - HOP;
        memmove(samples, samples + HOP, (size_t)(1 + kept) * sizeof *frame);
        end = kept + (int)fread(frame + kept, sizeof *frame, (size_t)(WINDOW + 1 - kept), stdin);
        for (int i = end; i < WINDOW; i++) frame[i] = frame[2 * (end - 1) - i];
        if (denoise(frame, clean)) return complain("a model failed");
        if (fwrite(clean, sizeof *clean, HOP, stdout) != HOP)
            return complain("the output could not be written");
    }
    return 0;
}
