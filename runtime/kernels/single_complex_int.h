/* vector_complex_int.h, with the contracts, for cores whose vectors are a single complex number. What is not
 * described here is as in single_complex.h. Every part is below 2^30 in magnitude. */
#ifndef TINE_SINGLE_COMPLEX_INT_H
#define TINE_SINGLE_COMPLEX_INT_H

#include "base.h"

#ifndef TINE_HAS_UPPER_PRODUCTS
/* a * b / 2^32, with ties upwards; the same added to a sum; and the same taken from it, which is no tie. */
TINE_INLINE int32_t tine_upper_product(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + ((int64_t)1 << 31)) >> 32);
}
TINE_INLINE int32_t tine_add_upper_product(int32_t sum, int32_t a, int32_t b) {
    return sum + tine_upper_product(a, b);
}
TINE_INLINE int32_t tine_sub_upper_product(int32_t sum, int32_t a, int32_t b) {
    return sum - tine_upper_product(a, b);
}
#endif

enum { tine_vz_pairs = 1 };

typedef struct {
    int32_t re, im;
} tine_vz, tine_vz_turn;

TINE_INLINE tine_vz tine_vz_load(const int32_t *from) { return (tine_vz){from[0], from[1]}; }
TINE_INLINE void tine_vz_store(int32_t *to, tine_vz x) { to[0] = x.re, to[1] = x.im; }
TINE_INLINE void tine_vz_scatter(int32_t *to, int32_t distance, tine_vz x) {
    (void)distance, tine_vz_store(to, x);
}
TINE_INLINE tine_vz tine_vz_load_reversed(const int32_t *from) { return tine_vz_load(from); }
TINE_INLINE void tine_vz_store_reversed(int32_t *to, tine_vz x) { tine_vz_store(to, x); }

TINE_INLINE tine_vz tine_vz_add(tine_vz a, tine_vz b) { return (tine_vz){a.re + b.re, a.im + b.im}; }
TINE_INLINE tine_vz tine_vz_sub(tine_vz a, tine_vz b) { return (tine_vz){a.re - b.re, a.im - b.im}; }
TINE_INLINE tine_vz tine_vz_add_turned(tine_vz a, tine_vz b) { return (tine_vz){a.re - b.im, a.im + b.re}; }
TINE_INLINE tine_vz tine_vz_sub_turned(tine_vz a, tine_vz b) { return (tine_vz){a.re + b.im, a.im - b.re}; }
TINE_INLINE tine_vz tine_vz_conjugate(tine_vz a) { return (tine_vz){a.re, -a.im}; }

/* These round as tine_multiply_high does. */
TINE_INLINE tine_vz tine_vz_times(tine_vz a, int32_t factor) {
    return (tine_vz){tine_upper_product(2 * a.re, factor), tine_upper_product(2 * a.im, factor)};
}
TINE_INLINE tine_vz tine_vz_add_times(tine_vz a, tine_vz b, int32_t factor) {
    return (tine_vz){tine_add_upper_product(a.re, 2 * b.re, factor),
                     tine_add_upper_product(a.im, 2 * b.im, factor)};
}

/* A turn for each lane, and one for all. Its parts are in Q31, and are twice an odd number: no product with
 * one is then a tie, so a sign may move to either factor. */
TINE_INLINE tine_vz_turn tine_vz_load_turns(const int32_t *from) { return tine_vz_load(from); }
TINE_INLINE tine_vz_turn tine_vz_splat_turn(const int32_t *from) { return tine_vz_load(from); }
/* Half of the complex product. Each of the four real ones is rounded. */
TINE_INLINE tine_vz tine_vz_turned(tine_vz a, tine_vz_turn turn) {
    return (tine_vz){tine_sub_upper_product(tine_upper_product(a.re, turn.re), a.im, turn.im),
                     tine_add_upper_product(tine_upper_product(a.re, turn.im), a.im, turn.re)};
}
/* Half, rounded down. */
TINE_INLINE tine_vz tine_vz_unturned(tine_vz a) { return (tine_vz){a.re >> 1, a.im >> 1}; }

#endif
