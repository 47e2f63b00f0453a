/* The port through which a model that was compiled with --delegate external calls your code. Everything that
 * describes a call is constant, and lasts as long as the program. Later versions add members at the ends. */
#ifndef TINE_EXTERNAL_H
#define TINE_EXTERNAL_H

#include "tine.h"

/* Dense and row-major. */
typedef struct {
    tine_element element;
    int32_t rank;
    const int32_t *shape;
    size_t bytes;
    float scale; /* real = scale * (stored - zero_point); 0 unless it is quantized */
    int32_t zero_point;
    const void *constant; /* the elements of a weight; else NULL */
} tine_tensor;

/* One of the three pointers is set, except in an empty list. Booleans are integers. */
typedef struct {
    const char *name;
    int32_t count; /* of numbers */
    const int64_t *integers;
    const float *reals;
    const char *text;
} tine_attribute;

/* Stands for an optional input that is absent, or an output that nothing needs. */
enum { TINE_NO_TENSOR = -1 };

typedef struct {
    const char *name;   /* Tine's, such as "conv", or the file's, such as "mylib.warp" */
    const char *module; /* that it came from; may be empty */
    int32_t input_count, output_count, attribute_count;
    const int32_t *inputs, *outputs; /* indices into the call's tensors */
    const char *const
        *input_names; /* the arguments that they are, for an operator of the file's; else NULL */
    const tine_attribute *attributes;
} tine_operation;

/* The tensors start with the inputs and then the outputs. The others are weights, or pass between the
 * operations; for those the call has no memory. */
typedef struct {
    int32_t number;   /* below the header's PARTITION_COUNT */
    const char *name; /* of the module or operator */
    int32_t input_count, output_count, tensor_count, operation_count;
    const tine_tensor *tensors;
    const tine_operation *operations; /* in an order in which they can run */
} tine_call;

/* Start from zeros. The functions return 0 for success; anything else is a TINE_ERROR_DELEGATE. */
typedef struct {
    void *context; /* the first argument of both */

    /* Optional. `init` calls it once for each call, to check it or to set a library up. */
    int (*prepare)(void *context, const tine_call *call);

    /* It must fill the outputs and leave the inputs as they are. No output overlaps another buffer. The
     * addresses may differ from one time to the next. */
    int (*run)(void *context, const tine_call *call, const void *const *inputs, void *const *outputs);
} tine_external;

/* `tine run`, `verify` and `bench` look for this in the files of --external-source. Firmware needs none. */
extern const tine_external tine_external_port;

static inline int tine_same_name(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

/* NULL if the operation has none of that name. */
static inline const tine_attribute *tine_find_attribute(const tine_operation *operation, const char *name) {
    for (int32_t i = 0; i < operation->attribute_count; i++)
        if (tine_same_name(operation->attributes[i].name, name)) return &operation->attributes[i];
    return NULL;
}

#endif
