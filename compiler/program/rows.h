/* Which bytes of its operands a step touches when it computes only a range of its rows. */
#ifndef TINE_PROGRAM_ROWS_H
#define TINE_PROGRAM_ROWS_H

#include "program/program.h"

/* Of the operand's buffer; empty if the two are equal. */
typedef struct {
    int64_t begin, end;
} ByteRange;

static inline bool can_run_in_bands(const Step *step) { return step->row_uses != NULL; }
static inline bool writes_operand(const Step *step, int operand) { return step->row_uses[operand].writes; }

/* For a step whose rows are the first axis of all these operands, of which it writes the last. Any operand of
 * another shape, such as a table, is read whole. */
void use_rows_of_first_axis(Context *cx, Step *step);
/* Starts with every operand read whole. */
void allow_bands(Context *cx, Step *step, int64_t lines);
/* Appends an operand, such as scratch, to a step that already allows bands. */
void add_whole_operand(Context *cx, Step *step, View operand);

ByteRange touched_bytes(const Step *step, int operand, int64_t begin, int64_t end);
/* The first row from which on the step touches nothing of the operand below that byte; perhaps all its rows.
 */
int64_t first_row_beyond(const Step *step, int operand, int64_t byte);

/* The steps of one call in the order in which they finish; those of a chain come once for each band. */
typedef Vector(int) StepNumbers;
StepNumbers finishing_order(const Program *program);

#endif
