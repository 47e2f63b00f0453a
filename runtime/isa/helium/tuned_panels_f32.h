/* The float32 product's whole panels on Helium; the portable file of this name has the contract. */
#ifndef TINE_TUNED_PANELS_F32_H
#define TINE_TUNED_PANELS_F32_H

#include "assembly.h"
#include "layers_f32.h"

enum { TINE_TUNED_COLUMNS = __ARM_FEATURE_MVE >> 1 ? TINE_F32_PANEL : 0 };

/* The assembly knows these offsets. Distances count bytes. */
typedef struct {
    int32_t rounds, single_steps, b_step; /* 0: a round is eight steps of the depth in a packed panel */
    int32_t row_length, b_turn;           /* 12: from the end of one panel to the start of the next */
    int32_t first, end;                   /* 20: the columns' places in a row of c */
    const float *scales, *bias;           /* 28 */
    const float *residual;                /* 36 */
    int32_t residual_stride;              /* 40 */
    int32_t has_low;                      /* 44 */
    float low;                            /* 48 */
    int32_t has_high;                     /* 52 */
    float high;                           /* 56 */
    int32_t a_stride, c_stride;           /* 60 */
} tine_panels_job;

/* One to three rows, across consecutive panels. */
typedef void tine_rows_f32(const float *a, const void *b, float *c, const tine_panels_job *job);

#if __ARM_FEATURE_MVE & 2

/* r0 to r2 walk the rows, r3 the weights and r10 the output; r11 is the job, and r12 the panel's place. Row i
 * sums into q(2i) and q(2i + 1), and q6 and q7 hold weights. vfma takes its scalar from a core register, and
 * ldrd or ldm fills several of those at once. Loads alternate with multiplies, which they overlap. */
/* clang-format off */
#define TINE_ROWS_1(first, second, third) first
#define TINE_ROWS_2(first, second, third) first second
#define TINE_ROWS_3(first, second, third) first second third
#define TINE_EACH_ROW(ROWS, DO) ROWS(DO("q0", "q1"), DO("q2", "q3"), DO("q4", "q5"))

#define TINE_LOAD_F32(q) "vldrw.32 " q ", [r3], #16\n"
#define TINE_LOAD_W8(q) "vldrb.s32 " q ", [r3], #4\n vcvt.f32.s32 " q ", " q "\n"

/* One step of the depth, with these scalars. A row's `fetch` comes before its first multiply. */
#define TINE_STEP(ROWS, LOAD, fetch0, x0, fetch1, x1, fetch2, x2) \
    LOAD("q6") ROWS(fetch0 "vfma.f32 q0, q6, " x0 "\n" LOAD("q7"), fetch1 "vfma.f32 q2, q6, " x1 "\n", \
                    fetch2 "vfma.f32 q4, q6, " x2 "\n") \
    ROWS("vfma.f32 q1, q7, " x0 "\n", "vfma.f32 q3, q7, " x1 "\n", "vfma.f32 q5, q7, " x2 "\n")

#define TINE_ROUND_OF_ONE(ROWS, LOAD) \
    "ldm r0!, {r1, r2, r4-r9}\n .irp x, r1, r2, r4, r5, r6, r7, r8, r9\n" TINE_STEP(ROWS, LOAD, "", "\\x", , , , ) ".endr\n"
#define TINE_ROUND_OF_PAIRS(ROWS, LOAD) \
    ".rept 4\n" \
    TINE_STEP(ROWS, LOAD, "ldrd r4, r5, [r0], #8\n", "r4", "ldrd r6, r7, [r1], #8\n", "r6", "ldrd r8, r9, [r2], #8\n", "r8") \
    TINE_STEP(ROWS, LOAD, "", "r5", "", "r7", "", "r9") ".endr\n"

