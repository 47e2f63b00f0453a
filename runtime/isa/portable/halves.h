/* As many int16 steps as a vector holds, and their int32 products, which take TINE_HALF_PARTS of
 * vector_int.h's vectors. Here the steps are simply held in one of those. */
#ifndef TINE_HALVES_H
#define TINE_HALVES_H

#include "words.h"

enum { TINE_HALF_PARTS = 1, TINE_HALVES = TINE_HALF_PARTS * TINE_WORDS };

typedef tine_vi tine_halves;
typedef tine_vi tine_half_products; /* in any order */

/* `lanes` is 1 to TINE_HALVES; the others load as anything. */
TINE_INLINE tine_halves tine_read_halves(tine_format format, const void *tensor, int32_t at, int32_t lanes) {
    return tine_read_steps(format, tensor, at, lanes);
}

TINE_INLINE tine_halves tine_load_halves_s8(const int8_t *from, int32_t lanes) {
    return tine_vi_load_s8(from, lanes);
}

TINE_INLINE tine_half_products tine_no_products(void) { return tine_vi_splat(0); }

TINE_INLINE tine_half_products tine_add_products(tine_half_products sums, tine_halves a, tine_halves b) {
    return tine_vi_add(sums, tine_vi_mul(a, b));
}

TINE_INLINE void tine_order_products(tine_half_products sums, tine_vi *parts) { parts[0] = sums; }

/* tine_write_steps for all the parts at once. */
TINE_INLINE void tine_write_parts(tine_format format, void *tensor, int32_t at, const tine_vi *parts,
                                  int32_t lanes) {
    tine_write_steps(format, tensor, at, parts[0], lanes);
}

#endif
