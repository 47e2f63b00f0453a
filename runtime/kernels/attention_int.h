/* Quantized attention, a few queries at a time. Scores are 32-bit logits to base 2, and the weights that they
 * give are divided by their total only after they have mixed the values. */
#ifndef TINE_ATTENTION_INT_H
#define TINE_ATTENTION_INT_H

#include "batches.h"
#include "heads.h"
#include "product_int.h"
#include "vector_fixed_math.h"

/* The greatest weight is 2^TINE_WEIGHT_BITS. A logit TINE_LOGIT_REACH below the peak weighs nothing. */
enum { TINE_WEIGHT_BITS = 14, TINE_LOGIT_REACH = 16, TINE_MASKED_LOGIT = -(1 << 30) };

/* The output's rows are dense. */
typedef struct {
    tine_attention_sizes sizes;
    tine_head_strides query, key, value, mask, output;
    struct {
        tine_format query, key, value, mask, output;
    } formats;
    struct {
        tine_scale score, mask; /* to logits, within 2^28 each */
        tine_scale output;      /* from value steps */
    } scales;
    int32_t score_shift, mix_shift, logit_bits;
    int32_t is_causal;
    int32_t width; /* of the rows of scratch: whole vectors and pairs, and enough for keys and either depth */
} tine_attention_int_layer;

/* One head's tensors and where it starts in them, and its staged keys and values. */
typedef struct {
    const void *query, *mask;
    void *output;
    int32_t query_at, mask_at, output_at;
    const int32_t *keys, *values;
} tine_head;

TINE_INLINE tine_vi tine_add_mask(const tine_attention_int_layer *layer, tine_vi logits, const void *mask,
                                  int32_t at, int32_t lanes) {
    const tine_format format = layer->formats.mask;
    const tine_vi steps = tine_read_strided(format, mask, at, layer->mask.column, lanes);
    return tine_vi_select(tine_vi_is_less(tine_vi_splat(format.min - format.zero_point), steps),
                          tine_vi_add(logits, tine_vi_rescale(steps, layer->scales.mask)),
                          tine_vi_splat(TINE_MASKED_LOGIT));
}

/* Queries whose softmax goes as one batch, with a vector of keys from each. */
typedef struct {
    int32_t seen[TINE_BATCH_PARTS], mask_at[TINE_BATCH_PARTS], peaks[TINE_BATCH_PARTS];
    int32_t most_seen;
} tine_queries;

TINE_INLINE tine_vi tine_hide_unseen(tine_vi logits, int32_t seen) {
    if (TINE_BATCH_PARTS > 1) /* others of the batch may see further */
        logits = tine_vi_min(logits, tine_vi_splat(seen > 0 ? INT32_MAX : TINE_MASKED_LOGIT));
    return tine_vi_fill_rest(logits, tine_max(tine_min(TINE_WORDS, seen), 1), TINE_MASKED_LOGIT);
}

/* Turns scores into logits, up to a whole vector, and finds the greatest. Where all are hidden, it is 0. */
TINE_INLINE void tine_make_logits(const tine_attention_int_layer *layer, tine_queries *queries,
                                  int32_t *scores, const void *mask) {
    const int32_t width = layer->width;
    const tine_scale scale = layer->scales.score;
    tine_vi peaks[TINE_BATCH_PARTS], logits[TINE_BATCH_PARTS];
    TINE_UNROLL
    for (int i = 0; i < TINE_BATCH_PARTS; i++) peaks[i] = tine_vi_splat(TINE_MASKED_LOGIT);
    for (int32_t k = 0; k < queries->most_seen; k += TINE_WORDS) {
        TINE_UNROLL
        for (int i = 0; i < TINE_BATCH_PARTS; i++)
            logits[i] = tine_vi_load_s32(scores + i * width + k, TINE_WORDS);
        tine_rescale_batch(logits, TINE_BATCH_PARTS, scale);
        if (mask) {
            TINE_UNROLL
            for (int i = 0; i < TINE_BATCH_PARTS; i++)
                logits[i] =
                    tine_add_mask(layer, logits[i], mask, queries->mask_at[i] + k * layer->mask.column,
                                  tine_min(TINE_WORDS, queries->most_seen - k));
        }
        if (TINE_BATCH > 1 && queries->seen[0] - k < TINE_WORDS) {
            TINE_UNROLL
            for (int i = 0; i < TINE_BATCH_PARTS; i++)
                logits[i] = tine_hide_unseen(logits[i], queries->seen[i] - k);
        }
        TINE_UNROLL
        for (int i = 0; i < TINE_BATCH_PARTS; i++) {
            peaks[i] = tine_vi_max(peaks[i], logits[i]);
            tine_vi_store_s32(scores + i * width + k, logits[i], TINE_WORDS);
        }
    }
    TINE_UNROLL
    for (int i = 0; i < TINE_BATCH_PARTS; i++) {
        const int32_t peak = tine_vi_max_lanes(peaks[i]);
        queries->peaks[i] = peak == TINE_MASKED_LOGIT ? 0 : peak;
    }
}

TINE_INLINE tine_vi tine_weight_of(tine_vi logits, int32_t peak, int32_t bits) {
    const tine_vi drop =
        tine_vi_min(tine_vi_sub(tine_vi_splat(peak), logits), tine_vi_splat(TINE_LOGIT_REACH << bits));
    const tine_vi power = tine_vi_exp2_negative(tine_vi_shift_left(drop, tine_vi_splat(24 - bits)));
    return tine_vi_shift_right(tine_vi_add(power, tine_vi_splat(1 << (29 - TINE_WEIGHT_BITS))),
                               tine_vi_splat(30 - TINE_WEIGHT_BITS));
}

