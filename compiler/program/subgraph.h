/* A part of a model that a delegate runs in one step, in the delegate's own terms. */
#ifndef TINE_PROGRAM_SUBGRAPH_H
#define TINE_PROGRAM_SUBGRAPH_H

#include "ir/graph.h"
#include "program/view.h"

typedef enum { DELEGATE_NONE, DELEGATE_XNNPACK, DELEGATE_EXTERNAL, DELEGATE_COUNT } DelegateKind;

/* An argument that is no tensor. */
typedef struct {
    const char *name;
    const char *text; /* or NULL, and then: */
    Tensor numbers;   /* I64 or F32, of rank 0 or 1 */
} Setting;

typedef Vector(Setting) Settings;

Setting integer_setting(Context *cx, const char *name, int64_t number);
Setting real_setting(Context *cx, const char *name, float number);
Setting list_setting(Context *cx, const char *name, Shape list);

enum { NO_TENSOR = -1 };

typedef Vector(int) TensorNumbers;

typedef struct {
    const char *name;
    Origin origin;
    Settings settings;
    TensorNumbers inputs, outputs;
    Strings input_names; /* may be empty */
} Operation;

typedef struct {
    Type type;
    const void *constant; /* NULL if it is computed */
    const float *scales;  /* along the first axis, instead of the type's one; may be NULL */

    /* Those two among the weights, once lowered. */
    Buffer *stored, *stored_scales;
} DelegatedTensor;

/* The tensors start with the inputs and the outputs, which are the step's operands. */
typedef struct {
    int number;
    const char *name; /* what the user chose it by; may be NULL */
    Vector(DelegatedTensor) tensors;
    int input_count, output_count;
    Vector(Operation) operations;
    bool computes_in_half; /* although its tensors are described as F32 */
    int64_t macs, float_macs;
} DelegatedGraph;

#endif
