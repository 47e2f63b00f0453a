/* The real FFT of windowed I16 rows in 32-bit fixed point, which two operators begin with. docs/arithmetic.md
 * states its arithmetic. */
#ifndef TINE_OPS_FIXED_FFT_H
#define TINE_OPS_FIXED_FFT_H

#include "ops/fourier_plan.h"

typedef struct {
    int64_t length, points;
    const float *window; /* NULL for ones */
    double window_peak;
    int window_drop; /* the bits that a windowed sample loses */
    double unit;     /* the real number that 1 stands for in a bin */
} FixedFft;

/* Multiples of 8, from 64 to 16384, with no prime factor above 5. */
bool has_fixed_fft(int64_t length);
void require_fixed_fft(Context *cx, const Node *node, const Value *x, const Value *window);

/* The window may be NULL. */
FixedFft plan_fixed_fft(Context *cx, const Value *x, Value *window);
/* The sum of the window's squares. */
double window_energy(const FixedFft *fft);

/* I32 [rows, points + 1, 2], which the caller releases. */
Tensor fixed_fft_bins(Context *cx, const FixedFft *fft, const Tensor *x);

/* What tine_frame_bins takes. Either half of the scratch has at least `least_half` words. */
typedef struct {
    View x, window, work;
    FourierTables tables;
    int64_t rows, half_scratch;
} FixedFftOperands;

FixedFftOperands fixed_fft_operands(Lowering *lowering, const FixedFft *fft, Value *x, int64_t least_half);
void set_fixed_fft_field(Lowering *lowering, Step *step, const FixedFft *fft,
                         const FixedFftOperands *operands);

#endif
