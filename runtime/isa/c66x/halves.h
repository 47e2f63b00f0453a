/* Four int16 steps and their products on a C66x; the portable file of this name has the contracts. */
#ifndef TINE_HALVES_H
#define TINE_HALVES_H

#include "quads.h"
#include "words.h"

enum { TINE_HALF_PARTS = 4, TINE_HALVES = TINE_HALF_PARTS * TINE_WORDS };

typedef tine_quad tine_half_products;

TINE_INLINE tine_halves tine_read_halves(tine_format format, const void *tensor, int32_t at, int32_t lanes) {
    if (format.bytes == 2) return tine_load_s16((const int16_t *)tensor + at, lanes);
    return tine_load_steps_s8((const int8_t *)tensor + at, format.zero_point, lanes);
}

TINE_INLINE tine_halves tine_load_halves_s8(const int8_t *from, int32_t lanes) {
    return tine_load_steps_s8(from, 0, lanes);
}

TINE_INLINE tine_half_products tine_no_products(void) { return tine_splat_quad(0); }

TINE_INLINE tine_half_products tine_add_products(tine_half_products sums, tine_halves a, tine_halves b) {
    return tine_add_quads(sums, _dmpy2(a, b));
}

TINE_INLINE void tine_order_products(tine_half_products sums, tine_vi *parts) {
    tine_spill_quad(parts, sums);
}

TINE_INLINE void tine_write_parts(tine_format format, void *tensor, int32_t at, const tine_vi *parts,
                                  int32_t lanes) {
    const tine_halves stored = tine_narrow_quad(tine_quad_of(parts[0], parts[1], parts[2], parts[3]),
                                                format.zero_point, format.min, format.max);
    if (format.bytes == 2)
        tine_store_s16((int16_t *)tensor + at, stored, lanes);
    else
        tine_store_s8((int8_t *)tensor + at, stored, lanes);
}

#endif
