/* Quantized attention, a query at a time, with both of its products in the library. */
#ifndef TINE_HIFI_ATTENTION_INT_H
#define TINE_HIFI_ATTENTION_INT_H

#include "attention_int.h"
#include "hifi_sums.h"

/* NOLINTBEGIN(readability-non-const-parameter): they are written through a struct */

typedef tine_attention_int_layer tine_hifi_attention_int_layer;

typedef struct {
    const int16_t *zeros;
    int16_t *keys, *values, *left;
    void *sums;
} tine_hifi_attention_scratch;

TINE_INLINE int32_t tine_hifi_attend_int(const tine_attention_int_layer *layer, const tine_head *head,
                                         int32_t row, const tine_hifi_attention_scratch *work) {
    const tine_attention_sizes n = layer->sizes;
    const int32_t seen = layer->is_causal ? tine_min(row + 1, n.keys) : n.keys;
    const tine_matrix queries = {layer->formats.query, layer->query.row, layer->query.column};
    tine_queries query = {
        .seen = {seen}, .mask_at = {head->mask_at + row * layer->mask.row}, .most_seen = seen};
    int32_t *const sums = (int32_t *)work->sums, total;

    tine_stage_row(queries, head->query, head->query_at + row * layer->query.row, n.depth, work->left);
    int32_t status = tine_hifi_sum_products(work->left, work->keys, tine_hifi_pitch(n.depth), n.depth, seen,
                                            layer->score_shift, work->zeros, sums);
    tine_make_logits(layer, &query, sums, head->mask);
    tine_weigh_logits(layer, &query, sums, tine_hifi_pitch(seen), work->left, &total);
    status |= tine_hifi_sum_products(work->left, work->values, tine_hifi_pitch(n.keys), seen, n.value_depth,
                                     layer->mix_shift, work->zeros, sums);
    tine_write_sums(sums, n.value_depth, tine_mean_scale(layer, total), layer->formats.output, head->output,
                    head->output_at + row * layer->output.row);
    return status;
}

/* The mask may be NULL. `keys` and `values` hold one head's, and the rest the layer's width. */
TINE_KERNEL int32_t tine_hifi_attention_int(const tine_hifi_attention_int_layer *layer, tine_rows rows,
                                            const void *query, const void *key, const void *value,
                                            const void *mask, void *output, const int16_t *zeros,
                                            int16_t *keys, int16_t *values, int16_t *left, void *sums) {
    const tine_attention_sizes n = layer->sizes;
    const tine_matrix key_columns = {layer->formats.key, layer->key.column, layer->key.row};
    const tine_matrix value_rows = {layer->formats.value, layer->value.row, layer->value.column};
    const tine_hifi_attention_scratch work = {zeros, keys, values, left, sums};
    int32_t status = 0;
    for (int32_t batch = 0; batch < n.batch; batch++) {
        for (int32_t index = 0; index < n.key_heads * n.heads_per_key; index++) {
            const tine_head head = {.query = query,
                                    .mask = mask,
                                    .output = output,
                                    .query_at = tine_head_offset(layer->query, batch, index),
                                    .mask_at = tine_head_offset(layer->mask, batch, index),
                                    .output_at = tine_head_offset(layer->output, batch, index)};
            if (index % n.heads_per_key == 0) {
                const int32_t key_head = index / n.heads_per_key;
                tine_hifi_stage_columns(key_columns, key, tine_head_offset(layer->key, batch, key_head),
                                        n.depth, n.keys, keys);
                tine_hifi_stage_columns(value_rows, value, tine_head_offset(layer->value, batch, key_head),
                                        n.keys, n.value_depth, values);
            }
            for (int32_t row = rows.begin; row < rows.end; row++)
                status |= tine_hifi_attend_int(layer, &head, row, &work);
        }
    }
    return status;
}

/* NOLINTEND(readability-non-const-parameter) */

#endif
