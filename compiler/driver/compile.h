/* The pipeline, from a model file to a planned program. */
#ifndef TINE_DRIVER_COMPILE_H
#define TINE_DRIVER_COMPILE_H

#include "delegate/delegation.h"
#include "driver/budget.h"
#include "driver/precision.h"
#include "emit/emit.h"
#include "execute/samples.h"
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
} CompileOptions;

typedef struct {
    Model model;  /* its graph has the final formats */
    Graph *graph; /* of one call: the same, unless it is streamed */
    Delegation delegation;
    Program *program;
    const Recipe *recipe;     /* NULL unless Tine quantized it */
    double held_out_decibels; /* what `auto` reached; else NaN */
    PcmPorts pcm;
    bool has_integer_layers; /* apart from conversions at PCM ports */
    int64_t code_bytes;      /* if they were measured against the flash; else 0 */
} Compilation;

/* A model file or a text graph, as it is: not optimised, and perhaps with problems. */
Model load_model(Context *cx, const CompileOptions *options);

Compilation compile_model(Context *cx, const CompileOptions *options);

/* From the files; without any, the example in the model file; without that, noise, with a note. */
Samples choose_samples(const Model *model, Strings paths, SampleOptions options);

#endif
