/* Tables from and to either width, by gathers. The portable file of this name states the contract. */
#ifndef TINE_LOOKUP_H
#define TINE_LOOKUP_H

#include "eights.h"
#include "tables.h"

TINE_INLINE int16x8_t tine_gather_entries(int32_t bytes, const void *entries, int16x8_t at) {
    return bytes == 1 ? vldrbq_gather_offset_s16(entries, (uint16x8_t)at)
                      : vldrhq_gather_shifted_offset_s16(entries, (uint16x8_t)at);
}

/* tine_interpolate in each lane, but of the stored numbers. The rise to the far entry is taken modulo 2^16,
 * so where it is negative, its product with the fraction is too great by just that fraction. */
TINE_INLINE int16x8_t tine_interpolate_eight(int32_t bytes, const void *entries, int16x8_t x) {
    const int16x8_t direction = vorrq_s16(vshrq_n_s16(x, 15), vdupq_n_s16(1));
    const uint16x8_t magnitude = vmulq_u16((uint16x8_t)x, (uint16x8_t)direction);
    const int16x8_t right = vminq_s16(vsubq_n_s16((int16x8_t)vclzq_u16(magnitude), 9), vdupq_n_s16(0));
    const int16x8_t distance = vmlaq_n_s16((int16x8_t)vshlq_u16(magnitude, right), right, -64);
    const uint16x8_t fraction = vshlq_u16(magnitude, vaddq_n_s16(right, 16));
    const int16x8_t at = vmlasq_n_s16(distance, direction, TINE_TABLE_MIDDLE);
    const int16x8_t near = tine_gather_entries(bytes, entries, at);
    const int16x8_t far = tine_gather_entries(bytes, entries, vaddq_s16(at, direction));
    const uint16x8_t y = (uint16x8_t)near + vrmulhq_u16((uint16x8_t)far - (uint16x8_t)near, fraction);
    return (int16x8_t)vsubq_m_u16(y, y, fraction, vcmpltq_s16(far, near));
}

/* The lanes past the end load as 0, which has an entry. */
TINE_INLINE void tine_look_up_eights(const int in_bytes, const int out_bytes, const void *entries,
                                     int32_t count, const void *input, void *output) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 8) {
        const int16x8_t x = tine_load_eight(in_bytes, input, i, count - i);
        tine_store_eight(out_bytes, output, i,
                         in_bytes == 2 ? tine_interpolate_eight(out_bytes, entries, x)
                                       : tine_gather_entries(out_bytes, entries, vaddq_n_s16(x, -INT8_MIN)),
                         count - i);
    }
}

TINE_INLINE void tine_look_up_row(tine_table table, int32_t count, const void *input, void *output) {
    if (table.in_stride != 1 || table.out_stride != 1)
        tine_look_up_singly(table, count, input, output);
    else if (table.input.bytes == 2 && table.output.bytes == 2)
        tine_look_up_eights(2, 2, table.entries, count, input, output);
    else if (table.input.bytes == 2)
        tine_look_up_eights(2, 1, table.entries, count, input, output);
    else
        tine_look_up_eights(1, table.output.bytes, table.entries, count, input, output);
}

#endif
