/* Walking float rows a vector at a time, the last one partly filled. */
#ifndef TINE_LANES_H
#define TINE_LANES_H

#include "vector_math.h"

/* How many lanes the vector at `position` of a row of `count` holds. */
TINE_INLINE int32_t tine_lanes_at(int32_t position, int32_t count) {
    return count % TINE_LANES == 0 ? TINE_LANES : tine_min(TINE_LANES, count - position);
}

TINE_INLINE tine_vf tine_read(const float *from, int32_t lanes) {
    return lanes == TINE_LANES ? tine_vf_load(from) : tine_vf_load_part(from, lanes);
}

TINE_INLINE void tine_write(float *to, tine_vf x, int32_t lanes) {
    if (lanes == TINE_LANES)
        tine_vf_store(to, x);
    else
        tine_vf_store_part(to, x, lanes);
}

/* Weights are floats or, for the w8 kernels, int8 with a float scale per output channel. Those are followed
 * by TINE_LANES spare bytes, since they are read in whole vectors. */
TINE_INLINE const void *tine_weights_at(const void *weights, ptrdiff_t distance, const int is_w8) {
    return (const char *)weights + distance * (ptrdiff_t)(is_w8 ? sizeof(int8_t) : sizeof(float));
}

/* x in the first `lanes`, and `filler` in the rest. */
TINE_INLINE tine_vf tine_fill_rest(tine_vf x, int32_t lanes, float filler) {
    static const float numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (lanes == TINE_LANES) return x;
    return tine_vf_select(tine_vf_is_less(tine_vf_load(numbers), tine_vf_splat((float)lanes)), x,
                          tine_vf_splat(filler));
}

/* Elements any distance apart, a lane at a time. */
TINE_INLINE tine_vf tine_read_f32(const float *from, int32_t stride, int32_t lanes) {
    if (stride == 0) return tine_vf_splat(*from);
    if (stride == 1) return tine_read(from, lanes);
    float gathered[TINE_LANES] = {0};
    for (int32_t lane = 0; lane < lanes; lane++) gathered[lane] = from[lane * stride];
    return tine_vf_load(gathered);
}

TINE_INLINE void tine_write_f32(float *to, int32_t stride, tine_vf x, int32_t lanes) {
    if (stride == 1) {
        tine_write(to, x, lanes);
        return;
    }
    TINE_GIVEN(lanes <= TINE_LANES);
    float spilled[TINE_LANES];
    tine_vf_store(spilled, x);
    for (int32_t lane = 0; lane < lanes; lane++) to[lane * stride] = spilled[lane];
}

#endif
