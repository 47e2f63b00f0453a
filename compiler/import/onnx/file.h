/* What an ONNX file says, as plain structures. Strings are never NULL, and tensors stay in the file's bytes
 * until they are needed. */
#ifndef TINE_IMPORT_ONNX_FILE_H
#define TINE_IMPORT_ONNX_FILE_H

#include "base/vector.h"
#include "formats/protobuf.h"

/* Of graphs in graphs, and of calls of functions. */
enum { ONNX_MAX_DEPTH = 32 };

typedef Vector(int64_t) OnnxIntegers;
typedef Vector(float) OnnxFloats;
typedef struct OnnxGraph OnnxGraph;

typedef enum {
    ONNX_FLOAT = 1,
    ONNX_INT = 2,
    ONNX_STRING = 3,
    ONNX_TENSOR = 4,
    ONNX_GRAPH = 5,
    ONNX_FLOATS = 6,
    ONNX_INTS = 7,
    ONNX_STRINGS = 8,
} OnnxAttributeKind;

/* A single number or string is a list of one. */
typedef struct {
    const char *name;
    const char *reference; /* in a function: the caller's attribute that this stands for */
    int64_t kind;
    OnnxFloats floats;
    OnnxIntegers integers;
    Strings strings;
    Cursor tensor;
    const OnnxGraph *graph;
} OnnxAttribute;

typedef Vector(OnnxAttribute) OnnxAttributes;

typedef struct {
    const char *name, *type, *domain, *overload; /* the standard domain is "" */
    Strings inputs, outputs;                     /* "" for one that is left out */
    OnnxAttributes attributes;
} OnnxNode;

typedef struct {
    int64_t size;       /* negative if it is dynamic */
    const char *symbol; /* shared by dynamic axes of one size */
} OnnxAxis;

typedef struct {
    const char *name;
    int64_t element_type; /* 0 if it is not a tensor */
    bool has_shape;
    Vector(OnnxAxis) axes;
} OnnxDeclaration;

typedef struct {
    const char *name;
    Cursor tensor;
} OnnxInitializer;

typedef Vector(OnnxDeclaration) OnnxDeclarations;

struct OnnxGraph {
    Vector(OnnxNode) nodes;
    Vector(OnnxInitializer) initializers;
    OnnxDeclarations inputs, outputs, values;
};

/* Models and functions import each domain in some version. Only the standard one's matters; 0 if absent. */
typedef struct {
    const char *name, *domain, *overload;
    int64_t opset;
    OnnxAttributes defaults;
    OnnxGraph body;
} OnnxFunction;

typedef struct {
    const char *producer;
    int64_t opset;
    OnnxGraph graph;
    Vector(OnnxFunction) functions;
    bool may_have_external_data;
} OnnxFile;

OnnxFile read_onnx_file(Context *cx, const char *path);

#endif
