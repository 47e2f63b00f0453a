#include "ops/filter_bank.h"

#include "base/arithmetic.h"
#include "ir/evaluate.h"

#include <math.h>

Bank bank_of(Context *cx, Value *filters, int64_t bins) {
    return filters ? (Bank){constant_tensor(cx, filters).data, size_of(filters, 0), bins}
                   : (Bank){NULL, bins, bins};
}

double weight_of_bin(Bank bank, int64_t band, int64_t bin) {
    return bank.weights ? bank.weights[band * bank.bins + bin] : 1;
}

Span span_of(Bank bank, int64_t band) {
    if (!bank.weights) return (Span){band, band + 1};
    Span span = {0, bank.bins};
    while (span.end > 0 && weight_of_bin(bank, band, span.end - 1) == 0) span.end--;
    while (span.first < span.end && weight_of_bin(bank, band, span.first) == 0) span.first++;
    return span;
}

int64_t stored_weight_count(Bank bank) {
    int64_t count = 0;
    for (int64_t band = 0; band < bank.bands; band++) {
        Span span = span_of(bank, band);
        count += span.end - span.first;
    }
    return count;
}

double heaviest_band(Bank bank) {
    double heaviest = 0;
    for (int64_t band = 0; band < bank.bands; band++) {
        Span span = span_of(bank, band);
        double total = 0;
        for (int64_t bin = span.first; bin < span.end; bin++) total += weight_of_bin(bank, band, bin);
        heaviest = fmax(heaviest, total);
    }
    return heaviest > 0 ? heaviest : 1;
}

StoredBank store_bank(Lowering *lowering, Bank bank, DType dtype, double unit) {
    if (!bank.weights) return (StoredBank){0};
    Tensor spans = new_tensor(lowering->cx, plain_type(I32, SHAPE(bank.bands, 2)));
    int64_t count = stored_weight_count(bank);
    for (int64_t band = 0; band < bank.bands; band++) {
        Span span = span_of(bank, band);
        set_integer(&spans, 2 * band, span.first);
        set_integer(&spans, 2 * band + 1, span.end - span.first);
    }
    Tensor weights = new_tensor(lowering->cx, plain_type(dtype, SHAPE(max_of(count, 1))));
    for (int64_t band = 0, at = 0; band < bank.bands; band++) {
        Span span = span_of(bank, band);
        for (int64_t bin = span.first; bin < span.end; bin++) {
            double weight = weight_of_bin(bank, band, bin) / unit;
            set_real(&weights, at++, dtype == F32 ? weight : round(weight));
        }
    }
    View first = stored(lowering, spans);
    return (StoredBank){first, stored(lowering, weights), count};
}
