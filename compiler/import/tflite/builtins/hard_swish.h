/* TFLite's hard swish for int8, which it computes in 16 bits. */
#ifndef TINE_IMPORT_TFLITE_BUILTINS_HARD_SWISH_H
#define TINE_IMPORT_TFLITE_BUILTINS_HARD_SWISH_H

#include "ir/graph.h"

/* For `lookup`. NULL for encodings that TFLite has no such arithmetic for. */
Value *hard_swish_table(Graph *graph, Encoding input, Encoding output);

#endif
