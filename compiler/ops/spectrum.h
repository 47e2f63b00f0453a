/* Functions of complex bins. Squaring doubles the dynamic range, so their integer forms stay in 32 bits or
 * more from the bins to the result. */
#ifndef TINE_OPS_SPECTRUM_H
#define TINE_OPS_SPECTRUM_H

#include "ir/graph.h"

typedef struct {
    Encoding output;
} IntegerHypot;

/* The integer form of `hypot`, and its `quantize` hook. */
extern const Operator op_integer_hypot;
Value *quantize_hypot(Graph *graph, const Node *node, const IntegerRequest *request);

/* (complex [..., bins, 2], optional constant F32 filters [bands, bins] that are not negative) gives [...,
 * bands]:
 *
 *     gain * log(max(factor * filters * power + epsilon, floor))
 *
 * Without filters, each bin is a band. */
enum { SPECTRUM_BINS, SPECTRUM_FILTERS, SPECTRUM_INPUT_COUNT };

typedef struct {
    bool magnitude;                     /* instead of power: sqrt(power + root_epsilon) */
    bool without_log;                   /* the bands themselves, as a mel spectrogram has them */
    float factor, gain;                 /* positive */
    float epsilon, floor, root_epsilon; /* not negative */
    Encoding output;                    /* of the integer form */
} LogSpectrum;

extern const Operator op_log_spectrum;

/* LogSpectrum: (I16 frames [..., n], optional filters, optional window) gives [..., bands]. It is the integer
 * form of `log_spectrum` after `rfft`. */
enum { SPECTROGRAM_X, SPECTROGRAM_WINDOW = SPECTRUM_INPUT_COUNT, SPECTROGRAM_INPUT_COUNT };

extern const Operator op_integer_spectrogram;

/* NULL if integers cannot hold it, or if the power of the samples' rounding would drown the least result. The
 * frames' length has a fixed-point FFT. */
Value *integer_spectrogram(Graph *graph, Value *const inputs[SPECTROGRAM_INPUT_COUNT], LogSpectrum attributes,
                           double sample_noise, double least_level);

#endif
