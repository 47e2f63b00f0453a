/* Judging a compiled model against known answers and the reference evaluator. */
#ifndef TINE_DRIVER_VERIFY_H
#define TINE_DRIVER_VERIFY_H

#include "driver/compile.h"
#include "quantize/errors.h"

typedef struct {
    Difference from_reference;
    Difference from_evaluator; /* of a quantized build: on the quantized graph */
    double evaluator_decibels; /* that were demanded of that; infinite for equality */
    bool passes;
} OutputVerdict;

typedef struct {
    const char *reference; /* what the outputs were compared with */
    double min_decibels;   /* that was demanded; NaN if none was */
    bool has_evaluator;    /* whether they were compared with the quantized graph too */
    OutputVerdict *outputs;
    Tensor **results, **answers; /* the model's and the reference's: by sample, then output */
    LayerErrors layers;          /* of a quantized build: against float, the worst local error first */
    const char *fault;           /* NULL if all pass; else what is wrong, and where it starts */
} Verdict;

Verdict verify_model(const Compilation *compilation, const CompileOptions *options, const Samples *samples);

#endif
