/* What an operator's `lower` works with: views of its operands, and steps. */
#ifndef TINE_LOWER_LOWERING_H
#define TINE_LOWER_LOWERING_H

#include "base/table.h"
#include "lower/library.h"

/* What lowering knows of a value. Positions are those of nodes in the graph. */
typedef struct {
    View view;     /* once it has memory */
    View copy;     /* a dense copy, once a kernel has needed one */
    int last_read; /* directly or through views */

    /* Where it will have to be anyway: in an output or state buffer, or inside a user's result. */
    Buffer *destination;
    const Node *container;
    int container_input;

    const Node *loop; /* the later elementwise node in whose loop it is computed, if any */
} Placement;

struct Lowering {
    Context *cx;
    const Isa *isa;
    const Library *library; /* may be NULL */
    Program *program;
    bool optimise, keeps_lines, is_threaded;
    int block_bytes;
    const int64_t *slice_widths;
    bool overreads;          /* some kernel may load the whole vectors that hold its operands */
    Placement *placements;   /* by value id */
    Table packed;            /* constants in kernels' layouts, so that shared weights are stored once */
    const Node *node;        /* being lowered; NULL at the end */
    const Node *whole_layer; /* of which that node is a slice, or NULL */
    int position;
};

/* Inputs. `has_rows` explains `split`; an input is copied if its view has no such rows. An absent one gives
 * a view without a buffer. */
enum { DENSE = 0 };
View input_view(Lowering *lowering, Value *value);
View input_rows(Lowering *lowering, Value *value, int split);
View dense_copy(Lowering *lowering, View view);
/* The view itself if it has such rows, else a copy. */
View as_rows(Lowering *lowering, View view, int split);

/* Results. They go straight to where they are needed next, if that place has such rows. */
View result_rows(Lowering *lowering, const Value *value, int split);
/* For a kernel that takes any strides but a last one of 1. In new memory, the axes are nested in `order`. */
View result_ordered(Lowering *lowering, const Value *value, Shape order);
/* The same, in the usual order. */
View result_view(Lowering *lowering, const Value *value);
/* The value needs no computing: it is already there. */
void bind_view(Lowering *lowering, const Value *value, View view);
/* Puts the result over an operand if nothing needs that afterwards and the result has no better place. The
 * caller knows that its kernel allows it. */
void reuse_operand(Lowering *lowering, const Value *value, View operand);

View scratch(Lowering *lowering, DType dtype, int64_t count);
/* Puts the tensor among the weights. */
View stored(Lowering *lowering, Tensor tensor);

/* A step of the current node. */
Step *new_step(Lowering *lowering, Role role);
void copy_view(Lowering *lowering, View from, View to);

/* Calls the kernel on the operands, after the layer struct and any range of rows. */
Step *call_kernel(Lowering *lowering, const Kernel *kernel, int64_t rows, const View *operands, int count);
#define CALL(lowering, kernel, rows, ...) \
    call_kernel((lowering), (kernel), (rows), (View[]){__VA_ARGS__}, COUNT_OF(((View[]){__VA_ARGS__})))

/* Initialises a Kernel[2] with the F32 and the F16 form of one that computes in float32. */
#define FLOAT_KERNELS(name, header) \
    { {name "_f32", (header), "vector.h", false}, {name "_f16", (header), "convert_f16.h", false}, }

static inline const Kernel *float_kernel(const Kernel forms[2], const Node *node) {
    return &forms[dtype_of(node->inputs[0]) == F16];
}

/* Members of the layer struct, by path: "gemm.depth". */
void set_field(Lowering *lowering, Step *step, const char *name, int64_t value);
void set_float_field(Lowering *lowering, Step *step, const char *name, float value);
/* A name that the kernel's header declares. */
void set_symbol_field(Lowering *lowering, Step *step, const char *name, const char *symbol);
/* A struct of integers, whose members' names have spaces between them. */
void set_struct_field(Lowering *lowering, Step *step, const char *name, const char *members, Shape values);
/* Makes the fields from number `first` on members of a struct of that name. */
void nest_fields(Lowering *lowering, Step *step, int first, const char *name);
/* An array of integers. */
void set_list_field(Lowering *lowering, Step *step, const char *name, Shape values);

#endif
