/* Brings the axis to where the core transforms want it, and back. */
#include "import/spectral.h"

#include "base/arithmetic.h"
#include "import/complex_numbers.h"
#include "import/formulas.h"
#include "import/overlap_add.h"
#include "ops/concat.h"
#include "ops/fourier.h"
#include "ops/views.h"

static Value *fit_axis(Graph *graph, Value *x, int axis, int64_t length) {
    return pad_axis(graph, x, axis, 0, length - size_of(x, axis), PAD_ZEROS);
}

Value *complex_fft_along(Graph *graph, Value *z, int axis, int64_t length, bool inverse) {
    int last = rank_of(z) - 2;
    Value *signal = fit_axis(graph, move_axis(graph, z, axis, last), last, length);
    return move_axis(graph, complex_fft(graph, signal, inverse), last, axis);
}

Value *real_fft_along(Graph *graph, Value *x, int axis, int64_t length) {
    int last = rank_of(x) - 1;
    Value *signal = fit_axis(graph, move_axis(graph, x, axis, last), last, length);
    return move_axis(graph, real_fft(graph, signal), last, axis);
}

Value *inverse_real_fft_along(Graph *graph, Value *z, int axis, int64_t length) {
    int last = rank_of(z) - 2;
    Value *spectrum = fit_axis(graph, move_axis(graph, z, axis, last), last, length / 2 + 1);
    return move_axis(graph, inverse_real_fft(graph, spectrum, length), last, axis);
}

Value *two_sided_spectrum(Graph *graph, Value *z, int axis, int64_t length) {
    int64_t missing = length - size_of(z, axis);
    if (missing == 0) return z;
    Value *mirror = conjugate(graph, slice(graph, z, (Slice){axis, missing, missing, -1}));
    return concat(graph, (Value *[]){z, mirror}, 2, axis);
}

Value *short_time_fft(Graph *graph, Value *signal, bool is_complex, Value *window, int64_t hop) {
    int time = rank_of(signal) - 1 - is_complex;
    Value *pieces = multiply(graph, frames(graph, signal, (Frames){time, count_of(window), hop}), window);
    Value *spectra = is_complex ? complex_fft(graph, swap_axes(graph, pieces, time + 1, time + 2), false)
                                : real_fft(graph, pieces);
    return swap_axes(graph, spectra, time, time + 1);
}

Value *inverse_short_time_fft(Graph *graph, Value *spectrum, Value *window, int64_t hop, int64_t first,
                              int64_t count) {
    int time = rank_of(spectrum) - 3;
    int64_t length = count_of(window);
    Value *pieces =
        inverse_real_fft_along(graph, swap_axes(graph, spectrum, time, time + 1), time + 1, length);
    Value *signal = overlap_add(graph, multiply(graph, pieces, window), hop);
    Value *envelope = overlap_add(
        graph, broadcast(graph, square(graph, window), SHAPE(size_of(pieces, time), length)), hop);
    int64_t present = min_of(count, count_of(envelope) - first);
    Value *gain = reciprocal(graph, narrow(graph, envelope, 0, first, present));
    return fit_axis(graph, multiply(graph, narrow(graph, signal, time, first, present), gain), time, count);
}
