/* From the 32-bit sums of sweeps.h to a wide layer's output, where they fit 32 bits with their bias. */
#ifndef TINE_FINISH_WIDE_H
#define TINE_FINISH_WIDE_H

#include "assembly.h"
#include "wide_sums.h"

/* The assembly loads this in one piece. */
typedef struct {
    const int32_t *parameters;
    int32_t parameter_stride, output_stride; /* from row to row, in bytes */
    int32_t columns, zero_point, min, max;
} tine_wide_finish;

/* The sums are [columns / 4][rows][4]. */
typedef void tine_finisher(const tine_wide_finish *finish, const int32_t *sums, void *output);

/* tine_rescale_wide is a truncating high multiply between two shifts. The first is left by shift + 1, if that
 * is positive, so that the second always has a bit to round; where it saturates, so does the output. The
 * rounded multiplier goes into the upper halves of a vector of zeros.
 *
 *   q1 the biases   q2 the multipliers   q3, q4 the two shifts   q5, q6 the bounds   r2, r5 the rows */
/* clang-format off */
#define TINE_FINISH_ROW(store) \
    "vldrw.32 q0, [r1], #16\n vadd.i32 q0, q0, q1\n vqshl.s32 q0, q0, q3\n vqdmulh.s32 q0, q0, q2\n" \
    "vrshl.s32 q0, q0, q4\n vadd.i32 q0, q0, r7\n vmax.s32 q0, q0, q5\n vmin.s32 q0, q0, q6\n" store "\n"

#define TINE_FINISHER(name, rows) \
    TINE_ASSEMBLY name(TINE_IN_REGISTER const tine_wide_finish *finish, TINE_IN_REGISTER const int32_t *sums, \
                       TINE_IN_REGISTER void *output) { \
        __asm__("push {r4-r9, lr}\n vpush {d8-d13}\n ldm r0, {r3-r9}\n" \
                "vdup.32 q5, r8\n vdup.32 q6, r9\n vmov.i32 q2, #0\n movs r0, #1\n add r5, r2\n" \
                "add r8, r3, r4\n add r9, r8, r4\n add r4, r9\n" \
                "dlstp.32 lr, r6\n" \
                "1: vldrw.32 q0, [r3], #16\n vldrw.32 q1, [r8], #16\n vsli.32 q1, q0, #16\n" \
                "vldrw.32 q0, [r9], #16\n vqrshrnt.s32 q2, q0, #16\n" \
                "vldrw.32 q4, [r4], #16\n vadd.i32 q3, q4, r0\n vqshlu.s32 q3, q3, #0\n vsub.i32 q4, q4, q3\n" \
                rows "letp lr, 1b\n" \
                "vpop {d8-d13}\n pop {r4-r9, pc}\n"); \
    }

TINE_FINISHER(tine_finish_row_s8, TINE_FINISH_ROW("vstrb.32 q0, [r2], #4"))
TINE_FINISHER(tine_finish_row_s16, TINE_FINISH_ROW("vstrh.32 q0, [r2], #8"))
TINE_FINISHER(tine_finish_pair_s8, TINE_FINISH_ROW("vstrb.32 q0, [r2], #4") TINE_FINISH_ROW("vstrb.32 q0, [r5], #4"))
TINE_FINISHER(tine_finish_pair_s16, TINE_FINISH_ROW("vstrh.32 q0, [r2], #8") TINE_FINISH_ROW("vstrh.32 q0, [r5], #8"))
/* clang-format on */

/* Of one row, or else of two. */
TINE_INLINE tine_finisher *tine_finisher_for(int32_t bytes, int32_t rows) {
    if (bytes == 1) return rows == 1 ? tine_finish_row_s8 : tine_finish_pair_s8;
    return rows == 1 ? tine_finish_row_s16 : tine_finish_pair_s16;
}

/* Columns whose sums wait on the stack. */
enum { TINE_SWEPT_COLUMNS = 64 };

#endif
