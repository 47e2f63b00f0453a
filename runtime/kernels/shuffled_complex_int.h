/* The rest of vector_complex_int.h, for vectors without complex arithmetic. The including file defines:
 *
 *     tine_vz_swap_parts, tine_vz_reverse   exchange the parts of each number, and the order of the numbers
 *     tine_vz_reals, tine_vz_imaginaries    put that part in both lanes of a pair
 *     tine_vz_negate_reals
 */
#ifndef TINE_SHUFFLED_COMPLEX_INT_H
#define TINE_SHUFFLED_COMPLEX_INT_H

TINE_INLINE tine_vz tine_vz_load_reversed(const int32_t *from) { return tine_vz_reverse(tine_vz_load(from)); }
TINE_INLINE void tine_vz_store_reversed(int32_t *to, tine_vz x) { tine_vz_store(to, tine_vz_reverse(x)); }

TINE_INLINE tine_vz tine_vz_times_i(tine_vz a) { return tine_vz_negate_reals(tine_vz_swap_parts(a)); }
TINE_INLINE tine_vz tine_vz_add_turned(tine_vz a, tine_vz b) { return tine_vi_add(a, tine_vz_times_i(b)); }
TINE_INLINE tine_vz tine_vz_sub_turned(tine_vz a, tine_vz b) { return tine_vi_sub(a, tine_vz_times_i(b)); }
TINE_INLINE tine_vz tine_vz_conjugate(tine_vz a) {
    return tine_vi_sub(tine_vi_splat(0), tine_vz_negate_reals(a));
}

/* Halved for the high multiply, and with the sign that its product has. */
TINE_INLINE tine_vz_turn tine_vz_turns_of(tine_vz turns) {
    const tine_vz half = tine_vz_unturned(turns);
    return (tine_vz_turn){tine_vz_reals(half), tine_vz_negate_reals(tine_vz_imaginaries(half))};
}
TINE_INLINE tine_vz_turn tine_vz_load_turns(const int32_t *from) {
    return tine_vz_turns_of(tine_vz_load(from));
}
TINE_INLINE tine_vz_turn tine_vz_splat_turn(const int32_t *from) {
    return (tine_vz_turn){tine_vi_splat(from[0] >> 1), tine_vz_negate_reals(tine_vi_splat(from[1] >> 1))};
}
TINE_INLINE tine_vz tine_vz_turned(tine_vz a, tine_vz_turn turn) {
    return tine_vi_add(tine_vi_multiply_high(a, turn.re),
                       tine_vi_multiply_high(tine_vz_swap_parts(a), turn.im));
}

TINE_INLINE void tine_vz_scatter(int32_t *to, int32_t distance, tine_vz x) {
    int32_t lanes[TINE_WORDS];
    tine_vz_store(lanes, x);
    TINE_UNROLL
    for (int i = 0; i < tine_vz_pairs; i++) tine_memcpy(to + i * distance, lanes + 2 * i, 2 * sizeof *lanes);
}

#endif
