/* What the float and the integer Fourier transforms are planned from. */
#ifndef TINE_OPS_FOURIER_PLAN_H
#define TINE_OPS_FOURIER_PLAN_H

#include "lower/lowering.h"

#include <complex.h>

/* exp(-2 pi i k / length). Quarter turns are exact. */
double complex root_of_unity(int64_t k, int64_t length);

/* What joins points k and `points - k` into the bins of a real signal that is twice as long. */
double complex mirror_turn(int64_t k, int64_t points);

/* The radix of the next pass over so many points: 4, or else the least prime factor, or 1 for one point. */
int64_t next_radix(int64_t points);
/* At least one. */
int pass_count(int64_t points);

/* A part of a turn as the integer kernels take it: in Q31, and twice an odd number, so that no product with
 * it is a tie. */
int32_t fixed_turn(double part);

/* No vector of the instruction set holds more complex numbers. */
static inline int64_t most_pairs(const Isa *isa) { return isa->alignment > 32 ? isa->alignment / 8 : 4; }

/* The tables of runtime/kernels/fft_sweeps.h, and the mirror's turns. Each is stored once. */
typedef struct {
    View radices, passes, turns;
} FourierTables;

/* F32 or I32. Without `has_mirror`, the turns have no buffer. */
FourierTables fourier_tables(Lowering *lowering, DType dtype, int64_t points, bool has_mirror);

#endif
