/* The int8 matrix product. VMLADAV sums 16 products into an even register, so the eight of those hold a tile
 * of two rows by four columns. The steps of 16 along the depth are unrolled eight times, and entered part of
 * the way. The last step is predicated, so rows may have any length. */
#ifndef TINE_MULTIPLY_S8_H
#define TINE_MULTIPLY_S8_H

#include "assembly.h"
#include "gemm_s8.h"

/* With the offsets that the assembly uses. A tile ends by loading the first eight words at once. */
typedef struct {
    int32_t one, c_stride, a_advance;   /* 0 */
    const int8_t *weights, *c_end;      /* 12 */
    int32_t turns, zero_point;          /* 20 */
    uintptr_t finish, entry;            /* 28; code addresses, which the assembly sets */
    const int32_t *parameters;          /* 36 */
    const int8_t *a, *second_a;         /* 40 */
    int8_t *c;                          /* 48 */
    int32_t columns, min, max;          /* 52 */
    int32_t skipped_steps, last_length; /* 64 */
    int32_t panel_bytes;                /* 72 */
} tine_product_job;

/* clang-format off */

/* Where the steps begin, as an address to jump to, in r2. They have `size` bytes each and start at 3, and the loop's test
 * behind them has 6. */
#define TINE_FIND_ENTRY(size)    \
    "ldrd r0, r1, [r11, #64]\n"  \
    "vctp.8 r1\n"                \
    "adr.w r2, 3f\n"             \
    "movs r1, #" size "\n"       \
    "mla r2, r0, r1, r2\n"       \
    "cmp r0, #8\n"               \
    "ite eq\n"                   \
    "addeq r2, #7\n"             \
    "addne r2, #1\n"

#define TINE_LOAD_CLAMP "ldrd r0, r1, [r11, #56]\n vdup.32 q6, r0\n vdup.32 q7, r1\n"
#define TINE_CLAMP(x, zero_point) \
    "vadd.i32 " x ", " x ", " zero_point "\n vmax.s32 " x ", " x ", q6\n vmin.s32 " x ", " x ", q7\n"

/* q4 has the multipliers, q5 the right shifts and q3 the left ones. */
#define TINE_RESCALE_ANY(x) \
    "vshl.s32 " x ", " x ", q3\n vqrdmulh.s32 " x ", " x ", q4\n" TINE_ROUND_SHIFT(x, "q5", "q2")
/* If every lane shifts right, VQDMLAH by the 1 in r0 can take 1 from the negative ones. */
#define TINE_RESCALE_DOWN(x) \
    "vqrdmulh.s32 " x ", " x ", q4\n vqdmlah.s32 " x ", " x ", r0\n vrshl.s32 " x ", " x ", q5\n"
/* If negative results fall below the clamp as well, their ties do not matter. */
#define TINE_RESCALE_RECTIFIED(x) "vqrdmulh.s32 " x ", " x ", q4\n vrshl.s32 " x ", " x ", q5\n"

#define TINE_PAIR_COLUMN(first, second) \
    "vldrw.32 q2, [r5], #16\n vmladava.s8 " first ", q0, q2\n vmladava.s8 " second ", q1, q2\n"
#define TINE_PAIR_STEP                                            \
    TINE_PAIR_COLUMN("r0", "r8") TINE_PAIR_COLUMN("r2", "r10")    \
    TINE_PAIR_COLUMN("r4", "r12") TINE_PAIR_COLUMN("r6", "lr")

#define TINE_FINISH_PAIR(rescale, store)                                 \
    rescale("q0") TINE_CLAMP("q0", "r8") store " q0, [r1]\n add r1, r2\n" \
    rescale("q1") TINE_CLAMP("q1", "r8") store " q1, [r1]\n add r1, r2\n"
#define TINE_NEXT_PAIR "add r9, r4\n add r3, r4\n cmp r1, r6\n bcc 2b\n"

