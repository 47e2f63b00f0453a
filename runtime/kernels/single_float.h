/* Most of vector.h, with the contracts, for cores whose vectors are a single float. */
#ifndef TINE_SINGLE_FLOAT_H
#define TINE_SINGLE_FLOAT_H

#include "base.h"
#include "scalar_math.h"

/* An isa.h may widen the matrix product's panels. */
#ifndef TINE_SINGLE_FLOAT_PANEL
#define TINE_SINGLE_FLOAT_PANEL 4
#endif

/* The matrix product keeps a tile of TILE_ROWS by TILE_VECTORS in registers. */
enum { TINE_LANES = 1, TINE_F32_TILE_ROWS = 4, TINE_F32_TILE_VECTORS = TINE_SINGLE_FLOAT_PANEL };

typedef float tine_vf;
typedef int tine_mask;

/* Memory needs only a float's alignment. A part is the first 1 to TINE_LANES lanes; the others load as 0. */
TINE_INLINE tine_vf tine_vf_splat(float x) { return x; }
TINE_INLINE tine_vf tine_vf_load(const float *from) { return *from; }
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { *to = x; }
TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) { return (void)lanes, *from; }
TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) { (void)lanes, *to = x; }
/* Always TINE_LANES of them. */
TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) { return *from; }

TINE_INLINE tine_vf tine_vf_add(tine_vf a, tine_vf b) { return a + b; }
TINE_INLINE tine_vf tine_vf_sub(tine_vf a, tine_vf b) { return a - b; }
TINE_INLINE tine_vf tine_vf_mul(tine_vf a, tine_vf b) { return a * b; }
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return a / b; }
/* Correctly rounded. */
TINE_INLINE tine_vf tine_vf_sqrt(tine_vf x) { return tine_sqrt(x); }
/* To the nearest whole number, and ties to even. */
TINE_INLINE tine_vf tine_vf_round(tine_vf x) { return tine_round(x); }

/* On the bits of each lane. The shifts bring in zeros. */
TINE_INLINE tine_vf tine_vf_keep_bits(tine_vf x, uint32_t bits) {
    return tine_float_of(tine_bits_of(x) & bits);
}
TINE_INLINE tine_vf tine_vf_xor_bits(tine_vf a, tine_vf b) {
    return tine_float_of(tine_bits_of(a) ^ tine_bits_of(b));
}
TINE_INLINE tine_vf tine_vf_shift_to_exponent(tine_vf x) {
    return tine_float_of(tine_bits_of(x) << TINE_FRACTION_BITS);
}
TINE_INLINE tine_vf tine_vf_shift_from_exponent(tine_vf x) {
    return tine_float_of(tine_bits_of(x) >> TINE_FRACTION_BITS);
}

/* Keeps clang from turning a choice into Hexagon's sfmax or sfmin, which drop a NaN. */
TINE_INLINE float tine_disguised(float x) {
#ifdef __hexagon__
    __asm__("" : "+r"(x));
#endif
    return x;
}

/* A NaN in x stays. A NaN bound gives either operand, and so do two zeros. */
TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) {
    return x < bound ? tine_disguised(bound) : x;
}
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) {
    return x > bound ? tine_disguised(bound) : x;
}

/* False if either is NaN. */
TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) { return a < b; }
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) { return a <= b; }
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) { return a == b; }
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) { return mask ? a : b; }
TINE_INLINE int tine_mask_any(tine_mask mask) { return mask; }

TINE_INLINE float tine_vf_first(tine_vf x) { return x; }
TINE_INLINE float tine_vf_sum_lanes(tine_vf x) { return x; }
/* NaN if any lane is. */
TINE_INLINE float tine_vf_max_lanes(tine_vf x) { return x; }

#endif
