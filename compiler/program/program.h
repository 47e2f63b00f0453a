/* A model as buffers and kernel calls: all that the memory planner and the emitter see. */
#ifndef TINE_PROGRAM_PROGRAM_H
#define TINE_PROGRAM_PROGRAM_H

#include "ir/graph.h"
#include "program/subgraph.h"
#include "program/timing.h"
#include "program/view.h"
#include "target/isa.h"
#include "target/pool.h"

/* The runtime's function tine_NAME, whose first argument is a constant tine_NAME_layer. */
typedef struct {
    const char *name, *header;
    const char *microkernels; /* the replaceable file that does its work; NULL for scalar code */
    bool can_fail;            /* returns a tine_status */
} Kernel;

/* One value in a generated loop: an operand's element, a number, or a function of earlier terms. */
typedef struct {
    enum { TERM_OPERAND, TERM_NUMBER, TERM_FUNCTION } kind;
    DType dtype;
    int operand;
    Tensor number;
    const char *function;
    int arguments[3], argument_count;
} Term;

/* A loop over the step's operands, which all have one shape. The last of them receives the last term. */
typedef struct {
    enum { LOOP_COPY, LOOP_FLOAT, LOOP_HALF, LOOP_INTEGER } kind;
    Vector(Term) terms;
} Loop;

/* A member of a kernel's layer struct, such as "gemm.depth", and its value in C. */
typedef struct {
    const char *path, *value;
    enum { FIELD_TEXT, FIELD_INTEGER, FIELD_FLOAT } kind; /* text is a list or a symbol */
    union {
        int32_t integer;
        float real;
    } number;
} Field;

typedef Vector(Field) Fields;

typedef enum { ROLE_COMPUTE, ROLE_CONVERT, ROLE_MOVE } Role;

enum { NO_ROWS = -1 };

/* How a step's rows map onto an operand, which has `count` pieces of `length` bytes, `pitch` apart from byte
 * `start` of its buffer on. Row r touches `reach` of them from r * stride - before on. With a count of 0, all
 * of the operand. */
typedef struct {
    int64_t start, pitch, length, count;
    int64_t stride, before, reach;
    bool writes;
} RowUse;

/* A step's rows from `begin` to `end`, or else those bytes of a rolling buffer moving to its start. */
typedef struct {
    Buffer *slid;
    int step;
    int64_t begin, end;
} Event;

/* Neighbouring steps that take turns on bands of rows. */
typedef struct {
    int first_step, last_step;
    int64_t overhead; /* an estimate of the instructions that this adds */
    Vector(Event) events;
    Vector(Buffer *) rolling;
    Vector(Buffer *) lasting; /* in use during all its steps */
} Chain;

/* The output channels of a product, whose weights are packed in granules and multiplied in panels of them. */
typedef struct {
    const Value *of;
    int granule, panel;
} OutputChannels;

typedef struct Tiling Tiling;
typedef struct StepParts StepParts;

/* How threads may share a step. */
typedef struct {
    int64_t row_granule; /* parts begin at multiples of it; 0 if they cannot */
    /* Of a product that may also be shared by whole panels of its "gemm.columns"; else zeros. */
    int64_t columns, panel;
    Strides column_strides; /* by operand: the elements from one column to the next */
} Division;

/* How a step relates to the library of the core's maker, where the target has one. */
typedef struct {
    bool is_called;      /* the kernel then returns other than 0 if the library refused a call */
    const char *why_not; /* may be NULL */
    /* Predicates that init demands, or NULL. The second takes the step's layer. */
    const char *rounding_check, *scratch_check;
} LibraryUse;

/* What DMA moves in one call. A transfer overlaps if a kernel runs between its start and its wait. */
typedef struct {
    int64_t transfers, bytes, overlapped_bytes;
} Traffic;

typedef struct {
    const Kernel *kernel; /* NULL for a generated loop */
    Fields fields;
    int64_t rows; /* all of the kernel's output rows, or NO_ROWS if it takes no range */
    Loop loop;
    const DelegatedGraph *subgraph; /* NULL unless a delegate runs it */
    LibraryUse library;
    Vector(View) operands;
    RowUse *row_uses;   /* by operand; NULL unless it can run in bands, see rows.h */
    int64_t lines;      /* of the image or signal; they divide the rows evenly */
    const Chain *chain; /* NULL if it runs at once */

    /* With `slices`, the kernel computes one of so many equal parts of the channels, in dense tiles. */
    OutputChannels channels; /* `of` is NULL unless it can be lowered so */
    int64_t slices;          /* 0 if it has not been */
    bool *is_sliced;         /* by operand: whether its last axis is cut likewise */
    const Tiling *tiling;    /* NULL if it runs in place; see tiling.h */

    Division division;
    StepParts *parts; /* NULL if one thread runs it; see parts.h */

    /* For people. */
    const char *operation;
    Origin origin;
    Role role;
    bool is_float;
    int64_t macs;

    /* What is complete after this step, for finding the first layer that goes wrong. May be NULL. */
    const Value *value;
    View result;
} Step;

typedef struct {
    const char *name;
    Type type;
    Buffer *buffer;
} Terminal;

typedef Vector(Terminal) Terminals;

typedef struct {
    Context *cx;
    const Isa *isa;
    Vector(Step *) steps;
    Vector(Buffer *) buffers;
    Terminals inputs, outputs;
    MemoryPools pools; /* that the arena consists of: at least one */
    Buffer *stage;     /* that holds the tiles, throughout a call; NULL without DMA */
    Traffic traffic;
    const Timing *timing; /* NULL unless it is streamed */
    const Buffer *clock;  /* of a stream, in the state; NULL if no layer needs one */
    bool is_retrainable;  /* as its graph */
    int threads;          /* that its steps are divided for; 0 if they are not */
    DelegateKind delegate;
    size_t overread_bytes; /* that the delegate may read past the arena's tensors and the weights */

    /* Set by the memory plan. */
    bool io_in_arena;
    size_t arena_bytes, arena_lower_bound_bytes, state_bytes, weight_bytes;
} Program;

Buffer *new_buffer(Program *program, Storage storage, size_t bytes, const void *data);

/* Gives the program a copy of the pools, or without any, one that has no name and no limit. */
void set_pools(Program *program, MemoryPools pools);
/* Whether the user named any. */
static inline bool has_pools(const Program *program) { return program->pools.items[0].name != NULL; }
/* Of all the pools together; INT64_MAX without any. */
int64_t pool_capacity(const Program *program);
int arena_alignment(const Program *program);

/* Makes the plan put the buffer in that pool. Weights become resident there. Not for the state. */
void pin_buffer(Program *program, Buffer *buffer, int pool);

/* For messages, once it has a lifetime: "the result of layer1.0.conv1". */
const char *describe_buffer(const Program *program, const Buffer *buffer);

/* What the caller's buffer for an input or output must be aligned to. */
int terminal_alignment(const Program *program, const Terminal *terminal);

/* Whether any tensor is F16. */
bool has_halves(const Program *program);

const char *step_kernel_name(const Step *step);
/* Whether a step that computes does so without the instruction set's own code. */
bool step_is_portable(const Program *program, const Step *step);

/* The figures that the commands report. */
typedef struct {
    int64_t macs, float_macs;
    int64_t tuned_macs; /* of the steps that are not portable */
    size_t io_bytes, ram_bytes;
    int nodes, float_nodes, portable_nodes, casts, partitions;
} Totals;

Totals program_totals(const Program *program);

#endif
