/* Moves 1 to 15 bytes through two little-endian words, for instruction sets without masked loads and stores.
 */
#ifndef TINE_SHORT_BYTES_H
#define TINE_SHORT_BYTES_H

#include "base.h"

typedef struct {
    uint64_t low, high;
} tine_short_bytes;

TINE_INLINE uint64_t tine_load_word(const int8_t *from, const size_t size) {
    uint64_t word = 0;
    tine_memcpy(&word, from, size);
    return word;
}

TINE_INLINE void tine_store_word(int8_t *to, uint64_t word, const size_t size) {
    tine_memcpy(to, &word, size);
}

/* From `size` to 2 * `size` bytes, as two pieces that may overlap. */
TINE_INLINE uint64_t tine_load_pieces(const int8_t *from, int32_t count, const int size) {
    return tine_load_word(from, (size_t)size) | tine_load_word(from + count - size, (size_t)size)
                                                    << 8 * (count - size);
}

TINE_INLINE void tine_store_pieces(int8_t *to, uint64_t word, int32_t count, const int size) {
    tine_store_word(to, word, (size_t)size);
    tine_store_word(to + count - size, word >> 8 * (count - size), (size_t)size);
}

TINE_INLINE tine_short_bytes tine_load_short_bytes(const int8_t *from, int32_t count) {
    if (count > 8)
        return (tine_short_bytes){tine_load_word(from, 8),
                                  tine_load_word(from + count - 8, 8) >> 8 * (16 - count)};
    if (count >= 4) return (tine_short_bytes){tine_load_pieces(from, count, 4), 0};
    return (tine_short_bytes){count >= 2 ? tine_load_pieces(from, count, 2) : tine_load_word(from, 1), 0};
}

TINE_INLINE void tine_store_short_bytes(int8_t *to, tine_short_bytes bytes, int32_t count) {
    if (count > 8) {
        tine_store_word(to + count - 8, bytes.high << 8 * (16 - count), 8);
        tine_store_word(to, bytes.low, 8);
    } else if (count >= 4) {
        tine_store_pieces(to, bytes.low, count, 4);
    } else if (count >= 2) {
        tine_store_pieces(to, bytes.low, count, 2);
    } else {
        tine_store_word(to, bytes.low, 1);
    }
}

#endif