#define TINE_LOAD_COLUMNS "vldrw.32 q6, [r4]\n vldrw.32 q7, [r4, #16]\n"
#define TINE_CLEAR(x, y) "vmov.i32 " x ", #0\n vmov.i32 " y ", #0\n"
#define TINE_START_AT_BIAS(x, y) "vldrw.32 " x ", [r4]\n vldrw.32 " y ", [r4, #16]\n"
#define TINE_SCALE(x, y) "vmul.f32 " x ", " x ", q6\n vmul.f32 " y ", " y ", q7\n"
#define TINE_ADD(x, y) "vadd.f32 " x ", " x ", q6\n vadd.f32 " y ", " y ", q7\n"
#define TINE_ADD_RESIDUAL(x, y) TINE_LOAD_COLUMNS "add r4, r5\n" TINE_ADD(x, y)
#define TINE_KEEP(x, greater, lesser) "vcmp.f32 gt, " greater ", " lesser "\n vpsel " x ", q6, " x "\n"
#define TINE_AT_LEAST(x, y) TINE_KEEP(x, "q6", x) TINE_KEEP(y, "q6", y)
#define TINE_AT_MOST(x, y) TINE_KEEP(x, x, "q6") TINE_KEEP(y, y, "q6")
#define TINE_STORE(x, y) "vstrw.32 " x ", [r4]\n vstrw.32 " y ", [r4, #16]\n add r4, r5\n"

/* Float weights add to the bias. The sums of int8 weights are scaled before they get it. */
#define TINE_BEGIN_F32(ROWS) \
    "ldr r4, [r11, #32]\n cbnz r4, 8f\n" TINE_EACH_ROW(ROWS, TINE_CLEAR) "b 9f\n" \
    "8: add r4, r12\n" TINE_EACH_ROW(ROWS, TINE_START_AT_BIAS) "9:"
#define TINE_END_F32(ROWS)
#define TINE_BEGIN_W8(ROWS) TINE_EACH_ROW(ROWS, TINE_CLEAR)
#define TINE_END_W8(ROWS) \
    "ldrd r4, r5, [r11, #28]\n add r4, r12\n" TINE_LOAD_COLUMNS TINE_EACH_ROW(ROWS, TINE_SCALE) \
    "cbz r5, 9f\n add r4, r5, r12\n" TINE_LOAD_COLUMNS TINE_EACH_ROW(ROWS, TINE_ADD) "9:"

