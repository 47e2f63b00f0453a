/* Attention in float32, a block of queries at a time, so that the whole score matrix never exists. The FP16
 * form widens one head's keys and values, and a block's queries, first: scores in FP16 would be too coarse.
 */
#ifndef TINE_ATTENTION_FLOAT_H
#define TINE_ATTENTION_FLOAT_H

#include "gemm_f32.h"
#include "heads.h"
#include "softmax_float.h"

/* Only the key and the mask may have a column stride other than 1. */
typedef struct {
    tine_attention_sizes sizes;
    tine_head_strides query, key, value, mask, output;
    int32_t block, is_causal;
    float scale;
} tine_attention_f32_layer, tine_attention_f16_layer;

/* One head's keys as the columns of a matrix, with the scale in them. */
TINE_INLINE void tine_transpose_keys(const tine_attention_f32_layer *layer, const void *key, float *columns,
                                     const int half) {
    const int32_t keys = layer->sizes.keys;
    for (int32_t k = 0; k < keys; k++)
        for (int32_t i = 0; i < layer->sizes.depth; i++)
            columns[i * keys + k] =
                layer->scale * tine_read_float(key, k * layer->key.row + i * layer->key.column, half);
}

TINE_INLINE void tine_mask_scores(float *scores, int32_t count, const void *mask, int32_t at, int32_t stride,
                                  const int half) {
    for (int32_t k = 0; k < count; k += TINE_LANES, at += TINE_LANES * stride) {
        const int32_t lanes = tine_min(TINE_LANES, count - k);
        const tine_vf offset = half ? tine_read_f16((const tine_f16 *)mask + at, stride, lanes)
                                    : tine_read_f32((const float *)mask + at, stride, lanes);
        tine_write(scores + k, tine_vf_add(tine_read(scores + k, lanes), offset), lanes);
    }
}

/* Turns the first `seen` of `count` scores into weights, and the rest into zeros. */
TINE_INLINE void tine_weigh_scores(float *scores, int32_t seen, int32_t count) {
    const float peak = tine_row_peak(scores, seen);
    if (peak == -TINE_INFINITY)
        seen = 0;
    else
        tine_scale_row(scores, seen, 1.0F / tine_sum_exponentials(scores, seen, peak, scores), 0);
    for (int32_t k = seen; k < count; k++) scores[k] = 0;
}

/* One head's operands for a block of queries. The mask is the whole head's, and may be NULL. */
typedef struct {
    const float *query, *key_columns, *value;
    const void *mask;
    float *output, *scores;
    int32_t query_stride, value_stride, output_stride;
} tine_query_block;

TINE_INLINE void tine_attend(const tine_attention_f32_layer *layer, int32_t row, int32_t count,
                             tine_query_block block, const int half) {
    const int32_t keys = layer->sizes.keys, reach = layer->is_causal ? tine_min(row + count, keys) : keys;
    const tine_gemm_f32 compare = {
        layer->sizes.depth, reach, {block.query_stride, keys, keys, 0}, -TINE_INFINITY, TINE_INFINITY};
    const tine_gemm_f32 mix = {reach,
                               layer->sizes.value_depth,
                               {keys, tine_max(block.value_stride, 1), block.output_stride, 0},
                               -TINE_INFINITY,
                               TINE_INFINITY};
    tine_multiply_f32(&compare, count, block.query, block.key_columns, NULL, NULL, block.scores);
    for (int32_t i = 0; i < count; i++) {
        const int32_t seen = layer->is_causal ? tine_min(row + i + 1, keys) : keys;
        if (block.mask)
            tine_mask_scores(block.scores + i * keys, seen, block.mask, (row + i) * layer->mask.row,
                             layer->mask.column, half);
        tine_weigh_scores(block.scores + i * keys, seen, reach);
    }
    tine_multiply_f32(&mix, count, block.scores, block.value, NULL, NULL, block.output);
}

/* The rows are queries. The mask may be NULL. The scratch holds (depth + block) * keys. */
TINE_KERNEL void tine_attention_f32(const tine_attention_f32_layer *layer, tine_rows rows, const float *query,
                                    const float *key, const float *value, const float *mask, float *output,
                                    float *scratch) {
    tine_query_block block = {.key_columns = scratch,
                              .scores = scratch + layer->sizes.depth * layer->sizes.keys,
                              .query_stride = layer->query.row,
                              .value_stride = layer->value.row,
                              .output_stride = layer->output.row};
    for (int32_t batch = 0; batch < layer->sizes.batch; batch++) {
        for (int32_t key_head = 0, head = 0; key_head < layer->sizes.key_heads; key_head++) {
            tine_transpose_keys(layer, key + tine_head_offset(layer->key, batch, key_head), scratch, 0);
            block.value = value + tine_head_offset(layer->value, batch, key_head);
            for (int32_t i = 0; i < layer->sizes.heads_per_key; i++, head++) {
                block.mask = tine_advance(mask, tine_head_offset(layer->mask, batch, head));
                for (int32_t row = rows.begin; row < rows.end; row += layer->block) {
                    block.query =
                        query + tine_head_offset(layer->query, batch, head) + row * layer->query.row;
                    block.output =
                        output + tine_head_offset(layer->output, batch, head) + row * layer->output.row;
                    tine_attend(layer, row, tine_min(layer->block, rows.end - row), block, 0);
                }
            }
        }
    }
}

/* The scratch holds (depth + value_depth) * (keys + block) + block * keys. */
TINE_KERNEL void tine_attention_f16(const tine_attention_f16_layer *layer, tine_rows rows,
                                    const tine_f16 *query, const tine_f16 *key, const tine_f16 *value,
                                    const tine_f16 *mask, tine_f16 *output, float *scratch) {
    const tine_attention_sizes n = layer->sizes;
    float *const values = scratch + n.depth * n.keys, *const queries = values + n.keys * n.value_depth;
    float *const results = queries + layer->block * n.depth, *const scores =
                                                                 results + layer->block * n.value_depth;
    tine_query_block block = {queries, scratch, values,        NULL,         results,
                              scores,  n.depth, n.value_depth, n.value_depth};
    for (int32_t batch = 0; batch < n.batch; batch++) {
        for (int32_t key_head = 0, head = 0; key_head < n.key_heads; key_head++) {
            tine_transpose_keys(layer, key + tine_head_offset(layer->key, batch, key_head), scratch, 1);
            tine_widen_rows(values, value + tine_head_offset(layer->value, batch, key_head), layer->value.row,
                            n.keys, n.value_depth);
            for (int32_t i = 0; i < n.heads_per_key; i++, head++) {
                if (mask) block.mask = mask + tine_head_offset(layer->mask, batch, head);
                for (int32_t row = rows.begin; row < rows.end; row += layer->block) {
                    const int32_t count = tine_min(layer->block, rows.end - row);
                    tine_widen_rows(
                        queries, query + tine_head_offset(layer->query, batch, head) + row * layer->query.row,
                        layer->query.row, count, n.depth);
                    tine_attend(layer, row, count, block, 1);
                    tine_narrow_rows(output + tine_head_offset(layer->output, batch, head) +
                                         row * layer->output.row,
                                     results, layer->output.row, count, n.value_depth);
                }
            }
        }
    }
}

#endif
