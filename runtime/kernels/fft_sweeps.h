/* The passes of radix 2 to 5 of a complex FFT in Stockham's form, which needs no reordering. It is included
 * once for floats and once for integers, so it has no guard. The including file defines:
 *
 *     TINE_VC(name)      that name among the vector's primitives; this file adds its own to them
 *     TINE_VC_FACTOR(x)  a real constant as `times` takes it
 */
#ifdef TINE_VC

/* `width` interleaved transforms of `radix * count` points become `radix * width` of `count` points. Point k
 * of butterfly (p, q) is read at (k * count + p) * width + q, and written at (p * radix + k) * width + q.
 *
 * The table has the `radix` roots of unity, and then [radix - 1][count] turns: for k from 1,
 * exp(-2 pi i k p / (radix * count)). */
typedef struct {
    const TINE_VC(part) * from;
    TINE_VC(part) * to;
    const TINE_VC(part) * table;
    int32_t radix, count, width;
} TINE_VC(pass);

/* A transform of 2 to 5 points, in place. */
TINE_INLINE void TINE_VC(butterfly)(TINE_VC(vector) x[5], const int radix) {
    typedef TINE_VC(vector) vector;
    const vector first = x[0];
    if (radix == 2) {
        x[0] = TINE_VC(add)(first, x[1]);
        x[1] = TINE_VC(sub)(first, x[1]);
        return;
    }
    const vector sum = TINE_VC(add)(x[1], x[radix - 1]), difference = TINE_VC(sub)(x[1], x[radix - 1]);
    vector even, odd;
    if (radix == 3) {
        x[0] = TINE_VC(add)(first, sum);
        even = TINE_VC(add_times)(first, sum, TINE_VC_FACTOR(-0.5));
        odd = TINE_VC(times)(difference, TINE_VC_FACTOR(0.8660254037844386));
    } else if (radix == 4) {
        const vector opposite = TINE_VC(add)(first, x[2]);
        even = TINE_VC(sub)(first, x[2]);
        odd = difference;
        x[0] = TINE_VC(add)(opposite, sum);
        x[2] = TINE_VC(sub)(opposite, sum);
    } else {
        const TINE_VC(part) half_cosine_gap = TINE_VC_FACTOR(0.5590169943749474);
        const TINE_VC(part) sin1 = TINE_VC_FACTOR(0.9510565162951535),
                            sin2 = TINE_VC_FACTOR(0.5877852522924731);
        const vector inner_sum = TINE_VC(add)(x[2], x[3]), inner_difference = TINE_VC(sub)(x[2], x[3]);
        const vector total = TINE_VC(add)(sum, inner_sum);
        const vector middle = TINE_VC(add_times)(first, total, TINE_VC_FACTOR(-0.25));
        const vector gap = TINE_VC(times)(TINE_VC(sub)(sum, inner_sum), half_cosine_gap);
        const vector inner_even = TINE_VC(sub)(middle, gap);
        const vector inner_odd =
            TINE_VC(add_times)(TINE_VC(times)(difference, sin2), inner_difference, -sin1);
        x[0] = TINE_VC(add)(first, total);
        x[2] = TINE_VC(sub_turned)(inner_even, inner_odd);
        x[3] = TINE_VC(add_turned)(inner_even, inner_odd);
        even = TINE_VC(add)(middle, gap);
        odd = TINE_VC(add_times)(TINE_VC(times)(difference, sin1), inner_difference, sin2);
    }
    x[1] = TINE_VC(sub_turned)(even, odd);
    x[radix - 1] = TINE_VC(add_turned)(even, odd);
}

TINE_INLINE void TINE_VC(read_butterfly)(TINE_VC(vector) x[5], const TINE_VC(part) * from, int32_t distance,
                                         const int radix) {
    TINE_GIVEN(radix >= 2 && radix <= 5);
    TINE_UNROLL
    for (int k = 0; k < radix; k++) x[k] = TINE_VC(load)(from + k * distance);
    TINE_VC(butterfly)(x, radix);
}

