/* Reading a model file of any format into a graph. */
#ifndef TINE_IMPORT_MODEL_H
#define TINE_IMPORT_MODEL_H

#include "ir/graph.h"

typedef struct {
    const char *input; /* its name, or input_N */
    Shape shape;
} ShapeChoice;

typedef struct {
    const char *input, *value;
} Assignment;

typedef Vector(Assignment) Assignments;

typedef struct {
    Vector(ShapeChoice) shapes; /* for inputs with dynamic dimensions */
    Assignments constants;      /* inputs that are fixed: one number, or all with commas between */
    Assignments states;         /* inputs that become state, each with the output that is its next value */
    Strings samples;            /* files and folders of arrays, which settle what an ONNX model leaves open */
    bool wants_floats;          /* in place of int8 weights for float layers, to quantize them anew */
    bool wants_examples;
    bool keeps_custom;   /* custom operators become calls of the user's function, not problems */
    Strings handed_over; /* and so do the file's operators of these names */
} ImportOptions;

/* Something in the model that cannot be compiled. */
typedef struct {
    const char *operator_name; /* in the file's own terms */
    const char *reason;        /* with the remedy */
    Origin origin;
} Problem;

typedef struct {
    const char *name;
    int count;
} OperatorUse;

typedef struct {
    const char *description;       /* "PyTorch 2.14.1 exported program" */
    Graph *graph;                  /* swept; if there are problems, only its ports and states mean anything */
    Vector(OperatorUse) operators; /* in the file's own terms, by first appearance */
    Vector(Problem) problems;
    Tensor *examples; /* one per input, of its type; NULL if not wanted, not stored or of other shapes */
    bool rests_on_other_files; /* so its own bytes and the options do not settle the graph */
} Model;

/* The format is recognised from the bytes. Fails if the file cannot be read at all. */
Model import_model(Context *cx, const char *path, const ImportOptions *options);

/* Fails with one message that lists every problem. */
void require_no_problems(Context *cx, const char *path, const Model *model);

/* The operators that the importers accept, sorted: "aten.abs", ... */
Strings supported_operators(Context *cx);

#endif
