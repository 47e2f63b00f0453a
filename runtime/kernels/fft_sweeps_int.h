/* fft_sweeps.h for complex int32. Every pass but the last halves its results. */
#ifndef TINE_FFT_SWEEPS_INT_H
#define TINE_FFT_SWEEPS_INT_H

#include "vector_complex_int.h"

typedef int32_t tine_vz_part;
typedef tine_vz tine_vz_vector;

#define TINE_VC(name) tine_vz_##name
#define TINE_VC_FACTOR(x) ((int32_t)((x)*0x1p31))
#include "fft_sweeps.h"

#endif
