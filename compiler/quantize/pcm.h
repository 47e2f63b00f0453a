/* Float inputs and outputs as 16-bit PCM, whose full scale stands for 1. */
#ifndef TINE_QUANTIZE_PCM_H
#define TINE_QUANTIZE_PCM_H

#include "ir/graph.h"

extern const Encoding PCM_ENCODING;

/* A flag for each port. They hold for every graph that is made from the one they were chosen on. */
typedef struct {
    bool *inputs, *outputs;
} PcmPorts;

/* Converts at those ports, and in integers where the layer next to one is an integer layer. */
void make_pcm_ports(Graph *graph, PcmPorts chosen);

/* Only the ports, with the inputs as they will be: for reading samples. */
Graph with_pcm_inputs(const Graph *graph, PcmPorts chosen);

/* `want` without what PCM cannot hold: saturated, and then up to `slack` steps nearer to `got`. */
Tensor forgive_pcm_rounding(Context *cx, const Tensor *got, const Tensor *want, double slack);

#endif
