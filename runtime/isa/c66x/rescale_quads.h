/* tine_rescale of four numbers, whose multiplications are one instruction. */
#ifndef TINE_RESCALE_QUADS_H
#define TINE_RESCALE_QUADS_H

#include "quads.h"

TINE_INLINE int32_t tine_shift_up(int32_t x, int32_t shift) {
    return (int32_t)((uint32_t)x << tine_max(shift, 0));
}

TINE_INLINE int32_t tine_shift_down(int32_t x, int32_t shift) {
    return tine_round_shift(x, tine_max(-shift, 0));
}

/* No shift is positive. */
TINE_INLINE tine_quad tine_scale_quad_down(tine_quad x, tine_quad multipliers, tine_quad shifts) {
    x = _qsmpy32r1(x, multipliers);
    return tine_quad_of(tine_shift_down(TINE_LANE(x, 0), TINE_LANE(shifts, 0)),
                        tine_shift_down(TINE_LANE(x, 1), TINE_LANE(shifts, 1)),
                        tine_shift_down(TINE_LANE(x, 2), TINE_LANE(shifts, 2)),
                        tine_shift_down(TINE_LANE(x, 3), TINE_LANE(shifts, 3)));
}

/* Four channels' sums. The parameters are their biases, then their multipliers, then their shifts. */
TINE_INLINE tine_quad tine_rescale_channels(tine_quad sums, const int32_t *parameters) {
    const tine_quad x = tine_add_quads(sums, tine_load_quad(parameters)),
                    shifts = tine_load_quad(parameters + 2 * TINE_QUAD);
    const tine_quad raised = tine_quad_of(tine_shift_up(TINE_LANE(x, 0), TINE_LANE(shifts, 0)),
                                          tine_shift_up(TINE_LANE(x, 1), TINE_LANE(shifts, 1)),
                                          tine_shift_up(TINE_LANE(x, 2), TINE_LANE(shifts, 2)),
                                          tine_shift_up(TINE_LANE(x, 3), TINE_LANE(shifts, 3)));
    return tine_scale_quad_down(raised, tine_load_quad(parameters + TINE_QUAD), shifts);
}

#endif
