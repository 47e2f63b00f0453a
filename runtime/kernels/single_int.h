/* Most of vector_int.h, with the contracts, for cores whose vectors are a single int32. */
#ifndef TINE_SINGLE_INT_H
#define TINE_SINGLE_INT_H

#include "base.h"
#include "fixed_point.h"

enum { TINE_WORDS = 1 };

typedef int32_t tine_vi;
typedef int tine_vi_mask;

/* Memory needs only an element's alignment. `lanes` is 1 to TINE_WORDS; the others load as anything. Stored
 * lanes already fit their type. */
TINE_INLINE tine_vi tine_vi_splat(int32_t x) { return x; }
TINE_INLINE tine_vi tine_vi_load_s8(const int8_t *from, int32_t lanes) { return (void)lanes, *from; }
TINE_INLINE tine_vi tine_vi_load_s16(const int16_t *from, int32_t lanes) { return (void)lanes, *from; }
TINE_INLINE tine_vi tine_vi_load_s32(const int32_t *from, int32_t lanes) { return (void)lanes, *from; }
TINE_INLINE void tine_vi_store_s8(int8_t *to, tine_vi x, int32_t lanes) { (void)lanes, *to = (int8_t)x; }
TINE_INLINE void tine_vi_store_s16(int16_t *to, tine_vi x, int32_t lanes) { (void)lanes, *to = (int16_t)x; }
TINE_INLINE void tine_vi_store_s32(int32_t *to, tine_vi x, int32_t lanes) { (void)lanes, *to = x; }

/* x in the first `lanes`, and `filler` in the rest. */
TINE_INLINE tine_vi tine_vi_fill_rest(tine_vi x, int32_t lanes, int32_t filler) {
    return (void)lanes, (void)filler, x;
}

TINE_INLINE tine_vi tine_vi_add(tine_vi a, tine_vi b) { return a + b; }
TINE_INLINE tine_vi tine_vi_sub(tine_vi a, tine_vi b) { return a - b; }
TINE_INLINE tine_vi tine_vi_mul(tine_vi a, tine_vi b) { return a * b; }
TINE_INLINE tine_vi tine_vi_and(tine_vi a, tine_vi b) { return a & b; }
TINE_INLINE tine_vi tine_vi_min(tine_vi a, tine_vi b) { return tine_min(a, b); }
TINE_INLINE tine_vi tine_vi_max(tine_vi a, tine_vi b) { return tine_max(a, b); }
TINE_INLINE tine_vi tine_vi_shift_left(tine_vi x, tine_vi count) { return (int32_t)((uint32_t)x << count); }
TINE_INLINE tine_vi tine_vi_shift_right(tine_vi x, tine_vi count) { return x >> count; }
/* Of a lane that is not negative. */
TINE_INLINE tine_vi tine_vi_bit_length(tine_vi x) { return tine_bit_length((uint32_t)x); }

TINE_INLINE tine_vi_mask tine_vi_is_less(tine_vi a, tine_vi b) { return a < b; }
TINE_INLINE tine_vi tine_vi_select(tine_vi_mask mask, tine_vi a, tine_vi b) { return mask ? a : b; }

TINE_INLINE int64_t tine_vi_sum_lanes(tine_vi x) { return x; }
TINE_INLINE int32_t tine_vi_max_lanes(tine_vi x) { return x; }

#endif
