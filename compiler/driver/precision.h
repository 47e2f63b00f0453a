/* From what the user asks of number formats to a recipe. */
#ifndef TINE_DRIVER_PRECISION_H
#define TINE_DRIVER_PRECISION_H

#include "data/samples.h"
#include "driver/pcm_options.h"
#include "quantize/recipe.h"

typedef enum {
    PRECISION_AS_FILE,
    PRECISION_F32,
    PRECISION_F16,
    PRECISION_INT8,
    PRECISION_UINT8,
    PRECISION_INT16,
    PRECISION_W8,
    PRECISION_AUTO,
    PRECISION_COUNT
} Precision;

/* A quantized model below this gets a warning. */
enum { POOR_DECIBELS = 10 };

/* As the command line has it. */
const char *precision_name(Precision precision);

typedef struct {
    const char *module;
    Format format;
} Pin;

typedef struct {
    Precision wanted;
    Vector(Pin) pins; /* later ones win */
    Strings calibration;
    Reading reading; /* of that */
    CalibrationOptions calibrating;
    double min_decibels; /* NaN unless given */
    PcmOptions pcm;
    bool quantized_io, skips_equalising, skips_feedback;
} PrecisionOptions;

/* Whether some activation may become an integer, which takes calibration data. */
bool needs_calibration(const PrecisionOptions *options);

/* Whether a model that was exported in half precision computes in it. If not, it is taken as float32. */
bool keeps_halves(const PrecisionOptions *options);
/* The optimised graph in FP16, or NULL if no part of it is to be. */
Graph *half_graph(Graph *graph, const PrecisionOptions *options);

/* What came to light while a recipe was chosen. */
typedef struct {
    Dataset calibration;
    int sample_rate;          /* of its recordings; 0 without any */
    double held_out_decibels; /* what `auto` reached; else NaN */
} Findings;

/* NULL if the optimised graph is to stay as it is. */
const Recipe *choose_recipe(Graph *graph, const PrecisionOptions *options, PcmPorts pcm, Findings *findings);

/* The first `count` samples as real numbers. */
Dataset real_dataset(const Graph *graph, const Samples *samples, int count);

#endif
