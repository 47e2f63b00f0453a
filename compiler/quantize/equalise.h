/* Cross-layer equalisation. A tensor has one scale, so its quiet channels get few steps. A layer can amplify
 * them, if the next one turns them down again. */
#ifndef TINE_QUANTIZE_EQUALISE_H
#define TINE_QUANTIZE_EQUALISE_H

#include "quantize/dataset.h"

/* Changes the weights round depthwise layers, but not what the graph computes. Runs the samples only if there
 * are such layers. */
void equalise_channels(Graph *graph, Dataset samples);

#endif
