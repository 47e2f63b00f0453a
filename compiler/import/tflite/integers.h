/* TFLite's integer arithmetic out of the core operators, with its roundings. */
#ifndef TINE_IMPORT_TFLITE_INTEGERS_H
#define TINE_IMPORT_TFLITE_INTEGERS_H

#include "import/tflite/call.h"
#include "ops/quantized.h"

/* The first result's encoding, with the bounds of the fused activation in that field of the options. They lie
 * on its steps. A fused activation that is no clamp is refused. */
Rescale fused_clamp(const Call *call, int field);
Rescale clamp_on_steps(Encoding encoding, float low, float high);
/* Applies that fused activation to floats or plain integers. */
Value *activate(const Call *call, Value *x, int field);

/* (x - zero point) * 2^shift, brought onto the output's steps. */
Value *rescaled(Graph *graph, Value *x, Rescale output, int shift);
/* (a - its zero point) * (b - its zero point) * factor, in the output's steps, whatever the scales. */
Value *scaled_product(Graph *graph, Value *a, Value *b, float factor, Rescale output);

/* Rounds floats with ties away from zero. */
Value *round_away(Graph *graph, Value *x);
/* Real numbers as the plain stored numbers of any encoding. */
Value *rounded_steps(Graph *graph, Value *real, Encoding encoding);

/* A constant with each of a table's points, in x's encoding. What is computed from it serves `lookup`. */
Value *every_int8(Graph *graph, const Value *x);
/* The same as real numbers, for I16 too. */
Value *real_table_points(Graph *graph, const Value *x);

#endif
