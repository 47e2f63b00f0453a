/* Where a real FFT goes to fixed point: only where its bins would be rounded to int16 straight away. It asks
 * nothing of the layers before it, since 8 bits would ruin audio. */
#ifndef TINE_QUANTIZE_SPECTRA_H
#define TINE_QUANTIZE_SPECTRA_H

#include "quantize/forms.h"

/* The integer result of an `rfft`, or of a `log_spectrum` together with the `rfft` before it; else NULL. */
Value *try_fixed_fft(const Quantizer *quantizer, const Node *node);

#endif
