/* Weights [bands, bins] that are mostly zero, and are stored without the zeros at each band's ends. */
#ifndef TINE_OPS_FILTER_BANK_H
#define TINE_OPS_FILTER_BANK_H

#include "lower/lowering.h"

/* Without filters, `weights` is NULL and each bin weighs 1 in its own band. */
typedef struct {
    const float *weights;
    int64_t bands, bins;
} Bank;

/* The bins of a band from its first weight that is not zero to its last. */
typedef struct {
    int64_t first, end;
} Span;

/* The filters may be NULL. */
Bank bank_of(Context *cx, Value *filters, int64_t bins);

double weight_of_bin(Bank bank, int64_t band, int64_t bin);
Span span_of(Bank bank, int64_t band);
/* Of all spans together. */
int64_t stored_weight_count(Bank bank);
/* The greatest total of a band's weights; 1 if all are zero. */
double heaviest_band(Bank bank);

/* As runtime/kernels/filter_bank.h has it. */
typedef struct {
    View spans, weights;
    int64_t weight_count;
} StoredBank;

/* The weights count in `unit`s. Without filters, the views have no buffer. */
StoredBank store_bank(Lowering *lowering, Bank bank, DType dtype, double unit);

#endif
