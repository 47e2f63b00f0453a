/* Memory on the device, and tensors as strided windows on it. */
#ifndef TINE_PROGRAM_VIEW_H
#define TINE_PROGRAM_VIEW_H

#include "base/tensor.h"

typedef enum { IN_ARENA, IN_INPUT, IN_OUTPUT, IN_STATE, IN_WEIGHTS } Storage;

typedef struct Buffer {
    Storage storage;
    int port; /* which input or output */
    size_t bytes;
    const void *data; /* of weights, and the initial state */

    bool is_history;  /* a stream's clock or ring, whose start no weights can change */
    bool is_scratch;  /* a kernel's own working space */
    int users;        /* while dividing steps: how many operands it is */
    int needed_until; /* while lowering: the last node that reads what it holds now */

    /* Of a buffer in the arena: an index into the program's pools. The plan chooses it unless it is pinned.
     */
    int pool;
    bool is_pinned;

    /* Set by the memory plan. */
    int first_step, last_step;
    double accesses;         /* in one call */
    size_t offset;           /* in its pool, the state or the weights */
    struct Buffer *initial;  /* its first value among the weights; NULL for a state of zeros */
    size_t unrolled_bytes;   /* of the tensor, if `bytes` holds only a rolling part of it; else 0 */
    struct Buffer *overlays; /* whose place it takes over from the front, as a chain finishes with that */
    bool is_overlaid;
} Buffer;

static inline bool is_used(const Buffer *buffer) { return buffer->first_step <= buffer->last_step; }

/* Whether it is a copy of weights, which init makes and which stays in its pool between calls. */
static inline bool is_resident(const Buffer *buffer) {
    return buffer->storage == IN_ARENA && buffer->initial;
}

typedef struct View {
    Buffer *buffer; /* NULL for an absent operand */
    int64_t offset; /* in elements */
    Type type;
    Strides strides;
} View;

View whole_buffer(Buffer *buffer, Type type);
View narrow_view(View view, int axis, int64_t start, int64_t count);
View transpose_view(View view, Shape order);
/* Repeats it along its axes of size 1. */
View broadcast_view(View view, Shape shape);
/* False if that needs a copy. */
bool reshape_view(View view, Shape shape, View *result);

/* Whether the two show the same elements in the same places. */
bool same_view(View a, View b);

/* Whether the axes from `split` on form dense rows, and those before it space the rows evenly, upwards.
 * With a split of 0, the whole view is dense. */
bool has_rows(View view, int split);
int64_t row_stride(View view, int split);

/* The least and greatest offset of its elements. */
void view_extent(View view, int64_t *first, int64_t *last);

#endif
