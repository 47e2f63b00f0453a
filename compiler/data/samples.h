/* Data to run a model on, from the files that people have. */
#ifndef TINE_DATA_SAMPLES_H
#define TINE_DATA_SAMPLES_H

#include "data/reading.h"
#include "ir/graph.h"
#include "program/timing.h"

/* One call, or for a streamed model one whole signal. */
typedef struct {
    Tensor *inputs;    /* of the ports' own types */
    Tensor *expected;  /* the outputs, if the file has them, in its types; else NULL */
    double seconds;    /* where it starts in its recording, if it is from one; else negative */
    const char *path;  /* of its file; may be NULL */
    const char *label; /* from its subfolder or its row of a table; may be NULL */
    Cue cue;
    int64_t recorded; /* its frames that come from a recording; silence fills the rest */
    int64_t heard;    /* the frames of a signal with silence after it, if that is more */
} Sample;

typedef struct {
    Vector(Sample) calls;
    bool has_sample_axis; /* so results have one too */
    int sample_rate;      /* 0 without recordings */
    int64_t frames;       /* of a recording in one call, unless the model is streamed */
} Samples;

typedef struct {
    const Timing *timing; /* lets signals have any length; may be NULL */
    Reading reading;
    int usual_rate; /* of sound without a header or a --rate; 0 if nothing suggests one */
} SampleOptions;

/* Reads files and folders in order, as docs/data.md describes. "-" is sound on standard input. */
Samples load_samples(const Graph *graph, Strings paths, SampleOptions options);
/* One call on these tensors. */
Samples single_sample(const Graph *graph, const Tensor *inputs);
/* One call on seeded noise. */
Samples random_sample(const Graph *graph);

#endif