/* Writes `count` weights for each query, which are zero for the keys that it does not see, and their totals.
 */
TINE_INLINE void tine_weigh_logits(const tine_attention_int_layer *layer, const tine_queries *queries,
                                   const int32_t *logits, int32_t count, int16_t *weights, int32_t *totals) {
    const int32_t width = layer->width, bits = layer->logit_bits;
    tine_vi sums[TINE_BATCH_PARTS], parts[TINE_BATCH_PARTS];
    TINE_UNROLL
    for (int i = 0; i < TINE_BATCH_PARTS; i++) sums[i] = tine_vi_splat(0);
    int32_t k = 0;
    for (; k < queries->most_seen; k += TINE_WORDS) {
        TINE_UNROLL
        for (int i = 0; i < TINE_BATCH_PARTS; i++) {
            parts[i] =
                tine_weight_of(tine_vi_load_s32(logits + i * width + k, TINE_WORDS), queries->peaks[i], bits);
            sums[i] = tine_vi_add(sums[i], parts[i]);
        }
        TINE_UNROLL
        for (int i = 0; i < TINE_BATCH_PARTS; i++)
            tine_vi_store_s16(weights + i * width + k, parts[i], TINE_WORDS);
    }
    for (; k < count; k += TINE_WORDS)
        for (int i = 0; i < TINE_BATCH_PARTS; i++)
            tine_vi_store_s16(weights + i * width + k, tine_vi_splat(0), TINE_WORDS);
    TINE_UNROLL
    for (int i = 0; i < TINE_BATCH_PARTS; i++) totals[i] = (int32_t)tine_vi_sum_lanes(sums[i]);
}

TINE_INLINE tine_scale tine_mean_scale(const tine_attention_int_layer *layer, int32_t total) {
    return tine_scale_product(tine_fixed_reciprocal(tine_max(total, 1), layer->mix_shift),
                              layer->scales.output);
}

/* Up to TINE_PRODUCT_ROWS queries. `left` holds them, and then their weights. */
TINE_INLINE void tine_attend_int(const tine_attention_int_layer *layer, const tine_head *head, int32_t row,
                                 int32_t count, int16_t *left, int32_t *sums) {
    const tine_attention_sizes n = layer->sizes;
    const int32_t width = layer->width, reach = layer->is_causal ? tine_min(row + count, n.keys) : n.keys;
    const tine_product compare = {n.depth, reach, layer->score_shift, width, tine_strip_stride(n.depth),
                                  width};
    const tine_product mix = {reach, n.value_depth, layer->mix_shift, width, tine_strip_stride(n.keys),
                              width};
    const tine_matrix queries = {layer->formats.query, layer->query.row, layer->query.column};
    int32_t totals[TINE_PRODUCT_ROWS];

    for (int32_t i = 0; i < count; i++)
        tine_stage_row(queries, head->query, head->query_at + (row + i) * layer->query.row, n.depth,
                       left + i * width);
    tine_multiply_int(&compare, count, left, head->keys, sums);
    for (int32_t first = 0; first < count; first += TINE_BATCH_PARTS) {
        tine_queries batch;
        TINE_UNROLL
        for (int i = 0; i < TINE_BATCH_PARTS; i++) {
            const int32_t query = row + tine_min(first + i, count - 1); /* the last fills the batch */
            batch.most_seen = batch.seen[i] = layer->is_causal ? tine_min(query + 1, n.keys) : n.keys;
            batch.mask_at[i] = head->mask_at + query * layer->mask.row;
        }
        tine_make_logits(layer, &batch, sums + first * width, head->mask);
        tine_weigh_logits(layer, &batch, sums + first * width, tine_round_up(reach, 2), left + first * width,
                          totals + first);
    }
    tine_multiply_int(&mix, count, left, head->values, sums);
    for (int32_t i = 0; i < count; i++)
        tine_write_sums(sums + i * width, n.value_depth, tine_mean_scale(layer, totals[i]),
                        layer->formats.output, head->output, head->output_at + (row + i) * layer->output.row);
}

/* The rows are queries. The mask may be NULL. `keys` and `values` hold one head's strips, and `left` and
 * `sums` TINE_PRODUCT_ROWS rows. */
TINE_KERNEL void tine_attention_int(const tine_attention_int_layer *layer, tine_rows rows, const void *query,
                                    const void *key, const void *value, const void *mask, void *output,
                                    int32_t *keys, int32_t *values, int16_t *left, int32_t *sums) {
    const tine_attention_sizes n = layer->sizes;
    const tine_matrix key_columns = {layer->formats.key, layer->key.column, layer->key.row};
    const tine_matrix value_rows = {layer->formats.value, layer->value.row, layer->value.column};
    tine_head head = {query, mask, output, 0, 0, 0, keys, values};
    for (int32_t batch = 0; batch < n.batch; batch++) {
        for (int32_t key_head = 0, index = 0; key_head < n.key_heads; key_head++) {
            tine_stage_strips(key_columns, key, tine_head_offset(layer->key, batch, key_head), n.depth,
                              n.keys, keys);
            tine_stage_strips(value_rows, value, tine_head_offset(layer->value, batch, key_head), n.keys,
                              n.value_depth, values);
            for (int32_t i = 0; i < n.heads_per_key; i++, index++) {
                head.query_at = tine_head_offset(layer->query, batch, index);
                head.mask_at = tine_head_offset(layer->mask, batch, index);
                head.output_at = tine_head_offset(layer->output, batch, index);
                for (int32_t row = rows.begin; row < rows.end; row += TINE_PRODUCT_ROWS)
                    tine_attend_int(layer, &head, row, tine_min(TINE_PRODUCT_ROWS, rows.end - row), left,
                                    sums);
            }
        }
    }
}

#endif
