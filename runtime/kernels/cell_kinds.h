/* The kinds of recurrent layer. */
#ifndef TINE_CELL_KINDS_H
#define TINE_CELL_KINDS_H

enum { TINE_LSTM, TINE_GRU, TINE_RNN_TANH, TINE_RNN_RELU };

#endif