/* Loads a panel, of which r2 columns are left, and chooses how its tiles finish. */
#define TINE_START_PANEL \
    "ldr r0, [r11, #36]\n" \
    "vldrw.32 q0, [r0], #16\n" \
    "vldrw.32 q4, [r0], #16\n" \
    "vldrw.32 q5, [r0], #16\n" \
    "str r0, [r11, #36]\n" \
    "vstrw.32 q0, [sp]\n" \
    "vstrw.32 q0, [sp, #16]\n" \
    "ldrd r7, r8, [r11, #20]\n" \
    "ldrd r9, r3, [r11, #40]\n" \
    "sub r0, r2, #4\n" /* from here, negative if the panel is whole and every lane shifts right */ \
    "mvn r0, r0\n" \
    "vmaxv.s32 r0, q5\n" \
    "cmp r0, #0\n" \
    "bge 7f\n" \
    "ldr r0, [r11, #56]\n" \
    "adr.w r4, 4f\n" \
    "cmp r0, r8\n" \
    "bge 8f\n" \
    "adr.w r4, 5f\n" \
    "8: adds r4, #1\n" \
    "str r4, [r11, #28]\n"

/* r9 and r3 walk the rows, r5 the weights and r1 the result. r7 counts turns. The biases are on the stack, twice. */
TINE_ASSEMBLY tine_multiply_pairs_s8(TINE_IN_REGISTER tine_product_job *job) {
    __asm__(
        TINE_SAVE_REGISTERS
        "sub sp, #36\n"
        "mov r11, r0\n"
        TINE_LOAD_CLAMP
        TINE_FIND_ENTRY("56")
        "str r2, [r11, #32]\n"
        "ldr r5, [r11, #12]\n"
        "ldrd r1, r2, [r11, #48]\n"

        "1:" TINE_START_PANEL

        "2:" /* a tile */
        "ldm sp, {r0, r2, r4, r6, r8, r10, r12, lr}\n"
        "ldr pc, [r11, #32]\n"
        "3: .rept 8\n"
        "vldrb.8 q0, [r9], #16\n"
        "vldrb.8 q1, [r3], #16\n"
        TINE_PAIR_STEP
        ".endr\n"
        "subs.n r7, #1\n"
        "bgt.w 3b\n"
        "vpstt\n"
        "vldrbt.8 q0, [r9]\n"
        "vldrbt.8 q1, [r3]\n"
        TINE_PAIR_STEP
        "vmov q0[2], q0[0], r0, r4\n"
        "vmov q0[3], q0[1], r2, r6\n"
        "vmov q1[2], q1[0], r8, r12\n"
        "vmov q1[3], q1[1], r10, lr\n"
        "ldm r11, {r0, r2, r4, r5, r6, r7, r8, pc}\n"

        "7: vmov.i32 q0, #0\n" /* a panel of any other kind */
        "vmax.s32 q3, q5, q0\n"
        "vmin.s32 q5, q5, q0\n"
        "adr.w r4, 6f\n"
        "b 8b\n"

        "6: ldr r10, [r11, #52]\n"
        "vctp.32 r10\n"
        TINE_FINISH_PAIR(TINE_RESCALE_ANY, "vpst\n vstrbt.32")
        "ldr r10, [r11, #68]\n"
        "vctp.8 r10\n"
        TINE_NEXT_PAIR
        "b 9f\n"
        "5:" TINE_FINISH_PAIR(TINE_RESCALE_DOWN, "vstrb.32") TINE_NEXT_PAIR
        "b 9f\n"
        "4:" TINE_FINISH_PAIR(TINE_RESCALE_RECTIFIED, "vstrb.32") TINE_NEXT_PAIR

        "9: ldr r0, [r11, #72]\n" /* the next panel */
        "add r5, r0\n"
        "str r5, [r11, #12]\n"
        "ldrd r1, r2, [r11, #48]\n"
        "adds r1, #4\n"
        "subs r2, #4\n"
        "strd r1, r2, [r11, #48]\n"
        "bgt 1b\n"
        "add sp, #36\n"
        TINE_RESTORE_AND_RETURN);
}

