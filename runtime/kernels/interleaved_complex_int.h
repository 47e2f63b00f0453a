/* Most of vector_complex_int.h, for complex numbers that lie in one of vector_int.h's vectors as they do in
 * memory. single_complex_int.h has the contracts. */
#ifndef TINE_INTERLEAVED_COMPLEX_INT_H
#define TINE_INTERLEAVED_COMPLEX_INT_H

#include "vector_int.h"

#ifndef TINE_VZ_WORDS /* the lanes in use */
#define TINE_VZ_WORDS TINE_WORDS
#endif

enum { tine_vz_pairs = TINE_VZ_WORDS / 2 };

typedef tine_vi tine_vz;

typedef struct {
    tine_vi re, im; /* each in both lanes of a pair */
} tine_vz_turn;

TINE_INLINE tine_vz tine_vz_load(const int32_t *from) { return tine_vi_load_s32(from, TINE_VZ_WORDS); }
TINE_INLINE void tine_vz_store(int32_t *to, tine_vz x) { tine_vi_store_s32(to, x, TINE_VZ_WORDS); }

TINE_INLINE tine_vz tine_vz_add(tine_vz a, tine_vz b) { return tine_vi_add(a, b); }
TINE_INLINE tine_vz tine_vz_sub(tine_vz a, tine_vz b) { return tine_vi_sub(a, b); }

TINE_INLINE tine_vz tine_vz_times(tine_vz a, int32_t factor) {
    return tine_vi_multiply_high(a, tine_vi_splat(factor));
}
TINE_INLINE tine_vz tine_vz_add_times(tine_vz a, tine_vz b, int32_t factor) {
    return tine_vi_add(a, tine_vz_times(b, factor));
}
TINE_INLINE tine_vz tine_vz_unturned(tine_vz a) { return tine_vi_shift_right(a, tine_vi_splat(1)); }

#endif
