/* TFLite's int8 LSTM, with all its roundings. Each feeds the next step, so a more accurate layer would drift
 * away from the results that the model's author tested. */
#ifndef TINE_OPS_LSTM_Q15_H
#define TINE_OPS_LSTM_Q15_H

#include "ops/rounding.h"

/* The gates are input, forget, cell and output. With 3 of them, the first is 1 less the second. */
enum {
    LSTM_Q15_X,              /* I8 [steps, batch, features] */
    LSTM_Q15_HIDDEN,         /* I8 [batch, cells] */
    LSTM_Q15_CELL,           /* I16 [batch, cells], with a scale of 2^-15 to 2^-9 */
    LSTM_Q15_INPUT_WEIGHTS,  /* I8 [gates * cells, features] */
    LSTM_Q15_HIDDEN_WEIGHTS, /* I8 [gates * cells, cells] */
    LSTM_Q15_BIAS,           /* I32 [gates * cells], in the units of the input's sums */
    LSTM_Q15_SCALES,         /* F32 [2, gates]: of the two kinds of weights */
    LSTM_Q15_INPUT_COUNT
};

typedef struct {
    float cell_clip; /* 0 for none */
} LstmQ15;

/* The outputs are those of op_lstm. */
extern const Operator op_lstm_q15;

/* What the operator needs that these inputs lack, or NULL. */
const char *lstm_q15_needs(Context *cx, Value *const *inputs);

enum { LSTM_Q15_MAX_GATES = 4 };

typedef struct {
    int64_t steps, batch, cells, gates;
    int32_t cell_bits, cell_min, cell_max;
    tine_scale from_input[LSTM_Q15_MAX_GATES], from_hidden[LSTM_Q15_MAX_GATES], to_result;
} LstmQ15Layer;

LstmQ15Layer lstm_q15_layer(Context *cx, const Node *node);
/* Sets the MACs, and a field for each of those but `cells`. */
void describe_lstm_q15(Lowering *lowering, Step *step, const Node *node);

#endif
