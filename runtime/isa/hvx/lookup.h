/* Tables on HVX; isa/portable/lookup.h has the contract.
 *
 * A vlut16 serves the lanes whose entry is among 16, all even or all odd, of a page of 256. Interpolation
 * takes one entry of each kind, so it finds both in a single pass through the table. */
#ifndef TINE_LOOKUP_H
#define TINE_LOOKUP_H

#include "halves.h"
#include "tables.h"

enum { TINE_PAGE = 256, TINE_WHOLE_PAGES = 2 * TINE_TABLE_MIDDLE / TINE_PAGE, TINE_ODD_ENTRY = 0x20 };

/* The entries that two vectors of halves want. */
typedef struct {
    tine_vb page, place; /* in the form that vlut16 matches, as if the entry were even */
} tine_entry_numbers;

TINE_INLINE tine_entry_numbers tine_split_entry_numbers(tine_halves first, tine_halves second) {
    const tine_vb low = Q6_Vb_vshuffe_VbVb(second, first);
    return (tine_entry_numbers){Q6_Vb_vshuffo_VbVb(second, first),
                                Q6_V_vor_VV(Q6_V_vand_VV(low, tine_vb_splat(0xc0)),
                                            Q6_V_vand_VV(Q6_Vub_vlsr_VubR(low, 1), tine_vb_splat(0x1f)))};
}

TINE_INLINE void tine_load_page(tine_table table, int32_t page, tine_halves *quarters) {
    const char *from = (const char *)table.entries + page * TINE_PAGE * table.output.bytes;
    if (table.output.bytes == 2) {
        TINE_UNROLL
        for (int i = 0; i < 4; i++) quarters[i] = tine_vb_load_aligned(from + i * TINE_HVX_BYTES);
        return;
    }
    TINE_UNROLL
    for (int i = 0; i < 2; i++) {
        const HVX_VectorPair wide = Q6_Wh_vunpack_Vb(tine_vb_load_aligned(from + i * TINE_HVX_BYTES));
        quarters[2 * i] = Q6_V_lo_W(wide);
        quarters[2 * i + 1] = Q6_V_hi_W(wide);
    }
}

/* Adds the page's even or odd entries to those found. Lanes whose place is of the other kind get nothing. */
TINE_INLINE HVX_VectorPair tine_search_page(HVX_VectorPair found, const tine_halves *quarters, tine_vb places,
                                            const int is_odd) {
    TINE_UNROLL
    for (int i = 0; i < 8; i++)
        found = Q6_Wh_vlut16or_WhVbVhR(found, places, quarters[i / 2], i / 2 * 4 + 2 * is_odd + i % 2);
    return found;
}

TINE_INLINE tine_vb tine_places_on(tine_entry_numbers numbers, int32_t page, const int is_odd) {
    const HVX_VectorPred is_here = Q6_Q_vcmp_eq_VbVb(numbers.page, tine_vb_splat(page));
    const tine_vb odd = Q6_V_vor_VV(numbers.place, tine_vb_splat(TINE_ODD_ENTRY));
    return is_odd ? Q6_V_vmux_QVV(is_here, odd, numbers.place) : Q6_V_vmux_QVV(is_here, numbers.place, odd);
}

/* Only two entries after the whole pages are ever used. */
TINE_INLINE tine_halves tine_last_entry(tine_table table, tine_halves numbers, const int is_odd) {
    enum { LAST = TINE_WHOLE_PAGES * TINE_PAGE };
    const int32_t entry =
        tine_read_step(table.output, table.entries, LAST + is_odd) + table.output.zero_point;
    return Q6_V_vand_QV(Q6_Q_vcmp_gt_VhVh(numbers, Q6_Vh_vsplat_R(LAST - 1)), Q6_Vh_vsplat_R(entry));
}

/* The two entries round a number, and the share of the upper one in Q15. */
typedef struct {
    tine_halves lower, upper, share;
} tine_neighbours;

TINE_INLINE tine_neighbours tine_neighbours_of(tine_halves x) {
    const tine_halves magnitude = Q6_Vh_vabs_Vh(x), zero = Q6_V_vzero();
    const tine_halves shift = Q6_Vuh_vsub_VuhVuh_sat(Q6_Vh_vsplat_R(9), Q6_Vuh_vcl0_Vuh(magnitude));
    const tine_halves distance = Q6_Vh_vaslacc_VhVhR(Q6_Vh_vlsr_VhVh(magnitude, shift), shift, 6);
    const tine_halves fraction = Q6_V_vand_VV(
        Q6_Vh_vasl_VhVh(magnitude, Q6_Vh_vsub_VhVh(Q6_Vh_vsplat_R(15), shift)), Q6_Vh_vsplat_R(INT16_MAX));
    const HVX_VectorPred is_negative = Q6_Q_vcmp_gt_VhVh(zero, x);
    const tine_halves lower = Q6_Vh_vadd_VhVh(Q6_Vh_vsplat_R(TINE_TABLE_MIDDLE),
                                              Q6_V_vmux_QVV(is_negative, Q6_V_vnot_V(distance), distance));
    return (tine_neighbours){
        lower, Q6_Vh_vadd_VhVh(lower, Q6_Vh_vsplat_R(1)),
        Q6_V_vmux_QVV(is_negative, Q6_Vh_vsub_VhVh(Q6_Vh_vsplat_R(INT16_MIN), fraction), fraction)};
}

