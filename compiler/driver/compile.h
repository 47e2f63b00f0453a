/* The pipeline, from a model file to a planned program. */
#ifndef TINE_DRIVER_COMPILE_H
#define TINE_DRIVER_COMPILE_H

#include "data/samples.h"
#include "delegate/delegation.h"
#include "driver/budget.h"
#include "driver/precision.h"
#include "emit/emit.h"
#include "import/model.h"
#include "passes/passes.h"
#include "stream/stream.h"
#include "target/hardware.h"

typedef struct {
    const char *path;
    ImportOptions import;
    PassOptions passes;
    PrecisionOptions precision;
    StreamOptions stream;
    DelegateOptions delegate;
    MemoryOptions memory;
    int64_t flash_bytes; /* or NO_FLASH_LIMIT */
    bool portable_kernels;
    EmitOptions emit;
    Strings words, files; /* that all of the above came from, for the cache */
} CompileOptions;

typedef struct {
    Model model;  /* its graph has the final formats */
    Graph *graph; /* of one call: the same, unless it is streamed */
    Delegation delegation;
    Program *program;
    const Recipe *recipe; /* NULL unless Tine quantized it */
    Findings findings;
    PcmPorts pcm;
    bool has_integer_layers; /* apart from conversions at PCM ports */
    int64_t code_bytes;      /* if they were measured against the flash; else 0 */
} Compilation;

/* A model file or a text graph, as it is: not optimised, and perhaps with problems. */
Model load_model(Context *cx, const CompileOptions *options);

Compilation compile_model(Context *cx, const CompileOptions *options);

/* A rate of 0 is none. */
void require_calibrated_rate(const Compilation *compilation, int sample_rate);

/* From the files; without any, the example in the model file; without that, noise, with a note. */
Samples choose_samples(const Compilation *compilation, Strings paths, SampleOptions options);

#endif
