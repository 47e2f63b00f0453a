/* Functions of one quantized number, by table. */
#ifndef TINE_TABLES_H
#define TINE_TABLES_H

#include "words.h"

/* An int8 input's table has an entry for each stored number, from -128 up. An int16 input's has one for each
 * magnitude below 128, and from there 64 per doubling, so that functions such as the logarithm are followed
 * closely near zero. The entry of 0 is in the middle. */
enum { TINE_TABLE_MIDDLE = 641 };

/* The entries are aligned, and in the output's format, which has its type's whole range. */
typedef struct {
    tine_format input, output;
    int32_t in_stride, out_stride;
    const void *entries;
} tine_table;

TINE_INLINE int32_t tine_interpolate(tine_format format, const void *entries, int32_t x) {
    const int32_t direction = x < 0 ? -1 : 1, magnitude = x * direction;
    const int32_t shift = tine_max(tine_bit_length((uint32_t)magnitude) - 7, 0);
    const int32_t at = TINE_TABLE_MIDDLE + direction * (shift * 64 + (magnitude >> shift));
    const int32_t inner = tine_read_step(format, entries, at),
                  outer = tine_read_step(format, entries, at + direction);
    return inner + (((outer - inner) * (magnitude & ((1 << shift) - 1)) + ((1 << shift) >> 1)) >> shift);
}

TINE_INLINE void tine_look_up_singly(tine_table table, int32_t count, const void *input, void *output) {
    for (int32_t i = 0; i < count; i++) {
        const int32_t x = tine_read_step(table.input, input, i * table.in_stride);
        const int32_t y = table.input.bytes == 2
                              ? tine_interpolate(table.output, table.entries, x)
                              : tine_read_step(table.output, table.entries, x + table.input.zero_point + 128);
        tine_write_step(table.output, output, i * table.out_stride, y);
    }
}

#endif
