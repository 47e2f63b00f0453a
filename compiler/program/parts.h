/* Dividing steps among threads, so that each result is computed exactly as one thread would compute it. */
#ifndef TINE_PROGRAM_PARTS_H
#define TINE_PROGRAM_PARTS_H

#include "program/program.h"

enum { MAX_THREADS = 64 };

/* Part i computes the rows from bounds[i] up to bounds[i + 1], or all rows of some columns. Its operands lie
 * i times their strides further on. */
struct StepParts {
    int count;
    int64_t *bounds;  /* NULL if they go by columns */
    int64_t *strides; /* by operand, in elements */
};

/* Divides the steps that are worth it, and gives each part its own scratch. It comes before the memory plan.
 */
void divide_steps(Program *program, int threads);

#endif
