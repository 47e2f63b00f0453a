/* A vector for computing on halves. Without FP16 arithmetic, as here, it is a float vector. */
#ifndef TINE_VECTOR_F16_H
#define TINE_VECTOR_F16_H

#include "convert_f16.h"
#include "lanes.h"

/* It holds PARTS float vectors' worth. A product's panel is as wide as a whole number of them. */
enum { TINE_F16_LANES = TINE_LANES, TINE_F16_PARTS = 1, TINE_F16_PANEL = TINE_F32_TILE_VECTORS * TINE_LANES };

typedef tine_vf tine_vf16;
/* One of its lanes in memory: an activation as products_f16.h reads it. */
typedef float tine_patch_f16;

/* `lanes` is 1 to TINE_F16_LANES; the others load as 0. */
TINE_INLINE tine_vf16 tine_vf16_splat(float x) { return tine_vf_splat(x); }
TINE_INLINE tine_vf16 tine_vf16_load(const tine_f16 *from, int32_t lanes) {
    return tine_vf_load_f16(from, lanes);
}
TINE_INLINE tine_vf16 tine_vf16_repeat(const tine_f16 *from) {
    return tine_vf_splat(tine_vf_first(tine_vf_load_f16(from, 1)));
}
TINE_INLINE void tine_vf16_store(tine_f16 *to, tine_vf16 x, int32_t lanes) {
    tine_vf_store_f16(to, x, lanes);
}
TINE_INLINE void tine_vf16_store_patch(tine_patch_f16 *to, tine_vf16 x, int32_t lanes) {
    tine_write(to, x, lanes);
}

/* To floats and back. Which lanes go to which part is the instruction set's choice. */
TINE_INLINE tine_vf tine_vf16_part(tine_vf16 x, const int part) { return (void)part, x; }
TINE_INLINE tine_vf16 tine_vf16_join(const tine_vf *parts) { return *parts; }

/* As their float namesakes. */
TINE_INLINE tine_vf16 tine_vf16_add(tine_vf16 a, tine_vf16 b) { return tine_vf_add(a, b); }
TINE_INLINE tine_vf16 tine_vf16_sub(tine_vf16 a, tine_vf16 b) { return tine_vf_sub(a, b); }
TINE_INLINE tine_vf16 tine_vf16_mul(tine_vf16 a, tine_vf16 b) { return tine_vf_mul(a, b); }
TINE_INLINE tine_vf16 tine_vf16_fma(tine_vf16 a, tine_vf16 b, tine_vf16 c) { return tine_vf_fma(a, b, c); }
TINE_INLINE tine_vf16 tine_vf16_at_least(tine_vf16 x, tine_vf16 bound) { return tine_vf_at_least(x, bound); }
TINE_INLINE tine_vf16 tine_vf16_at_most(tine_vf16 x, tine_vf16 bound) { return tine_vf_at_most(x, bound); }
TINE_INLINE tine_vf16 tine_vf16_maximum(tine_vf16 a, tine_vf16 b) { return tine_vf_maximum(a, b); }
TINE_INLINE tine_vf16 tine_vf16_minimum(tine_vf16 a, tine_vf16 b) { return tine_vf_minimum(a, b); }
TINE_INLINE tine_vf16 tine_vf16_silu(tine_vf16 x) { return tine_vf_silu(x); }

#endif
