/* Models that were quantized elsewhere keep their own scales. */
#ifndef TINE_QUANTIZE_GIVEN_H
#define TINE_QUANTIZE_GIVEN_H

#include "quantize/statistics.h"

bool has_given_encodings(const Graph *graph);

/* Removes the graph's roundings, and returns by value id what they said. Other values are not known. */
Statistics *take_given_encodings(Graph *graph);

/* For a model that is quantized in part, and calibrated for the rest. */
void prefer_given(Statistics *measured, const Statistics *given, int value_count);

#endif
