/* Four numbers at a time: as bytes in a register, as int16 in a pair, and as int32 in two pairs. */
#ifndef TINE_QUADS_H
#define TINE_QUADS_H

#include "counted_loops.h"
#include "fixed_point.h"

enum { TINE_QUAD = 4 };

typedef long long tine_halves;
typedef __x128_t tine_quad;

#define TINE_LANE(quad, lane) ((int32_t)_get32_128(quad, lane))

TINE_INLINE tine_quad tine_quad_of(int32_t first, int32_t second, int32_t third, int32_t fourth) {
    return _ito128((uint32_t)fourth, (uint32_t)third, (uint32_t)second, (uint32_t)first);
}

TINE_INLINE tine_quad tine_splat_quad(int32_t x) { return _dup32_128((uint32_t)x); }

/* `from` is aligned. */
TINE_INLINE tine_quad tine_load_quad(const int32_t *from) {
    return _llto128(_amem8_const(from + 2), _amem8_const(from));
}

TINE_INLINE void tine_spill_quad(int32_t *to, tine_quad x) {
    to[0] = TINE_LANE(x, 0), to[1] = TINE_LANE(x, 1), to[2] = TINE_LANE(x, 2), to[3] = TINE_LANE(x, 3);
}

TINE_INLINE tine_quad tine_add_quads(tine_quad a, tine_quad b) {
    return _llto128(_dadd(_hi128(a), _hi128(b)), _dadd(_lo128(a), _lo128(b)));
}

TINE_INLINE tine_halves tine_splat_halves(int32_t x) {
    const uint32_t pair = _pack2((uint32_t)x, (uint32_t)x);
    return _itoll(pair, pair);
}

TINE_INLINE tine_quad tine_widen_halves(tine_halves x) {
    return _llto128(_unpkh2(_hill(x)), _unpkh2(_loll(x)));
}

/* Only unsigned bytes unpack, so these are int8 plus 128. */
TINE_INLINE tine_halves tine_widen_raised_bytes(uint32_t bytes, int32_t zero_point) {
    return _dadd2(_unpkbu4(bytes), tine_splat_halves(-128 - zero_point));
}

/* The loads and stores below take 1 to 4 `lanes` at any address. The other lanes load as the last. */
TINE_INLINE tine_halves tine_load_steps_s8(const int8_t *from, int32_t zero_point, int32_t lanes) {
    const uint32_t bytes = lanes == TINE_QUAD
                               ? _mem4_const(from)
                               : _packl4(_pack2((uint8_t)from[lanes - 1], (uint8_t)from[lanes - 1]),
                                         _pack2((uint8_t)from[lanes > 1], (uint8_t)from[0]));
    return tine_widen_raised_bytes(bytes ^ 0x80808080U, zero_point);
}

TINE_INLINE tine_halves tine_load_s16(const int16_t *from, int32_t lanes) {
    if (lanes == TINE_QUAD) return _mem8_const(from);
    return _itoll(_pack2((uint16_t)from[lanes - 1], (uint16_t)from[lanes - 1]),
                  _pack2((uint16_t)from[lanes > 1], (uint16_t)from[0]));
}

TINE_INLINE void tine_store_s16(int16_t *to, tine_halves x, int32_t lanes) {
    if (lanes == TINE_QUAD) {
        _mem8(to) = x;
        return;
    }
    to[0] = (int16_t)_loll(x);
    if (lanes > 1) to[1] = (int16_t)(_loll(x) >> 16);
    if (lanes > 2) to[2] = (int16_t)_hill(x);
}

/* The lanes fit int8. */
TINE_INLINE void tine_store_s8(int8_t *to, tine_halves x, int32_t lanes) {
    const uint32_t bytes = _packl4(_hill(x), _loll(x));
    if (lanes == TINE_QUAD) {
        _mem4(to) = bytes;
        return;
    }
    to[0] = (int8_t)bytes;
    if (lanes > 1) to[1] = (int8_t)(bytes >> 8);
    if (lanes > 2) to[2] = (int8_t)(bytes >> 16);
}

TINE_INLINE tine_halves tine_saturate_quad(tine_quad x) {
    return _itoll((uint32_t)_spack2(TINE_LANE(x, 3), TINE_LANE(x, 2)),
                  (uint32_t)_spack2(TINE_LANE(x, 1), TINE_LANE(x, 0)));
}

/* tine_narrow in each lane. Saturating first changes nothing, since int16 has no zero point. */
TINE_INLINE tine_halves tine_narrow_quad(tine_quad steps, int32_t zero_point, int32_t min, int32_t max) {
    const tine_halves stored = _dsadd2(tine_saturate_quad(steps), tine_splat_halves(zero_point));
    return _dmin2(_dmax2(stored, tine_splat_halves(min)), tine_splat_halves(max));
}

TINE_INLINE void tine_write_quad_s8(tine_output_s8 output, int8_t *to, tine_quad steps, int32_t lanes) {
    tine_store_s8(to, tine_narrow_quad(steps, output.zero_point, output.min, output.max), lanes);
}

#endif