/* The shares are unsigned, since either may be 1. */
TINE_INLINE tine_halves tine_blend_entries(tine_neighbours at, tine_halves even, tine_halves odd) {
    const tine_halves one = Q6_Vh_vsplat_R(1), rest = Q6_Vh_vsub_VhVh(Q6_Vh_vsplat_R(INT16_MIN), at.share);
    const HVX_VectorPred lower_is_odd = Q6_Q_vcmp_eq_VhVh(Q6_V_vand_VV(at.lower, one), one);
    const HVX_VectorPair sums =
        Q6_Ww_vadd_WwWw(Q6_Ww_vmpy_VhVuh(Q6_V_vmux_QVV(lower_is_odd, odd, even), rest),
                        Q6_Ww_vmpy_VhVuh(Q6_V_vmux_QVV(lower_is_odd, even, odd), at.share));
    return Q6_Vh_vasr_VwVwR_rnd_sat(Q6_V_hi_W(sums), Q6_V_lo_W(sums), 15);
}

/* Each of these two replaces two vectors of steps with their results' stored numbers. */
TINE_INLINE void tine_interpolate_halves(tine_table table, tine_halves *x) {
    const tine_neighbours first = tine_neighbours_of(x[0]), second = tine_neighbours_of(x[1]);
    const tine_entry_numbers even_numbers = tine_split_entry_numbers(first.upper, second.upper),
                             odd_numbers = tine_split_entry_numbers(first.lower, second.lower);
    HVX_VectorPair even =
        Q6_W_vcombine_VV(tine_last_entry(table, second.upper, 0), tine_last_entry(table, first.upper, 0));
    HVX_VectorPair odd =
        Q6_W_vcombine_VV(tine_last_entry(table, second.lower, 1), tine_last_entry(table, first.lower, 1));
    TINE_NO_UNROLL
    for (int32_t page = 0; page < TINE_WHOLE_PAGES; page++) {
        tine_halves quarters[4];
        tine_load_page(table, page, quarters);
        even = tine_search_page(even, quarters, tine_places_on(even_numbers, page, 0), 0);
        odd = tine_search_page(odd, quarters, tine_places_on(odd_numbers, page, 1), 1);
    }
    x[0] = tine_blend_entries(first, Q6_V_lo_W(even), Q6_V_lo_W(odd));
    x[1] = tine_blend_entries(second, Q6_V_hi_W(even), Q6_V_hi_W(odd));
}

TINE_INLINE void tine_look_up_halves(tine_table table, tine_halves *x) {
    const tine_halves offset = Q6_Vh_vsplat_R(table.input.zero_point + 128);
    const tine_halves first = Q6_Vh_vadd_VhVh(x[0], offset), second = Q6_Vh_vadd_VhVh(x[1], offset);
    const tine_vb kinds =
        Q6_V_vand_VV(Q6_Vh_vasl_VhR(Q6_Vb_vshuffe_VbVb(second, first), 5), tine_vb_splat(TINE_ODD_ENTRY));
    const tine_vb places = Q6_V_vor_VV(tine_split_entry_numbers(first, second).place, kinds);
    tine_halves quarters[4];
    tine_load_page(table, 0, quarters);
    const HVX_VectorPair found =
        tine_search_page(tine_search_page(tine_no_products(), quarters, places, 0), quarters, places, 1);
    x[0] = Q6_V_lo_W(found);
    x[1] = Q6_V_hi_W(found);
}

TINE_INLINE void tine_look_up_row(tine_table table, int32_t count, const void *input, void *output) {
    enum { WORTH_VECTORS = 8 };
    if (table.in_stride != 1 || table.out_stride != 1 || count < WORTH_VECTORS) {
        tine_look_up_singly(table, count, input, output);
        return;
    }
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 2 * TINE_HALVES) {
        const int32_t lanes = tine_min(count - i, 2 * TINE_HALVES), first = tine_min(lanes, TINE_HALVES);
        const int32_t next = lanes > first ? first : 0; /* a lone first vector is also the second */
        tine_halves x[2] = {tine_read_halves(table.input, input, i, first),
                            tine_read_halves(table.input, input, i + next, lanes - next)};
        if (table.input.bytes == 2)
            tine_interpolate_halves(table, x);
        else
            tine_look_up_halves(table, x);
        tine_hvx_store_halves(table.output, output, i, x[0], first);
        tine_hvx_store_halves(table.output, output, i + next, x[1], lanes - next);
    }
}

#endif
