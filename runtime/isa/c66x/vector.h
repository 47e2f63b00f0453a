/* Two floats in a pair of the C66x's registers; kernels/single_float.h has the contracts. It adds and
 * multiplies pairs, and does the rest a lane at a time. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "scalar_math.h"

enum { TINE_LANES = 2, TINE_F32_TILE_ROWS = 4, TINE_F32_TILE_VECTORS = 2 };

typedef __float2_t tine_vf;
typedef struct {
    int low, high;
} tine_mask;

TINE_INLINE tine_vf tine_vf_splat(float x) { return _ftof2(x, x); }
TINE_INLINE tine_vf tine_vf_load(const float *from) { return _lltof2(_mem8_const(from)); }
/* Two words take no longer than an unaligned pair, which needs both sides' paths to memory. */
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { to[0] = _lof2(x), to[1] = _hif2(x); }
TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) {
    return _ftof2(lanes > 1 ? from[1] : 0, from[0]);
}
TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) {
    to[0] = _lof2(x);
    if (lanes > 1) to[1] = _hif2(x);
}
TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) {
    return _dinthsp(_pack2((uint16_t)from[1], (uint16_t)from[0]));
}

TINE_INLINE tine_vf tine_vf_add(tine_vf a, tine_vf b) { return _daddsp(a, b); }
TINE_INLINE tine_vf tine_vf_sub(tine_vf a, tine_vf b) { return _dsubsp(a, b); }
TINE_INLINE tine_vf tine_vf_mul(tine_vf a, tine_vf b) { return _dmpysp(a, b); }
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return _daddsp(_dmpysp(a, b), c); }
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) {
    return _ftof2(_hif2(a) / _hif2(b), _lof2(a) / _lof2(b));
}
TINE_INLINE tine_vf tine_vf_sqrt(tine_vf x) { return _ftof2(tine_sqrt(_hif2(x)), tine_sqrt(_lof2(x))); }
TINE_INLINE tine_vf tine_vf_round(tine_vf x) { return _ftof2(tine_round(_hif2(x)), tine_round(_lof2(x))); }

TINE_INLINE tine_vf tine_vf_keep_bits(tine_vf x, uint32_t bits) {
    return _lltof2(_f2toll(x) & _itoll(bits, bits));
}
TINE_INLINE tine_vf tine_vf_xor_bits(tine_vf a, tine_vf b) { return _lltof2(_f2toll(a) ^ _f2toll(b)); }
TINE_INLINE tine_vf tine_vf_shift_to_exponent(tine_vf x) {
    const long long bits = _f2toll(x);
    return _lltof2(_itoll(_hill(bits) << TINE_FRACTION_BITS, _loll(bits) << TINE_FRACTION_BITS));
}
TINE_INLINE tine_vf tine_vf_shift_from_exponent(tine_vf x) {
    const long long bits = _f2toll(x);
    return _lltof2(_itoll(_hill(bits) >> TINE_FRACTION_BITS, _loll(bits) >> TINE_FRACTION_BITS));
}

TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) {
    return (tine_mask){_lof2(a) < _lof2(b), _hif2(a) < _hif2(b)};
}
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) {
    return (tine_mask){_lof2(a) == _lof2(b), _hif2(a) == _hif2(b)};
}
/* The core has no such comparison, and the opposite of "greater" would be true of a NaN. */
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) {
    const tine_mask less = tine_vf_is_less(a, b), equal = tine_vf_is_equal(a, b);
    return (tine_mask){less.low | equal.low, less.high | equal.high};
}
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) {
    return _ftof2(mask.high ? _hif2(a) : _hif2(b), mask.low ? _lof2(a) : _lof2(b));
}
TINE_INLINE int tine_mask_any(tine_mask mask) { return mask.low | mask.high; }

TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) {
    return tine_vf_select(tine_vf_is_less(x, bound), bound, x);
}
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) {
    return tine_vf_select(tine_vf_is_less(bound, x), bound, x);
}

TINE_INLINE float tine_vf_first(tine_vf x) { return _lof2(x); }
TINE_INLINE float tine_vf_sum_lanes(tine_vf x) { return _lof2(x) + _hif2(x); }
TINE_INLINE float tine_vf_max_lanes(tine_vf x) {
    const float low = _lof2(x), high = _hif2(x);
    return low > high || low != low ? low : high;
}

#endif