/* A sweep does `vectors` whole vectors from `first` on. Their lanes go along p in the first pass, whose width
 * is 1, and along q in the others. */
TINE_INLINE void TINE_VC(first_sweep)(TINE_VC(pass) pass, int32_t first, int32_t vectors, const int radix) {
    const TINE_VC(part) *from = pass.from + 2 * first, *turns = pass.table + 2 * (radix + first);
    TINE_VC(part) *to = pass.to + 2 * radix * first;
    TINE_NO_UNROLL
    for (; vectors > 0; vectors--) {
        TINE_VC(vector) x[5];
        TINE_VC(read_butterfly)(x, from, 2 * pass.count, radix);
        TINE_VC(scatter)(to, 2 * radix, TINE_VC(unturned)(x[0]));
        TINE_UNROLL
        for (int k = 1; k < radix; k++) {
            const TINE_VC(turn) turn = TINE_VC(load_turns)(turns + 2 * (k - 1) * pass.count);
            TINE_VC(scatter)(to + 2 * k, 2 * radix, TINE_VC(turned)(x[k], turn));
        }
        from += 2 * TINE_VC(pairs), turns += 2 * TINE_VC(pairs), to += 2 * TINE_VC(pairs) * radix;
    }
}

/* For a small width, which would not repay setting up a loop along q. */
TINE_INLINE void TINE_VC(narrow_sweep)(TINE_VC(pass) pass, int32_t first, int32_t vectors, const int radix) {
    const int32_t pitch = 2 * pass.width;
    TINE_NO_UNROLL
    for (; vectors > 0; vectors--, first += TINE_VC(pairs)) {
        const TINE_VC(part) *from = pass.from + 2 * first, *turns = pass.table + 2 * radix;
        TINE_VC(part) *to = pass.to + 2 * first;
        TINE_NO_UNROLL
        for (int32_t left = pass.count; left > 0; left--, from += pitch, turns += 2, to += radix * pitch) {
            TINE_VC(vector) x[5];
            TINE_VC(read_butterfly)(x, from, pass.count * pitch, radix);
            TINE_VC(store)(to, TINE_VC(unturned)(x[0]));
            TINE_UNROLL
            for (int k = 1; k < radix; k++) {
                const TINE_VC(turn) turn = TINE_VC(splat_turn)(turns + 2 * (k - 1) * pass.count);
                TINE_VC(store)(to + k * pitch, TINE_VC(turned)(x[k], turn));
            }
        }
    }
}

/* The last pass has no turns. */
TINE_INLINE void TINE_VC(wide_sweep)(TINE_VC(pass) pass, int32_t first, int32_t vectors, const int radix,
                                     const int is_last) {
    const int32_t count = is_last ? 1 : pass.count, pitch = 2 * pass.width;
    TINE_NO_UNROLL
    for (int32_t p = 0; p < count; p++) {
        const TINE_VC(part) *from = pass.from + p * pitch + 2 * first;
        TINE_VC(part) *to = pass.to + p * radix * pitch + 2 * first;
        TINE_VC(turn) turns[5];
        TINE_UNROLL
        for (int k = 1; k < radix; k++)
            turns[k] = TINE_VC(splat_turn)(pass.table + 2 * (radix + (k - 1) * count + p));
        TINE_NO_UNROLL
        for (int32_t left = vectors; left > 0; left--, from += 2 * TINE_VC(pairs), to += 2 * TINE_VC(pairs)) {
            TINE_VC(vector) x[5];
            TINE_VC(read_butterfly)(x, from, count * pitch, radix);
            TINE_VC(store)(to, is_last ? x[0] : TINE_VC(unturned)(x[0]));
            TINE_UNROLL
            for (int k = 1; k < radix; k++)
                TINE_VC(store)(to + k * pitch, is_last ? x[k] : TINE_VC(turned)(x[k], turns[k]));
        }
    }
}

