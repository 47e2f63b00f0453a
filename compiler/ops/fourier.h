/* Discrete Fourier transforms of any length along the last axis, without scaling. A complex tensor is an F32
 * one with a further last axis for the real and imaginary parts. */
#ifndef TINE_OPS_FOURIER_H
#define TINE_OPS_FOURIER_H

#include "ir/graph.h"

typedef struct {
    bool inverse;
} ComplexFft;

typedef struct {
    int64_t length;
} InverseRealFft;

typedef struct {
    int64_t drop; /* the bits that the 32-bit bins lose, which sets the result's scale */
} IntegerRealFft;

/* The inputs of `rfft`. The optional window is a constant F32 [n], by which each row is multiplied first. */
enum { RFFT_X, RFFT_WINDOW, RFFT_INPUT_COUNT };

extern const Operator op_fft;          /* [..., n, 2] to the same */
extern const Operator op_rfft;         /* [..., n] to [..., n / 2 + 1, 2] */
extern const Operator op_irfft;        /* back; ignores the imaginary parts that a real signal cannot have */
extern const Operator op_integer_rfft; /* `rfft` from I16 to I16 */

/* Whether it suits the rows of x; NULL does. */
bool is_window_for(const Value *window, const Value *x);

Value *complex_fft(Graph *graph, Value *x, bool inverse);
Value *real_fft(Graph *graph, Value *x);
/* With the scale nearest to `step` that it can have, or NULL. The rows' length has a fixed-point FFT. */
Value *integer_real_fft(Graph *graph, Value *x, Value *window, float step);
Value *inverse_real_fft(Graph *graph, Value *x, int64_t length);

#endif
