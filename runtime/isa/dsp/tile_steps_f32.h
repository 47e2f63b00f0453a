/* The inner loop of the float32 product, for packed panels; the portable file of this name has the contract.
 * vldm loads a number a cycle, but only into consecutive registers, which an operand cannot ask for. So the
 * registers are fixed, and the sums come and go through memory.
 *
 *   s0-s15 the sums, a row after a row    s16-s23 two steps' weights    s24-s31 each row's two numbers */
#ifndef TINE_TILE_STEPS_F32_H
#define TINE_TILE_STEPS_F32_H

#include "lanes.h"

// clang-format off
#define TINE_WEIGHTS_F32 "vldm %[b]!, {s16-s23}\n"

#define TINE_TWO_W8(first, second)              \
    "ldrsb %[x], [%[b]], #1\n"                  \
    "ldrsb %[y], [%[b]], #1\n"                  \
    "vmov  " #first ", " #second ", %[x], %[y]\n" \
    "vcvt.f32.s32 " #first ", " #first "\n"     \
    "vcvt.f32.s32 " #second ", " #second "\n"
#define TINE_WEIGHTS_W8 \
    TINE_TWO_W8(s16, s17) TINE_TWO_W8(s18, s19) TINE_TWO_W8(s20, s21) TINE_TWO_W8(s22, s23)

#define TINE_FMA(sum, x, weight) "vfma.f32 " #sum ", " #x ", " #weight "\n"
#define TINE_ROW_F32(row, x, y, a, b, c, d)                                                     \
    "vldm %[" #row "]!, {" #x ", " #y "}\n"                                                     \
    TINE_FMA(a, x, s16) TINE_FMA(b, x, s17) TINE_FMA(c, x, s18) TINE_FMA(d, x, s19)             \
    TINE_FMA(a, y, s20) TINE_FMA(b, y, s21) TINE_FMA(c, y, s22) TINE_FMA(d, y, s23)

#define TINE_ROWS_1 TINE_ROW_F32(a0, s24, s25, s0, s1, s2, s3)
#define TINE_ROWS_2 TINE_ROWS_1 TINE_ROW_F32(a1, s26, s27, s4, s5, s6, s7)
#define TINE_ROWS_4                                          \
    TINE_ROWS_2 TINE_ROW_F32(a2, s28, s29, s8, s9, s10, s11) \
    TINE_ROW_F32(a3, s30, s31, s12, s13, s14, s15)

/* A lone row has room for longer loads. */
#define TINE_LONE_STEP(x, a, b, c, d) \
    TINE_FMA(s0, x, a) TINE_FMA(s1, x, b) TINE_FMA(s2, x, c) TINE_FMA(s3, x, d)
#define TINE_FOUR_LONE_STEPS(w, x, y, z)                                        \
    "vldm %[b]!, {s16-s31}\n"                                                   \
    TINE_LONE_STEP(w, s16, s17, s18, s19) TINE_LONE_STEP(x, s20, s21, s22, s23) \
    TINE_LONE_STEP(y, s24, s25, s26, s27) TINE_LONE_STEP(z, s28, s29, s30, s31)
#define TINE_LONE_ROW \
    "vldm %[a0]!, {s8-s15}\n" TINE_FOUR_LONE_STEPS(s8, s9, s10, s11) TINE_FOUR_LONE_STEPS(s12, s13, s14, s15)

/* Not .rept, since compilers count the lines to keep their constants within reach. */
#define TINE_TWICE(text) text text

#define TINE_SWEEP(registers, round)                                                                    \
    __asm__ volatile("vldm %[sums], " registers "\n"                                                    \
                     "1:\n" round                                                                           \
                     "subs %[rounds], %[rounds], #1\n"                                                  \
                     "bne  1b\n"                                                                        \
                     "vstm %[sums], " registers "\n"                                                    \
                     : [a0] "+&r"(row[0]), [a1] "+&r"(row[1]), [a2] "+&r"(row[2]), [a3] "+&r"(row[3]),  \
                       [b] "+&r"(b), [rounds] "+&r"(rounds), [x] "=&r"(x), [y] "=&r"(y)                 \
                     : [sums] "r"(sums)                                                                 \
                     : "cc", "memory", "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d9",      \
                       "d10", "d11", "d12", "d13", "d14", "d15")
// clang-format on

TINE_INLINE int32_t tine_tuned_steps(tine_vf (*tile)[TINE_F32_TILE_VECTORS], const int rows, int32_t depth,
                                     const float *a, int32_t a_stride, const void *b, const int is_w8) {
#if defined __ARM_FP && !defined TINE_SMALL_CODE
    const int32_t steps = rows == 1 && !is_w8 ? 8 : 4; /* of a round */
    int32_t rounds = depth / steps, x, y;
    if (rounds == 0) return 0;
    const float *row[4];
    TINE_UNROLL
    for (int i = 0; i < 4; i++) row[i] = a + (i < rows ? i : 0) * a_stride;
    float sums[4][TINE_F32_TILE_VECTORS]; /* a copy, so that the tile can otherwise stay in registers */
    TINE_UNROLL
    for (int i = 0; i < 4 * rows; i++) sums[i / 4][i % 4] = tile[i / 4][i % 4];
    if (rows == 1 && is_w8) TINE_SWEEP("{s0-s3}", TINE_TWICE(TINE_WEIGHTS_W8 TINE_ROWS_1));
    if (rows == 2 && is_w8) TINE_SWEEP("{s0-s7}", TINE_TWICE(TINE_WEIGHTS_W8 TINE_ROWS_2));
    if (rows == 4 && is_w8) TINE_SWEEP("{s0-s15}", TINE_TWICE(TINE_WEIGHTS_W8 TINE_ROWS_4));
    if (rows == 1 && !is_w8) TINE_SWEEP("{s0-s3}", TINE_LONE_ROW);
    if (rows == 2 && !is_w8) TINE_SWEEP("{s0-s7}", TINE_TWICE(TINE_WEIGHTS_F32 TINE_ROWS_2));
    if (rows == 4 && !is_w8) TINE_SWEEP("{s0-s15}", TINE_TWICE(TINE_WEIGHTS_F32 TINE_ROWS_4));
    TINE_UNROLL
    for (int i = 0; i < 4 * rows; i++) tile[i / 4][i % 4] = sums[i / 4][i % 4];
    return depth & -steps;
#else
    (void)tile, (void)rows, (void)depth, (void)a, (void)a_stride, (void)b, (void)is_w8;
    return 0;
#endif
}

#endif