#define TINE_ROW_COLUMN(sum) "vldrw.32 q1, [r5], #16\n vmladava.s8 " sum ", q0, q1\n"
#define TINE_ROW_STEP TINE_ROW_COLUMN("r0") TINE_ROW_COLUMN("r2") TINE_ROW_COLUMN("r4") TINE_ROW_COLUMN("r6")

/* The same for one row. r3 walks it, r5 the weights, r9 the parameters and r1 the result. r10 counts columns. */
TINE_ASSEMBLY tine_multiply_row_s8(TINE_IN_REGISTER tine_product_job *job) {
    __asm__(
        TINE_SAVE_REGISTERS
        "mov r11, r0\n"
        TINE_LOAD_CLAMP
        TINE_FIND_ENTRY("36")
        "mov r12, r2\n"
        "ldr r5, [r11, #12]\n"
        "ldrd r9, lr, [r11, #36]\n"
        "ldrd r1, r10, [r11, #48]\n"
        "b 2f\n"

        "1: vstrb.32 q0, [r1], #4\n"
        "2: ldm r9!, {r0, r2, r4, r6}\n"
        "ldrd r7, r8, [r11, #20]\n"
        "mov r3, lr\n"
        "bx r12\n"
        "3: .rept 8\n"
        "vldrb.8 q0, [r3], #16\n"
        TINE_ROW_STEP
        ".endr\n"
        "subs.n r7, #1\n"
        "bgt.w 3b\n"
        "vpst\n"
        "vldrbt.8 q0, [r3]\n"
        TINE_ROW_STEP
        "vldrw.32 q4, [r9], #16\n"
        "vmov q0[2], q0[0], r0, r4\n"
        "vldrw.32 q3, [r9], #16\n"
        "vmov q0[3], q0[1], r2, r6\n"
        "vmov.i32 q5, #0\n"
        "vmin.s32 q5, q5, q3\n"
        "vsub.i32 q3, q3, q5\n"
        TINE_RESCALE_ANY("q0")
        TINE_CLAMP("q0", "r8")
        "subs r10, #4\n"
        "bgt 1b\n"

        "add r10, #4\n"
        "vctp.32 r10\n"
        "vpst\n"
        "vstrbt.32 q0, [r1]\n"
        TINE_RESTORE_AND_RETURN);
}

/* clang-format on */

TINE_KERNEL void tine_multiply_s8(const tine_gemm_s8 *gemm, int32_t rows, const int8_t *a,
                                  const int8_t *weights, const int32_t *parameters, int8_t *c) {
    enum { STEP = TINE_S8_DEPTH_GROUP, UNROLLED = 8 };
    const int32_t whole_steps = (int32_t)((uint32_t)gemm->depth / STEP) - 1, paired = rows & ~1;
    tine_product_job job;
    job.turns = (int32_t)((uint32_t)(whole_steps + UNROLLED - 1) / UNROLLED);
    job.skipped_steps = tine_max(job.turns, 1) * UNROLLED - whole_steps;
    job.last_length = STEP - gemm->shortfall;
    job.zero_point = gemm->output.zero_point, job.min = gemm->output.min, job.max = gemm->output.max;
    if (paired < rows) {
        job.weights = weights, job.parameters = parameters, job.columns = gemm->columns;
        job.a = a + paired * gemm->a_stride, job.c = c + paired * gemm->c_stride;
        tine_multiply_row_s8(&job);
    }
    if (paired) {
        job.weights = weights, job.parameters = parameters, job.columns = gemm->columns;
        job.a = a, job.second_a = a + gemm->a_stride, job.a_advance = 2 * gemm->a_stride - whole_steps * STEP;
        job.c = c, job.c_end = c + paired * gemm->c_stride, job.c_stride = gemm->c_stride;
        job.one = 1, job.panel_bytes = TINE_S8_PANEL * gemm->depth;
        tine_multiply_pairs_s8(&job);
    }
}

#endif
