/* --precision auto: the cheapest mix of int8, int16 and float that keeps an accuracy. */
#ifndef TINE_QUANTIZE_SEARCH_H
#define TINE_QUANTIZE_SEARCH_H

#include "quantize/recipe.h"

/* Sets a quarter of the samples aside: every fourth, or for a model with state the last ones. */
void hold_out(const Graph *graph, Dataset all, Dataset *for_ranges, Dataset *for_judging);

/* Widens the layers that are not pinned, starting from int8. Returns the accuracy reached on the samples.
 * Fails if no integer layer could stay. */
double search_formats(const Recipe *recipe, Dataset for_judging, double min_decibels);

#endif
