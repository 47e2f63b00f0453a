/* Where in a model its errors arise. */
#ifndef TINE_DRIVER_BLAME_H
#define TINE_DRIVER_BLAME_H

#include "driver/trial.h"
#include "quantize/errors.h"

/* Of a build that Tine quantized: against float, the worst local error first. */
LayerErrors worst_layers(const Compilation *compilation, Dataset samples);
/* By step, against the evaluator on the same graph, in an early call. NULL if that cannot be evaluated. */
const Difference *kernel_errors(const Compilation *compilation, const CompileOptions *options,
                                const Samples *samples);

/* Blames a kernel, else streaming, else quantization, else the passes, else the answers themselves. */
const char *find_cause(Trial *trial, Tensor *const *got, int output, double min_decibels);

#endif