TINE_INLINE void TINE_VC(sweep)(const TINE_VC(pass) * pass, int32_t first, int32_t vectors, const int radix) {
    if (pass->width == 1)
        TINE_VC(first_sweep)(*pass, first, vectors, radix);
    else if (pass->count == 1)
        TINE_VC(wide_sweep)(*pass, first, vectors, radix, 1);
    else if (TINE_VC(pairs) > 1 && vectors <= 4)
        TINE_VC(narrow_sweep)(*pass, first, vectors, radix);
    else
        TINE_VC(wide_sweep)(*pass, first, vectors, radix, 0);
}

#define TINE_DEFINE_SWEEP(radix)                                                                          \
    TINE_KERNEL void TINE_VC(sweep_##radix)(const TINE_VC(pass) * pass, int32_t first, int32_t vectors) { \
        TINE_VC(sweep)(pass, first, vectors, radix);                                                      \
    }
TINE_DEFINE_SWEEP(2)
TINE_DEFINE_SWEEP(3)
TINE_DEFINE_SWEEP(4)
TINE_DEFINE_SWEEP(5)

/* How far the lanes can go. */
TINE_INLINE int32_t TINE_VC(sweep_length)(const TINE_VC(pass) * pass) {
    return pass->width == 1 ? pass->count : pass->width;
}

/* The length is at least a vector. The tests of `points` let the C compiler drop the radices that a model
 * does not have. */
TINE_INLINE void TINE_VC(sweep_pass)(const TINE_VC(pass) * pass, int32_t points) {
    const int32_t radix = pass->radix, length = TINE_VC(sweep_length)(pass);
    const int32_t odd_power_of_two = points & -points & 0x2aaaaaaa;
    /* A last vector that would be partly filled overlaps the one before it instead. */
    for (int32_t first = 0, vectors = length / TINE_VC(pairs);;
         first = length - TINE_VC(pairs), vectors = 1) {
        if (points % 4 == 0 && radix == 4) TINE_VC(sweep_4)(pass, first, vectors);
        if (odd_power_of_two && radix == 2) TINE_VC(sweep_2)(pass, first, vectors);
        if (points % 3 == 0 && radix == 3) TINE_VC(sweep_3)(pass, first, vectors);
        if (points % 5 == 0 && radix == 5) TINE_VC(sweep_5)(pass, first, vectors);
        if (first + vectors * TINE_VC(pairs) == length) return;
    }
}

/* Any pass; the including file defines it. */
TINE_INLINE void TINE_VC(run_pass)(const TINE_VC(pass) * pass, int32_t points);

/* The radices of the passes multiply to `points`, with at most one 2, and their tables follow each other. The
 * passes write to `result` and `spare` in turn, so the input may lie in the one that `start` names. */
TINE_KERNEL void TINE_VC(transform)(int32_t points, int32_t passes, const int32_t *radices,
                                    const TINE_VC(part) * tables, const TINE_VC(part) * input,
                                    TINE_VC(part) * result, TINE_VC(part) * spare) {
    TINE_VC(pass) pass = {input, NULL, tables, 1, points, 1};
    TINE_NO_UNROLL
    for (; passes > 0; passes--) {
        pass.radix = *radices++;
        pass.count /= pass.radix;
        pass.to = passes % 2 ? result : spare;
        TINE_VC(run_pass)(&pass, points);
        pass.from = pass.to;
        pass.table += 2 * (pass.radix + (pass.radix - 1) * pass.count);
        pass.width *= pass.radix;
    }
}

TINE_INLINE TINE_VC(part) * TINE_VC(start)(int32_t passes, TINE_VC(part) * result, TINE_VC(part) * spare) {
    return passes % 2 ? spare : result;
}

#undef TINE_DEFINE_SWEEP
#undef TINE_VC_FACTOR
#undef TINE_VC

#endif