#define TINE_ROWS_F32(name, ROWS, ROUND, FORM) \
    TINE_ASSEMBLY name(TINE_IN_REGISTER const float *a, TINE_IN_REGISTER const void *b, TINE_IN_REGISTER float *c, \
                       TINE_IN_REGISTER const tine_panels_job *job) { \
        __asm__(TINE_SAVE_REGISTERS "mov r10, r2\n mov r11, r3\n mov r3, r1\n ldr r12, [r11, #20]\n" \
            ROWS("", "ldr r4, [r11, #60]\n adds r1, r0, r4\n", "adds r2, r1, r4\n") \
            "1:" TINE_BEGIN_##FORM(ROWS) \
            "ldr r4, [r11]\n wls lr, r4, 3f\n 2:" ROUND(ROWS, TINE_LOAD_##FORM) "le lr, 2b\n" \
            "3: ldrd r4, r5, [r11, #4]\n wls lr, r4, 5f\n" \
            "4:" TINE_STEP(ROWS, TINE_LOAD_##FORM, "ldr r4, [r0], #4\n", "r4", "ldr r6, [r1], #4\n", "r6", \
                           "ldr r8, [r2], #4\n", "r8") "add r3, r5\n le lr, 4b\n" \
            "5:" TINE_END_##FORM(ROWS) \
            "ldrd r4, r5, [r11, #36]\n cbz r4, 9f\n add r4, r12\n" TINE_EACH_ROW(ROWS, TINE_ADD_RESIDUAL) \
            "9: ldrd r4, r5, [r11, #44]\n cbz r4, 9f\n vdup.32 q6, r5\n" TINE_EACH_ROW(ROWS, TINE_AT_LEAST) \
            "9: ldrd r4, r5, [r11, #52]\n cbz r4, 9f\n vdup.32 q6, r5\n" TINE_EACH_ROW(ROWS, TINE_AT_MOST) \
            "9: ldr r5, [r11, #64]\n add r4, r10, r12\n" TINE_EACH_ROW(ROWS, TINE_STORE) \
            "add r4, r11, #12\n ldm r4, {r4-r7}\n" ROWS("subs r0, r4\n", "subs r1, r4\n", "subs r2, r4\n") \
            "add r3, r5\n add r12, #32\n cmp r12, r7\n bne 1b\n" TINE_RESTORE_AND_RETURN); \
    }

TINE_ROWS_F32(tine_one_row_f32, TINE_ROWS_1, TINE_ROUND_OF_ONE, F32)
TINE_ROWS_F32(tine_two_rows_f32, TINE_ROWS_2, TINE_ROUND_OF_PAIRS, F32)
TINE_ROWS_F32(tine_three_rows_f32, TINE_ROWS_3, TINE_ROUND_OF_PAIRS, F32)
TINE_ROWS_F32(tine_one_row_w8, TINE_ROWS_1, TINE_ROUND_OF_ONE, W8)
TINE_ROWS_F32(tine_two_rows_w8, TINE_ROWS_2, TINE_ROUND_OF_PAIRS, W8)
TINE_ROWS_F32(tine_three_rows_w8, TINE_ROWS_3, TINE_ROUND_OF_PAIRS, W8)
/* clang-format on */

TINE_INLINE tine_rows_f32 *tine_kernel_for_rows(int32_t rows, const int is_w8) {
    if (rows > 2) return is_w8 ? tine_three_rows_w8 : tine_three_rows_f32;
    if (rows > 1) return is_w8 ? tine_two_rows_w8 : tine_two_rows_f32;
    return is_w8 ? tine_one_row_w8 : tine_one_row_f32;
}

#else

TINE_INLINE tine_rows_f32 *tine_kernel_for_rows(int32_t rows, const int is_w8) {
    (void)rows, (void)is_w8;
    return NULL;
}

#endif

TINE_INLINE void tine_tuned_panels(const tine_gemm_f32 *gemm, int32_t rows, int32_t columns, const float *a,
                                   const void *b, const float *scales, const float *bias,
                                   const float *residual, float *c, const int is_w8) {
    enum { CACHED_BYTES = 8192 }; /* of weights, which serve all the rows before the next ones do */
    const int32_t size = is_w8 ? 1 : 4, depth = gemm->depth, stride = gemm->strides.b,
                  width = TINE_F32_PANEL * size;
    tine_panels_job job = {.rounds = stride ? 0 : depth >> 3,
                           .single_steps = stride ? depth : depth & 7,
                           .b_step = stride ? stride * size - width : 0,
                           .row_length = 4 * depth,
                           .b_turn = stride ? width - depth * stride * size : 0,
                           .scales = scales,
                           .bias = bias,
                           .residual_stride = 4 * gemm->strides.residual,
                           .has_low = tine_bits_of(gemm->low) != tine_bits_of(-TINE_INFINITY),
                           .low = gemm->low,
                           .has_high = tine_bits_of(gemm->high) != tine_bits_of(TINE_INFINITY),
                           .high = gemm->high,
                           .a_stride = 4 * gemm->strides.a,
                           .c_stride = 4 * gemm->strides.c};
    const int32_t block =
        rows > TINE_F32_TILE_ROWS ? (CACHED_BYTES / (depth * width + 1) + 1) * TINE_F32_PANEL : columns;
    for (int32_t column = 0; column < columns; column += block) {
        const void *weights = tine_weights_at(b, stride ? column : column * depth, is_w8);
        job.first = 4 * column;
        job.end = 4 * tine_min(column + block, columns);
        for (int32_t row = 0; row < rows; row += TINE_F32_TILE_ROWS) {
            job.residual = tine_advance(residual, row * gemm->strides.residual);
            tine_kernel_for_rows(rows - row, is_w8)(a + row * gemm->strides.a, weights,
                                                    c + row * gemm->strides.c, &job);
        }
    }
}

#endif
