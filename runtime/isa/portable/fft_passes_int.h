/* A pass of the integer FFT. The first has a radix of 4, and there are at least 32 points, so vectors of up
 * to four numbers are always filled. */
#ifndef TINE_FFT_PASSES_INT_H
#define TINE_FFT_PASSES_INT_H

#include "fft_sweeps_int.h"

TINE_INLINE void tine_vz_run_pass(const tine_vz_pass *pass, int32_t points) {
    tine_vz_sweep_pass(pass, points);
}

#endif
