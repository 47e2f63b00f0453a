/* Telling the user which layer makes a NaN during calibration. */
#ifndef TINE_QUANTIZE_NANS_H
#define TINE_QUANTIZE_NANS_H

#include "ir/graph.h"

typedef struct {
    const Graph *graph;
    bool *has_nan; /* by value id */
    const Node *first_source;
} NanWatch;

NanWatch new_nan_watch(const Graph *graph);

/* Fails if the value is an output or a state. Any other NaN may be one that the model does not select. */
void report_nan(NanWatch *watch, const Value *value, int sample);

/* At the end: a note if there were any. */
void note_harmless_nans(const NanWatch *watch);

#endif
