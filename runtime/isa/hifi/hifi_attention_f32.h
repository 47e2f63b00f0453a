/* Attention in float32, a block of queries at a time, with both of its products in the library. */
#ifndef TINE_HIFI_ATTENTION_F32_H
#define TINE_HIFI_ATTENTION_F32_H

#include "attention_float.h"
#include "hifi_library.h"

/* NOLINTBEGIN(readability-non-const-parameter): they are written through a struct */

/* The rows of the query and the key are dense, and do not overlap. */
typedef tine_attention_f32_layer tine_hifi_attention_f32_layer;

/* One head's operands. Its values are transposed, and the mask may be NULL. */
typedef struct {
    const float *query, *key, *values, *mask, *zeros;
    float *output, *scores;
} tine_hifi_head;

TINE_INLINE int32_t tine_hifi_attend_f32(const tine_attention_f32_layer *layer, const tine_hifi_head *head,
                                         int32_t row, int32_t count) {
    const tine_attention_sizes n = layer->sizes;
    const int32_t reach = layer->is_causal ? tine_min(row + count, n.keys) : n.keys;
    const int32_t status = xa_nn_matmul_f32xf32_f32(
        head->scores, head->key, head->query + row * layer->query.row, head->zeros, reach, n.depth,
        tine_max(layer->key.row, n.depth), count, tine_max(layer->query.row, 1), n.keys, 1);
    for (int32_t i = 0; i < count; i++) {
        const int32_t seen = layer->is_causal ? tine_min(row + i + 1, n.keys) : n.keys;
        float *scores = head->scores + i * n.keys;
        tine_scale_row(scores, seen, layer->scale, 0);
        if (head->mask)
            tine_mask_scores(scores, seen, head->mask, (row + i) * layer->mask.row, layer->mask.column, 0);
        tine_weigh_scores(scores, seen, reach);
    }
    return status | xa_nn_matmul_f32xf32_f32(head->output + row * layer->output.row, head->values,
                                             head->scores, head->zeros, n.value_depth, reach, n.keys, count,
                                             n.keys, tine_max(layer->output.row, 1), 1);
}

/* The scratch holds (value_depth + block) * keys. */
TINE_KERNEL int32_t tine_hifi_attention_f32(const tine_hifi_attention_f32_layer *layer, tine_rows rows,
                                            const float *query, const float *key, const float *value,
                                            const float *mask, float *output, const float *zeros,
                                            float *scratch) {
    const tine_attention_sizes n = layer->sizes;
    int32_t status = 0;
    for (int32_t batch = 0; batch < n.batch; batch++) {
        for (int32_t index = 0; index < n.key_heads * n.heads_per_key; index++) {
            const int32_t key_head = index / n.heads_per_key;
            const float *values = value + tine_head_offset(layer->value, batch, key_head);
            for (int32_t j = 0; index % n.heads_per_key == 0 && j < n.value_depth; j++)
                for (int32_t k = 0; k < n.keys; k++)
                    scratch[j * n.keys + k] = values[k * layer->value.row + j * layer->value.column];
            const tine_hifi_head head = {query + tine_head_offset(layer->query, batch, index),
                                         key + tine_head_offset(layer->key, batch, key_head),
                                         scratch,
                                         tine_advance(mask, tine_head_offset(layer->mask, batch, index)),
                                         zeros,
                                         output + tine_head_offset(layer->output, batch, index),
                                         scratch + n.value_depth * n.keys};
            for (int32_t row = rows.begin; row < rows.end; row += layer->block)
                status |= tine_hifi_attend_f32(layer, &head, row, tine_min(layer->block, rows.end - row));
        }
    }
    return status;
}

/* NOLINTEND(readability-non-const-parameter) */

#endif
