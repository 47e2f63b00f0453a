/* The matrix product of any wide layer, which adds up chunks of 32-bit products in memory. */
#ifndef TINE_WIDE_CHUNKS_H
#define TINE_WIDE_CHUNKS_H

#include "gemm_s16.h"
#include "wide_sums.h"

enum { TINE_WIDE_ROWS = 4 };

typedef struct {
    tine_patches patches;
    int32_t depth, columns; /* of one group; the depth is a multiple of TINE_S8_DEPTH_GROUP */
    int32_t chunk;          /* so is this much of it, whose products fit in 32 bits */
    int32_t has_long_sums;  /* for which tine_rescale_short will not do */
    int32_t has_word_sums;  /* which fit 32 bits, with the bias */
    tine_format input, output;
} tine_conv_wide_layer;

/* Up to TINE_WIDE_ROWS rows of one panel. Their sums are the latest products plus what came before. */
typedef struct {
    int32_t rows, columns, width;
    int32_t *products;      /* [rows][width] */
    const int32_t *earlier; /* the high parts */
    int32_t row_step, to_low;
    const int32_t *parameters;
    int32_t at; /* in the output */
} tine_wide_tile;

TINE_INLINE tine_wide_sum tine_tile_sum(const tine_wide_tile *tile, int32_t row, int32_t column,
                                        int32_t lanes) {
    return tine_add_chunk(tine_load_wide(tile->earlier + row * tile->row_step + column, tile->to_low, lanes),
                          tine_vi_load_s32(tile->products + row * tile->width + column, TINE_WORDS));
}

/* Moves the products into the sums that follow them in the scratch. */
TINE_KERNEL void tine_carry_tile(tine_wide_tile *target) {
    const tine_wide_tile tile = *target;
    const int32_t size = tile.rows * tile.width;
    int32_t *high = tile.products + size;
    for (int32_t row = 0; row < tile.rows; row++) {
        for (int32_t column = 0; column < tile.columns; column += TINE_WORDS) {
            const tine_wide_sum sum =
                tine_tile_sum(&tile, row, column, tine_min(TINE_WORDS, tile.columns - column));
            tine_vi_store_s32(high + row * tile.width + column, sum.high, TINE_WORDS);
            tine_vi_store_s32(high + size + row * tile.width + column, sum.low, TINE_WORDS);
        }
    }
    target->earlier = high;
    target->row_step = tile.width;
    target->to_low = size;
}

TINE_KERNEL void tine_finish_long_sums(const tine_conv_wide_layer *layer, const tine_wide_tile *tile,
                                       void *output) {
    const int32_t channels = layer->patches.groups * layer->columns;
    for (int32_t row = 0; row < tile->rows; row++) {
        for (int32_t column = 0; column < tile->columns; column++) {
            const int32_t *high = tile->earlier + row * tile->row_step + column,
                          *own = tile->parameters + column;
            const int64_t sum =
                (int64_t)*high * 0x10000 + high[tile->to_low] + tile->products[row * tile->width + column];
            tine_write_step(
                layer->output, output, tile->at + row * layer->patches.window.out_stride + column,
                tine_rescale_wide(sum, own[TINE_MULTIPLIER * channels], own[TINE_SHIFT * channels]));
        }
    }
}

/* Some columns of `rows` rows: TINE_HALVES of them, or those of one part. */
TINE_INLINE void tine_finish_columns(const tine_conv_wide_layer *layer, const tine_wide_tile *tile,
                                     int32_t first, const int rows, int32_t column, int32_t lanes,
                                     const int parts, void *output) {
    const int32_t channels = layer->patches.groups * layer->columns,
                  stride = layer->patches.window.out_stride;
    const int32_t part_lanes = parts > 1 ? TINE_WORDS : lanes, at = tile->at + first * stride + column;
    const tine_format format = layer->output;
    tine_vi steps[TINE_WIDE_ROWS][TINE_HALF_PARTS]; /* all before any store, so that their work overlaps */
    TINE_UNROLL
    for (int part = 0; part < parts; part++, column += TINE_WORDS) {
        const tine_wide_scale scale = tine_load_wide_scale(tile->parameters + column, channels, part_lanes);
        TINE_UNROLL
        for (int i = 0; i < rows; i++)
            steps[i][part] = tine_rescale_short(tine_tile_sum(tile, first + i, column, part_lanes), &scale);
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        if (parts > 1)
            tine_write_parts(format, output, at + i * stride, steps[i], lanes);
        else
            tine_write_steps(format, output, at + i * stride, steps[i][0], lanes);
    }
}

TINE_INLINE void tine_finish_rows(const tine_conv_wide_layer *layer, const tine_wide_tile *tile,
                                  int32_t first, const int rows, void *output) {
    int32_t column = 0;
    TINE_NO_UNROLL
    for (; tile->columns - column >= TINE_HALVES; column += TINE_HALVES)
        tine_finish_columns(layer, tile, first, rows, column, TINE_HALVES, TINE_HALF_PARTS, output);
    TINE_NO_UNROLL
    for (; column < tile->columns; column += TINE_WORDS)
        tine_finish_columns(layer, tile, first, rows, column, tine_min(TINE_WORDS, tile->columns - column), 1,
                            output);
}

TINE_KERNEL void tine_finish_short_sums(const tine_conv_wide_layer *layer, const tine_wide_tile *source,
                                        void *output) {
    const tine_wide_tile tile = *source; /* a copy, which the stores cannot alias */
    /* The rows of a whole tile can share their loads of the bias. */
    if (tile.rows == TINE_WIDE_ROWS && tile.row_step == 0)
        tine_finish_rows(layer, &tile, 0, TINE_WIDE_ROWS, output);
    else
        for (int32_t row = 0; row < tile.rows; row++) tine_finish_rows(layer, &tile, row, 1, output);
}

TINE_INLINE void tine_multiply_wide_tile(const tine_conv_wide_layer *layer, tine_wide_tile tile,
                                         const int16_t *a, const int8_t *weights, void *output) {
    for (int32_t k = 0; k < layer->depth; k += layer->chunk) {
        if (k > 0) tine_carry_tile(&tile);
        tine_products_s16(tile.rows, tile.width, tine_min(layer->chunk, layer->depth - k), a + k,
                          layer->depth, weights + k * tile.width, tile.products);
    }
    if (TINE_WORDS == 1 || layer->has_long_sums)
        tine_finish_long_sums(layer, &tile, output);
    else
        tine_finish_short_sums(layer, &tile, output);
}

/* One group's `rows` prepared patches, to the output from `at` on. */
TINE_INLINE void tine_multiply_in_chunks(const tine_conv_wide_layer *layer, int32_t rows,
                                         const int16_t *patches, const int8_t *weights,
                                         const int32_t *parameters, void *output, int32_t at, int32_t *sums) {
    tine_wide_tile tile = {.to_low = layer->patches.groups * layer->columns};
    tile.products = sums;
    for (int32_t column = 0; column < layer->columns; column += TINE_S8_PANEL) {
        tile.columns = tine_min(TINE_S8_PANEL, layer->columns - column);
        tile.width = tine_round_up(tile.columns, TINE_S8_GRANULE);
        tile.earlier = tile.parameters = parameters + column;
        for (int32_t row = 0; row < rows; row += TINE_WIDE_ROWS) {
            tile.rows = tine_min(TINE_WIDE_ROWS, rows - row);
            tile.at = at + row * layer->patches.window.out_stride + column;
            tine_multiply_wide_tile(layer, tile, patches + row * layer->depth,
                                    weights + column * layer->depth, output);
        }
    }
}

#endif
