/* Fourier transforms along any axis, and short-time ones. None of them scales its result. */
#ifndef TINE_IMPORT_SPECTRAL_H
#define TINE_IMPORT_SPECTRAL_H

#include "ir/graph.h"

/* The signal is cut, or padded with zeros, to fit `length`. A complex tensor's last axis does not count. */
Value *complex_fft_along(Graph *graph, Value *z, int axis, int64_t length, bool inverse);
Value *real_fft_along(Graph *graph, Value *x, int axis, int64_t length);
Value *inverse_real_fft_along(Graph *graph, Value *z, int axis, int64_t length);

/* Adds the frequencies that the transform of a real signal leaves out. */
Value *two_sided_spectrum(Graph *graph, Value *z, int axis, int64_t length);

/* [..., samples] to complex [..., frequencies, frames], with a window as long as the transform. A real signal
 * gives the frequencies up to half the rate. */
Value *short_time_fft(Graph *graph, Value *signal, bool is_complex, Value *window, int64_t hop);

/* Back to a real signal, of which it returns `count` samples from `first`; zeros follow the last frame. */
Value *inverse_short_time_fft(Graph *graph, Value *spectrum, Value *window, int64_t hop, int64_t first,
                              int64_t count);

#endif
