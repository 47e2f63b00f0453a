/* While quantizing: what stands for each value of the float graph in the new one. */
#ifndef TINE_QUANTIZE_FORMS_H
#define TINE_QUANTIZE_FORMS_H

#include "quantize/wishes.h"

/* A value is computed in one form, and the others are made from that on demand. What nothing asks for in the
 * end is swept away. */
typedef struct {
    Value *real;
    Value *integer;      /* if it is computed so */
    Value *converted[2]; /* from the real form: to I8 and to I16 */
    bool is_free;        /* it takes no float arithmetic: an input, or a view of one */

    /* An elementwise function of one integer tensor, however many nodes it takes, becomes one table. Its
     * real form exists too, for users that stay float. */
    Value *source;
    float *table;
} Forms;

typedef struct {
    Graph *graph; /* the new one */
    const Recipe *recipe;
    const Wish *wishes;
    Forms *forms;
} Quantizer;

static inline Forms *forms_of(const Quantizer *quantizer, const Value *value) {
    return &quantizer->forms[value->id];
}
static inline const Wish *wish_of(const Quantizer *quantizer, const Value *value) {
    return &quantizer->wishes[value->id];
}
static inline bool is_activation(const Value *value) {
    return value && dtype_of(value) == F32 && !value->is_constant;
}

/* Of a value that is not float, simply its counterpart. NULL gives NULL. */
Value *real_form(const Quantizer *quantizer, const Value *value);
/* `dtype` counts only if the value is not computed as an integer anyway. */
Value *integer_form(const Quantizer *quantizer, const Value *value, DType dtype);

/* Whether it has an integer form that takes no float arithmetic. */
bool is_at_hand(const Quantizer *quantizer, const Value *value);

/* Gives the node's result a table, if it is a function of one such value. */
bool try_table(const Quantizer *quantizer, const Node *node);

#endif
