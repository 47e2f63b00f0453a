/* A trial draws one layer from a seed and runs it on one set of kernels. The same seed draws the same layer
 * for the tuned and the portable set, so that their outputs can be compared. */
#ifndef TINE_TRIAL_H
#define TINE_TRIAL_H

#include "window.h"

/* For each of the two sides. A small board may give less, and a trial that needs more stops the checker. */
#ifndef TRIAL_MEMORY
#define TRIAL_MEMORY (1 << 20)
#endif

enum { TRIAL_MAX_OPERANDS = 12, TRIAL_MAX_CHOICES = 48, VECTOR_ALIGNMENT = 128 };

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

typedef struct {
    uint8_t *data;
    size_t size;
} Operand;

typedef struct {
    const char *name;
    int32_t value;
} Choice;

typedef struct {
    int32_t number; /* counts the trials of a check */
    uint32_t random;
    uint8_t *memory;
    size_t used;
    Operand operands[TRIAL_MAX_OPERANDS], output;
    Choice choices[TRIAL_MAX_CHOICES];
    int32_t operand_count, choice_count;
} Trial;

/* Where an operand starts: at any multiple of its element's size, or where Tine would plan a buffer. */
typedef enum { ANYWHERE, ALIGNED } Placement;

void begin_trial(Trial *trial, uint8_t *memory, uint32_t seed, int32_t number);
/* Whether all the bytes around the operands are untouched. */
int end_trial(Trial *trial);

/* Both bounds are included. A choice is a draw that a failure's report lists. */
uint32_t draw_bits(Trial *trial);
int32_t draw(Trial *trial, int32_t low, int32_t high);
int32_t note(Trial *trial, const char *name, int32_t value);
int32_t choose(Trial *trial, const char *name, int32_t low, int32_t high);
/* From 1 to `limit`: each in turn in the odd trials, and multiples of 8 in the even ones. */
int32_t choose_length(Trial *trial, const char *name, int32_t limit);
/* Often the length itself. */
int32_t choose_stride(Trial *trial, const char *name, int32_t length);
tine_rows choose_rows(Trial *trial, int32_t count);
tine_window choose_window(Trial *trial, int32_t in_channels, int32_t out_channels);

/* Rows that a kernel maps one by one. */
typedef struct {
    int32_t rows, columns, in_stride, out_stride;
} Matrix;

Matrix choose_matrix(Trial *trial, int32_t longest);

/* The elements from the first of `rows` rows to the last. */
int32_t extent(int32_t rows, int32_t stride, int32_t length);
int32_t in_count(Matrix matrix);
int32_t out_count(Matrix matrix);
int32_t input_extent(const tine_window *window, int32_t channels);
int32_t output_extent(const tine_window *window, int32_t channels);

/* An operand of exactly this size between guard bytes. The whole output is compared, gaps included. */
void *new_operand(Trial *trial, int32_t count, size_t element_size, Placement placement);
void *new_output(Trial *trial, int32_t count, size_t element_size);
/* For a kernel that works in place. */
void *reuse_as_output(Trial *trial, void *operand);

#endif
