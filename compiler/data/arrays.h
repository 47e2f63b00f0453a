/* Cutting arrays into samples of a model's inputs. */
#ifndef TINE_DATA_ARRAYS_H
#define TINE_DATA_ARRAYS_H

#include "data/samples.h"

/* Where samples are being gathered. */
typedef struct {
    Context *cx;
    const Graph *graph;
    SampleOptions options;
    const char *path; /* being read */
    Samples samples;
} Loader;

static inline int time_axis(const Loader *loader, int input) {
    const Timing *timing = loader->options.timing;
    return timing ? timing->inputs[input].axis : NO_AXIS;
}

/* An array for each input, and for each output unless `answers` is NULL. */
void add_arrays(Loader *loader, const Tensor *arrays, const Tensor *answers);
/* The same from an archive's arrays, by their names or their order. */
void add_archive(Loader *loader, const NamedTensors *archive);

#endif
