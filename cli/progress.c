#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
static const double PATIENCE_SECONDS = 1, REDRAW_SECONDS = 0.1;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    double next_drawing;
    bool is_shown;
} Bar;

/* The cursor goes back to the start of the line, so that a message would write over the bar. */
static void draw(void *data, const char *task, int done, int total) {
    Bar *bar = data;
    double now = seconds_now();
    if (done == 0) bar->next_drawing = now + PATIENCE_SECONDS;
    if (done == total && bar->is_shown) fputs("\033[K", stderr), bar->is_shown = false;
    if (done == total || now < bar->next_drawing) return;
    fprintf(stderr, "%s [", task);
    for (int64_t i = 0; i < BAR_WIDTH; i++) fputc(i * total < (int64_t)done * BAR_WIDTH ? '#' : ' ', stderr);
    fprintf(stderr, "] %d/%d\r", done, total);
    *bar = (Bar){now + REDRAW_SECONDS, true};
}

Progress progress_bar(Context *cx) {
    return isatty(STDERR_FILENO) ? (Progress){draw, NEW(cx, Bar)} : (Progress){0};
}
