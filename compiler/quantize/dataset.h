/* Sample data, and running the evaluator over it. */
#ifndef TINE_QUANTIZE_DATASET_H
#define TINE_QUANTIZE_DATASET_H

#include "ir/evaluate.h"

/* Each sample has a tensor per input. They run in order, with state carried over. */
typedef struct {
    const Tensor *const *inputs;
    int count;
} Dataset;

/* Fails on NaN, on +infinity, and if nothing varies. Notes a float input that does not. */
void check_dataset(const Graph *graph, Dataset samples);

/* One pass over the samples. */
typedef struct {
    const char *task; /* "Calibrating" */
    Observer *observe;
    void *observer_data;
    int sample; /* the one that is running */
} Survey;

void run_survey(Graph *graph, Dataset samples, Survey *survey);

#endif
