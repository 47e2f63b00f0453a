/* vector_complex.h, with the contracts, for cores whose vectors are a single complex number. */
#ifndef TINE_SINGLE_COMPLEX_H
#define TINE_SINGLE_COMPLEX_H

#include "base.h"

#ifndef TINE_SINGLE_COMPLEX_FMA
#define TINE_SINGLE_COMPLEX_FMA(a, b, c) ((a) * (b) + (c))
#endif

enum { TINE_PAIRS = 1 }; /* at most 4 */

typedef struct {
    float re, im;
} tine_vc;

/* In memory a number is two floats, which need only a float's alignment. Distances count floats. */
TINE_INLINE tine_vc tine_vc_load(const float *from) { return (tine_vc){from[0], from[1]}; }
TINE_INLINE void tine_vc_store(float *to, tine_vc x) { to[0] = x.re, to[1] = x.im; }
/* One number in every lane. */
TINE_INLINE tine_vc tine_vc_splat(const float *from) { return tine_vc_load(from); }
/* The lanes go `distance` apart. That may be 0 if they are equal. */
TINE_INLINE void tine_vc_scatter(float *to, int32_t distance, tine_vc x) {
    (void)distance, tine_vc_store(to, x);
}
/* The same numbers as tine_vc_load and tine_vc_store, with the last of them in the first lane. */
TINE_INLINE tine_vc tine_vc_load_reversed(const float *from) { return tine_vc_load(from); }
TINE_INLINE void tine_vc_store_reversed(float *to, tine_vc x) { tine_vc_store(to, x); }

TINE_INLINE tine_vc tine_vc_add(tine_vc a, tine_vc b) { return (tine_vc){a.re + b.re, a.im + b.im}; }
TINE_INLINE tine_vc tine_vc_sub(tine_vc a, tine_vc b) { return (tine_vc){a.re - b.re, a.im - b.im}; }
/* a + i b and a - i b */
TINE_INLINE tine_vc tine_vc_add_turned(tine_vc a, tine_vc b) { return (tine_vc){a.re - b.im, a.im + b.re}; }
TINE_INLINE tine_vc tine_vc_sub_turned(tine_vc a, tine_vc b) { return (tine_vc){a.re + b.im, a.im - b.re}; }
TINE_INLINE tine_vc tine_vc_conjugate(tine_vc a) { return (tine_vc){a.re, -a.im}; }

TINE_INLINE tine_vc tine_vc_times(tine_vc a, float factor) { return (tine_vc){a.re * factor, a.im * factor}; }
/* a + b * factor */
TINE_INLINE tine_vc tine_vc_add_times(tine_vc a, tine_vc b, float factor) {
    return (tine_vc){TINE_SINGLE_COMPLEX_FMA(b.re, factor, a.re),
                     TINE_SINGLE_COMPLEX_FMA(b.im, factor, a.im)};
}
TINE_INLINE tine_vc tine_vc_mul(tine_vc a, tine_vc b) {
    return (tine_vc){TINE_SINGLE_COMPLEX_FMA(a.re, b.re, -(a.im * b.im)),
                     TINE_SINGLE_COMPLEX_FMA(a.re, b.im, a.im * b.re)};
}

#endif
