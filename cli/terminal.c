#include "terminal.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "base/unicode.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\033[K"

const char *bytes_text(Context *cx, size_t bytes) {
    if (bytes < 1024) return format(cx, "%zu B", bytes);
    return bytes < (size_t)1 << 20 ? format(cx, "%.1f KB", (double)bytes / 1024)
                                   : format(cx, "%.2f MB", (double)bytes / (1 << 20));
}

const char *count_text(Context *cx, int64_t count) {
    return count < 1000 ? format(cx, "%" PRId64, count)
                        : format(cx, "%s,%03d", count_text(cx, count / 1000), (int)(count % 1000));
}

static bool takes_escapes(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && same_string(kind, "dumb"));
}

void print_styled(FILE *stream, Style style, const char *text) {
    static const char *const codes[] = {[BOLD] = "1", [GREEN] = "32", [YELLOW] = "33", [RED] = "1;31"};
    const char *refusal = getenv("NO_COLOR");
    bool is_styled = style != PLAIN && takes_escapes(stream) && !(refusal && *refusal);
    if (is_styled) fprintf(stream, "\033[%sm", codes[style]);
    while (*text) {
        const char *end = text, *next = text;
        for (uint32_t character; (character = next_character(&next)); end = next)
            if (character != '\n' && (is_control_character(character) || character == REPLACEMENT_CHARACTER))
                break;
        fprintf(stream, "%.*s%s", (int)(end - text), text, *end ? "?" : "");
        text = *end ? next : end;
    }
    if (is_styled) fputs("\033[m", stream);
}

static void print_message(Style style, const char *label, const char *message) {
    if (takes_escapes(stderr)) fputs(CLEAR_LINE, stderr);
    print_styled(stderr, style, label);
    fputc(' ', stderr);
    print_styled(stderr, PLAIN, message);
    fputc('\n', stderr);
}

void print_error(const char *message) { print_message(RED, "tine:", message); }
void print_note(const char *message) { print_message(YELLOW, "tine: note:", message); }

void add_cells(Context *cx, Strings *cells, const char *const *row, int count) {
    for (int i = 0; i < count; i++) push(cx, cells, row[i] ? row[i] : "");
}

static void print_cells(Context *cx, const char *alignment, Strings cells, Style first_row) {
    int columns = (int)strlen(alignment), *widths = NEW_ARRAY(cx, int, columns), gap = 0;
    for (int i = 0; i < cells.count; i++) {
        cells.items[i] = printable(cx, cells.items[i]);
        widths[i % columns] = (int)max_of(widths[i % columns], display_width(cells.items[i]));
    }
    for (int i = 0; i < cells.count; i++) {
        int column = i % columns, spare = widths[column] - display_width(cells.items[i]);
        gap += 2 + (alignment[column] == 'r' ? spare : 0);
        if (*cells.items[i]) { /* a gap is printed only before text, so no line ends in spaces */
            printf("%*s", gap, "");
            print_styled(stdout, i < columns ? first_row : PLAIN, cells.items[i]);
            gap = 0;
        }
        gap += alignment[column] == 'r' ? 0 : spare;
        if (column == columns - 1) putchar('\n'), gap = 0;
    }
}

void print_table(Context *cx, const char *alignment, Strings cells) {
    print_cells(cx, alignment, cells, PLAIN);
}
void print_headed_table(Context *cx, const char *alignment, Strings cells) {
    print_cells(cx, alignment, cells, BOLD);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    double start, next_drawing;
    bool is_shown;
} Bar;

/* The cursor goes back to the start of the line, so that a message would write over the bar. */
static void draw(void *data, const char *task, int done, int total) {
    enum { WIDTH = 30 };
    const double patience_seconds = 1, redraw_seconds = 0.1;
    Bar *bar = data;
    double now = seconds_now();
    bool is_over = total > 0 && done == total;
    if (done == 0) *bar = (Bar){now, now + patience_seconds, bar->is_shown};
    if (is_over && bar->is_shown) fputs(CLEAR_LINE, stderr), bar->is_shown = false;
    if (is_over || now < bar->next_drawing) return;
    char filled[WIDTH + 1] = "";
    if (total) memset(filled, '#', (size_t)((int64_t)done * WIDTH / total));
    fputc(toupper((unsigned char)*task), stderr);
    print_styled(stderr, PLAIN, task + 1);
    if (total)
        fprintf(stderr, " [%-*s] %d/%d" CLEAR_LINE "\r", WIDTH, filled, done, total);
    else
        fprintf(stderr, ", %.0f s" CLEAR_LINE "\r", now - bar->start);
    *bar = (Bar){bar->start, now + redraw_seconds, true};
}

void show_progress(Context *cx) {
    if (takes_escapes(stderr)) set_progress_sink(cx, draw, NEW(cx, Bar));
}
