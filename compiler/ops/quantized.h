/* Conversions of quantized tensors, and functions of one. docs/arithmetic.md states their arithmetic. */
#ifndef TINE_OPS_QUANTIZED_H
#define TINE_OPS_QUANTIZED_H

#include "ir/graph.h"

typedef struct {
    Encoding output;
    float low, high; /* a clamp in real numbers, for requantize and the arithmetic; infinite for none */
} Rescale;

extern const Rescale no_clamp;

#define RESCALE_ATTRIBUTES                                                                    \
    ATTRIBUTES(Rescale, ATTRIBUTE(Rescale, output, ENCODING), ATTRIBUTE(Rescale, low, FLOAT), \
               ATTRIBUTE(Rescale, high, FLOAT)),                                              \
        .defaults = &no_clamp

/* For an operator that has no clamp. */
#define OUTPUT_ATTRIBUTE ATTRIBUTES(Rescale, ATTRIBUTE(Rescale, output, ENCODING)), .defaults = &no_clamp

extern const Operator op_quantize, op_requantize; /* Rescale */
/* Rescale. It divides by the scale and takes ties away from zero, as TFLite does. */
extern const Operator op_quantize_away;
extern const Operator op_dequantize;

/* Rescale: the same bytes as another type of their size. With a scale of 0, as plain integers. */
extern const Operator op_reinterpret;

/* (x, constant quantized table): the table has the function's values at `table_point`s, and between the
 * points of an I16 input it is interpolated. */
extern const Operator op_lookup;

Value *quantize(Graph *graph, Value *x, Encoding output);
Value *quantize_away(Graph *graph, Value *x, Encoding output);
Value *dequantize(Graph *graph, Value *x);
/* The same real numbers, quantized or not, in this encoding. */
Value *requantize(Graph *graph, Value *x, Encoding output);
Value *reinterpret(Graph *graph, Value *x, Encoding output);

/* The stored numbers as plain integers. */
Value *stored_numbers(Graph *graph, Value *x);

/* U8 holds the numbers of I8, 128 higher. Kernels compute on I8, and ports convert with this, either way. */
Value *flip_sign_bit(Graph *graph, Value *x);

/* A float constant on the scale that its own numbers need. A broadcast stays one. NULL if it holds a NaN or
 * an infinity. */
Value *quantize_constant(Graph *graph, Value *real, DType dtype);

int table_size(DType input);
/* As a stored number of the input. */
int32_t table_point(DType input, int index);
Value *lookup(Graph *graph, Value *x, Value *table);

/* Asymmetric I8 with zero exact, or symmetric I16, for a range that holds zero. */
Encoding range_encoding(float low, float high, DType dtype);

#endif
