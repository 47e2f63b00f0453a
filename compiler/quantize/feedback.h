/* Rounding weights with error feedback. A layer's inputs are correlated, so the error of rounding one weight
 * can mostly be made up for by the weights that are rounded after it. */
#ifndef TINE_QUANTIZE_FEEDBACK_H
#define TINE_QUANTIZE_FEEDBACK_H

#include "quantize/statistics.h"

/* Runs the samples, and sets `rounded_weights` for the results of convolutions and dense layers. */
void round_with_feedback(Graph *graph, Dataset samples, Statistics *statistics);

#endif
