/* The tables of a TFLite file, checked and in the compiler's terms. */
#ifndef TINE_IMPORT_TFLITE_FILE_H
#define TINE_IMPORT_TFLITE_FILE_H

#include "base/tensor.h"
#include "formats/flatbuffer.h"

typedef struct {
    const char *name;
    /* As the file has it. Only 8- and 16-bit integers with a single scale are quantized here. */
    Type type;
    Shape signature;         /* the shape, with -1 where a size is dynamic */
    const char *unsupported; /* what it is, if Tine cannot compute on it: "strings" */
    bool is_variable;
    Bytes data;      /* empty unless the file stores its elements */
    int packed_bits; /* 2 or 4 if its I8 numbers are stored in fewer bits; else 0 */
    FlatVector scales, zero_points;
    int64_t scale_axis; /* if there are several scales */
} FileTensor;

/* Positions in a subgraph's tensors. An optional input that is left out is -1. */
typedef Vector(int) TensorIndices;

typedef struct {
    const char *name; /* "CONV_2D", or a custom operator's own */
    bool is_custom;
    TensorIndices inputs, outputs, intermediates;
    FlatTable options;
    bool has_later_options; /* than Tine knows */
    Bytes custom_options;
} FileOperator;

typedef struct {
    Vector(FileTensor) tensors;
    Vector(FileOperator) operators;
    TensorIndices inputs, outputs;
} Subgraph;

typedef struct {
    Vector(Subgraph) subgraphs; /* at least one; the first is the model */
    int signature_count;        /* of entry points */
    const char *main_signature; /* the name of the first subgraph's, or NULL */
    /* By tensor of the first subgraph: what its signature calls it, or NULL. */
    const char **port_names;
} TfliteFile;

TfliteFile read_tflite_file(Context *cx, Bytes bytes, const char *name);

/* The stored numbers as they are, without quantization. */
Tensor stored_tensor(Context *cx, const FileTensor *tensor);
/* The scale and zero point of one element, by its row-major position. The scale is 0 if there is none. */
Quantization element_quantization(const FileTensor *tensor, int64_t element);

#endif
