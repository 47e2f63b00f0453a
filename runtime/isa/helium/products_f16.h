/* The sums of the FP16 matrix product by vfma; isa/portable/products_f16.h has the contract. */
#ifndef TINE_PRODUCTS_F16_H
#define TINE_PRODUCTS_F16_H

#include "assembly.h"
#include "finish_f16.h"

/* The assembly knows this layout. */
typedef struct {
    int32_t depth, row_bytes;
} tine_tile_job_f16;

typedef void tine_tile_f16(const tine_f16 *a, const tine_f16 *weights, float *sums,
                           const tine_tile_job_f16 *job);

/* r0, r4 and r5 walk the rows, and r1 the weights; r3 is the depth that is left, and r10 is 0 once
 * the sums have a value. Row i sums a chunk into q(2i) and q(2i + 1), and q6 and q7 hold weights. Loads
 * alternate with multiplies, which they overlap. In half a panel, the second vector's instructions drop out.
 */
/* clang-format off */
#define TINE_KEPT(code) code
#define TINE_DROPPED(code)

#define TINE_STEP_F16(MORE_ROWS, WIDE, multiply) \
    "ldrh r6, [r0], #2\n vldrh.16 q6, [r1], #16\n" multiply " q0, q6, r6\n" \
    WIDE("vldrh.16 q7, [r1], #16\n" multiply " q1, q7, r6\n") \
    MORE_ROWS("ldrh r7, [r4], #2\n" multiply " q2, q6, r7\n ldrh r6, [r5], #2\n" multiply " q4, q6, r6\n" \
              WIDE(multiply " q3, q7, r7\n" multiply " q5, q7, r6\n"))

#define TINE_START_SUM(q, offset) \
    TINE_WIDEN_EVEN("q6", q) "vstrw.32 q6, [r2, #" offset "]\n" \
    TINE_WIDEN_ODD("q7", q) "vstrw.32 q7, [r2, #" offset " + 16]\n"
#define TINE_ADD_TO_PART(WIDEN, q, offset) \
    "vldrw.32 q7, [r2, #" offset "]\n" WIDEN("q6", q) "vadd.f32 q6, q6, q7\n vstrw.32 q6, [r2, #" offset "]\n"
#define TINE_ADD_TO_SUM(q, offset) \
    TINE_ADD_TO_PART(TINE_WIDEN_EVEN, q, offset) TINE_ADD_TO_PART(TINE_WIDEN_ODD, q, offset " + 16")
#define TINE_EACH_SUM(MORE_ROWS, WIDE, DO) \
    DO("q0", "0") WIDE(DO("q1", "32")) MORE_ROWS(DO("q2", "64") DO("q4", "128") WIDE(DO("q3", "96") DO("q5", "160")))

#define TINE_TILE_F16(name, MORE_ROWS, WIDE) \
    TINE_ASSEMBLY name(TINE_IN_REGISTER const tine_f16 *a, TINE_IN_REGISTER const tine_f16 *weights, \
                       TINE_IN_REGISTER float *sums, TINE_IN_REGISTER const tine_tile_job_f16 *job) { \
        __asm__(TINE_SAVE_REGISTERS "ldrd r3, r6, [r3]\n adds r4, r0, r6\n adds r5, r4, r6\n mov r10, r2\n" \
            "1: sub r8, r3, #1\n usat r8, #5, r8\n" /* the chunk's steps after its first */ \
            TINE_STEP_F16(MORE_ROWS, WIDE, "vmul.f16") \
            "lsr r9, r8, #2\n wls lr, r9, 3f\n 2: .rept 4\n" TINE_STEP_F16(MORE_ROWS, WIDE, "vfma.f16") ".endr\n le lr, 2b\n" \
            "3: and r9, r8, #3\n wls lr, r9, 5f\n 4:" TINE_STEP_F16(MORE_ROWS, WIDE, "vfma.f16") "le lr, 4b\n" \
            "5: cmp r10, #0\n beq 6f\n" TINE_EACH_SUM(MORE_ROWS, WIDE, TINE_START_SUM) "mov r10, #0\n b 7f\n" \
            "6:" TINE_EACH_SUM(MORE_ROWS, WIDE, TINE_ADD_TO_SUM) \
            "7: subs r3, #32\n bgt 1b\n" TINE_RESTORE_AND_RETURN); \
    }

TINE_TILE_F16(tine_three_rows_f16, TINE_KEPT, TINE_KEPT)
TINE_TILE_F16(tine_one_row_f16, TINE_DROPPED, TINE_KEPT)
TINE_TILE_F16(tine_three_short_rows_f16, TINE_KEPT, TINE_DROPPED)
TINE_TILE_F16(tine_one_short_row_f16, TINE_DROPPED, TINE_DROPPED)
/* clang-format on */

TINE_KERNEL void tine_products_f16(int32_t rows, int32_t width, int32_t depth, const tine_patch_f16 *a,
                                   int32_t a_stride, const tine_f16 *weights, float *sums) {
    const tine_tile_job_f16 job = {depth, a_stride * (int32_t)sizeof *a};
    tine_tile_f16 *const three = width == TINE_F16_PANEL ? tine_three_rows_f16 : tine_three_short_rows_f16;
    tine_tile_f16 *const one = width == TINE_F16_PANEL ? tine_one_row_f16 : tine_one_short_row_f16;
    int32_t i = 0;
    TINE_NO_UNROLL
    for (; rows - i >= 3; i += 3) three(a + i * a_stride, weights, sums + i * TINE_F16_PANEL, &job);
    TINE_NO_UNROLL
    for (; i < rows; i++) one(a + i * a_stride, weights, sums + i * TINE_F16_PANEL, &job);
}

#endif
