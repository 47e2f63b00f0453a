/* Checks of the integer matmul and attention. */
#include "attention_int.h"
#include "checks.h"
#include "matmul_int.h"
#include "values_int.h"

/* More than two of the widest vectors. Scratch is as large on both sides, so that both draw the same. */
enum { LONGEST = 70, WIDEST = 32 };

static int32_t *new_words(Trial *trial, int32_t count) {
    return new_operand(trial, count, sizeof(int32_t), ALIGNED);
}

static TINE_ISA_ATTRIBUTES int32_t *new_strips(Trial *trial, int32_t depth, int32_t columns) {
    return new_words(trial, (depth + 1) / 2 * tine_round_up(columns, WIDEST));
}

static int32_t choose_shift(Trial *trial, const char *name, tine_format a, tine_format b) {
    return a.bytes + b.bytes == 4 ? 7 : choose(trial, name, 0, 1);
}

static tine_matrix choose_layout(Trial *trial, const char *name, int32_t rows, int32_t columns) {
    const tine_format format = choose_format(trial, name);
    return choose(trial, "transposed", 0, 1) ? (tine_matrix){format, 1, rows}
                                             : (tine_matrix){format, columns, 1};
}

static TINE_ISA_ATTRIBUTES void check_matmul(Trial *trial) {
    const int32_t columns = choose_length(trial, "columns", LONGEST), rows = choose(trial, "rows", 1, 9);
    const int32_t depth = choose(trial, "depth", 1, LONGEST);
    tine_matmul_int_layer layer = {.sizes = {1, depth, columns}};
    layer.a = choose_layout(trial, "left bytes", rows, depth);
    layer.b = choose_layout(trial, "right bytes", depth, columns);
    layer.c.format = choose_format(trial, "output bytes");
    layer.c.row_stride = choose_stride(trial, "output stride", columns);
    layer.block = WIDEST * choose(trial, "block", 1, 3);
    layer.shift = choose_shift(trial, "shift", layer.a.format, layer.b.format);
    layer.scale = any_scale(trial, -18, -4);
    const void *a = new_steps(trial, layer.a.format, rows * depth);
    const void *b = new_steps(trial, layer.b.format, depth * columns);
    void *c = new_output(trial, extent(rows, layer.c.row_stride, columns), (size_t)layer.c.format.bytes);
    int16_t *left = new_operand(trial, TINE_PRODUCT_ROWS * tine_round_up(depth, 2), sizeof *left, ALIGNED);
    int32_t *strips = new_strips(trial, depth, layer.block),
            *sums = new_words(trial, TINE_PRODUCT_ROWS * layer.block);
    tine_matmul_int(&layer, choose_rows(trial, rows), a, b, c, left, strips, sums);
}

static TINE_ISA_ATTRIBUTES tine_attention_int_layer choose_attention(Trial *trial) {
    const int32_t keys = choose_length(trial, "keys", LONGEST), depth = choose(trial, "depth", 1, LONGEST);
    const int32_t value_depth = choose(trial, "value depth", 1, LONGEST);
    tine_attention_int_layer layer = {.sizes = {1, 1, 1, keys, depth, value_depth}, .logit_bits = 16};
    layer.query = layer.key = (tine_head_strides){0, 0, depth, 1};
    layer.value = layer.output = (tine_head_strides){0, 0, value_depth, 1};
    layer.mask = (tine_head_strides){0, 0, keys, 1};
    layer.formats.query = choose_format(trial, "query bytes");
    layer.formats.key = choose_format(trial, "key bytes");
    layer.formats.value = choose_format(trial, "value bytes");
    layer.formats.mask = choose_format(trial, "mask bytes");
    layer.formats.output = choose_format(trial, "output bytes");
    layer.scales.score = any_scale(trial, -10, -2);
    layer.scales.mask = any_scale(trial, 0, 12);
    layer.scales.output = any_scale(trial, -6, 6);
    layer.score_shift = choose_shift(trial, "score shift", layer.formats.query, layer.formats.key);
    layer.mix_shift = choose_shift(trial, "mix shift", layer.formats.value, (tine_format){.bytes = 2});
    layer.is_causal = choose(trial, "causal", 0, 1);
    layer.width = tine_round_up(tine_max(keys, tine_max(depth, value_depth)), WIDEST);
    return layer;
}

static TINE_ISA_ATTRIBUTES void check_attention(Trial *trial) {
    const tine_attention_int_layer layer = choose_attention(trial);
    const tine_attention_sizes n = layer.sizes;
    const int32_t queries = choose(trial, "queries", 1, 9);
    const void *query = new_steps(trial, layer.formats.query, queries * n.depth);
    const void *key = new_steps(trial, layer.formats.key, n.keys * n.depth);
    const void *value = new_steps(trial, layer.formats.value, n.keys * n.value_depth);
    const void *mask =
        choose(trial, "mask", 0, 1) ? new_steps(trial, layer.formats.mask, queries * n.keys) : NULL;
    void *output = new_output(trial, queries * n.value_depth, (size_t)layer.formats.output.bytes);
    int32_t *keys = new_strips(trial, n.depth, n.keys), *values = new_strips(trial, n.keys, n.value_depth);
    int16_t *left = new_operand(trial, TINE_PRODUCT_ROWS * layer.width, sizeof *left, ALIGNED);
    int32_t *sums = new_words(trial, TINE_PRODUCT_ROWS * layer.width);
    tine_attention_int(&layer, choose_rows(trial, queries), query, key, value, mask, output, keys, values,
                       left, sums);
}

const Check ON_THIS_SIDE(products_int)[] = {
    {"matmul_int", check_matmul, 4 * LONGEST, SAME_BYTES},
    {"attention_int", check_attention, 4 * LONGEST, SAME_BYTES},
    {0},
};
