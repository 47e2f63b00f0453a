/* The inputs and outputs of a model that its file stores in integers. */
#ifndef TINE_QUANTIZE_PORTS_H
#define TINE_QUANTIZE_PORTS_H

#include "ir/graph.h"

/* Drops the conversion behind each float input that is only quantized, and before each dequantized output. */
void expose_integer_ports(Graph *graph);

#endif
