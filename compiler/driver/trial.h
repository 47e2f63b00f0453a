/* A build with samples to judge it on. Results are by sample, then by output. */
#ifndef TINE_DRIVER_TRIAL_H
#define TINE_DRIVER_TRIAL_H

#include "base/difference.h"
#include "driver/compile.h"
#include "execute/runner.h"

typedef struct {
    Context *cx;
    const Compilation *compilation;
    const CompileOptions *options;
    const Samples *samples;
    Executable executable;
} Trial;

Tensor **evaluate_samples(const Trial *trial, Graph *graph);
/* On the model as imported, so that it judges the passes too. */
Tensor **evaluate_original(const Trial *trial);

void add_output_difference(const Trial *trial, Difference *difference, const Tensor *got, const Tensor *want,
                           int output);
/* Plain integers must be equal. */
bool is_close(Difference difference, Type type, double min_decibels);

#endif
