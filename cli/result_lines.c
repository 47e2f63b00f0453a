#include "result_lines.h"

#include "data/scoring.h"
#include "execute/signals.h"
#include "terminal.h"

#include <inttypes.h>
#include <stdio.h>

static void print_number(const Tensor *tensor, int64_t index) {
    if (is_float(tensor->type.dtype))
        printf("%.6g", get_real(tensor, index));
    else
        printf("%" PRId64, get_integer(tensor, index));
}

static void print_tensor(const Tensor *tensor) {
    enum { WHOLE = 16, START = 6 };
    int64_t count = tensor_count(tensor), shown = count <= WHOLE ? count : START;
    for (int64_t i = 0; i < shown; i++) printf("%s", i ? " " : ""), print_number(tensor, i);
    if (shown == count) return;
    printf(" ... (%" PRId64 " values; the largest is ", count);
    print_number(tensor, largest_at(tensor));
    printf(", at %" PRId64 ")", largest_at(tensor));
}

static int shown_outputs(const Printer *printer) {
    return printer->classes.count ? 1 : printer->program->outputs.count;
}

static void print_line(const Printer *printer, int output, const Tensor *tensor, double seconds,
                       int64_t number) {
    if (printer->shows_place && seconds >= 0) printf("%8.3f s  ", seconds);
    if (printer->shows_place && seconds < 0) printf("%4" PRId64 "  ", number);
    if (shown_outputs(printer) > 1)
        print_styled(stdout, PLAIN, printer->program->outputs.items[output].name), printf(": ");
    if (printer->classes.count)
        print_styled(stdout, PLAIN, printer->classes.items[largest_at(tensor)]);
    else
        print_tensor(tensor);
    putchar('\n');
}

void print_result(const Printer *printer, const Tensor *outputs, double seconds, int64_t number) {
    for (int i = 0; i < shown_outputs(printer); i++) print_line(printer, i, &outputs[i], seconds, number);
}

void print_streamed(const Printer *printer, const Tensor *outputs, int64_t call, int64_t length) {
    const Timing *timing = printer->program->timing;
    for (int i = 0; i < shown_outputs(printer); i++) {
        Tensor part = part_of_result(printer->program, i, &outputs[i], call, length);
        if (!part.data) continue;
        Pace pace = timing->outputs[i];
        int64_t frame = max_of(call * pace.frames - pace.delay, 0);
        double hops = (double)frame / (double)max_of(pace.frames, 1);
        print_line(printer, i, &part,
                   printer->sample_rate ? hops * (double)timing->hop / printer->sample_rate : -1, frame);
        release_tensor(printer->program->cx, &part);
    }
}
