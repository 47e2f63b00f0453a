/* Depthwise layers, 16 channels at a time. Helium cannot multiply and accumulate two vectors, nor widen while
 * it adds, so the products of two taps are summed in 16 bits before they are widened. The portable file of
 * this name states the contract. */
#ifndef TINE_DEPTHWISE_LINE_S8_H
#define TINE_DEPTHWISE_LINE_S8_H

#include "assembly.h"
#include "line_s8.h"

/* clang-format off */

/* q0 to q3 sum channels 0, 1, 2 and 3 of each four. r9 has the group's filters, r12 the channels that are left, lr the
 * group's bytes, r10 the output and r11 32768. */

/* VQDMLAH by 32768 adds each lane's upper half. */
#define TINE_WIDEN(products, lower, upper)             \
    "vqdmlah.s32 " upper ", " products ", r11\n"       \
    "vmovlb.s16 " products ", " products "\n"          \
    "vadd.i32 " lower ", " lower ", " products "\n"
#define TINE_ACCUMULATE TINE_WIDEN("q6", "q0", "q2") TINE_WIDEN("q7", "q1", "q3")

#define TINE_FIRST_TAP(input, weights) \
    "vldrb.8 q4, " input "\n"          \
    "vldrw.32 q5, " weights "\n"       \
    "vmullb.s8 q6, q4, q5\n"           \
    "vmullt.s8 q7, q4, q5\n"

/* No register is left for a product, so the input is loaded twice. */
#define TINE_SECOND_TAP(input, step, weights) \
    "vldrb.8 q4, " input "\n"                 \
    "vldrw.32 q5, " weights "\n"              \
    "vmullb.s8 q4, q4, q5\n"                  \
    "vadd.i16 q6, q6, q4\n"                   \
    "vldrb.8 q4, " input step "\n"            \
    "vmullt.s8 q4, q4, q5\n"                  \
    "vadd.i16 q7, q7, q4\n"

#define TINE_FOR_EACH_SUM(work) work("q0", "0") work("q1", "16") work("q2", "32") work("q3", "48")
#define TINE_LOAD_BIAS(x, at) "vldrw.32 " x ", [r9, #" at "]\n"
#define TINE_MULTIPLY_HIGH(x, at)              \
    "vldrw.32 q4, [r9, #64 + " at "]\n"        \
    "vqrdmulh.s32 " x ", " x ", q4\n"          \
    "vldrw.32 q5, [r9, #128 + " at "]\n"
#define TINE_SCALE_RECTIFIED(x, at) TINE_MULTIPLY_HIGH(x, at) "vrshl.s32 " x ", " x ", q5\n"
#define TINE_SCALE_ANY(x, at)                  \
    "vldrw.32 q5, [r9, #192 + " at "]\n"       \
    "vshl.s32 " x ", " x ", q5\n"              \
    TINE_MULTIPLY_HIGH(x, at) TINE_ROUND_SHIFT(x, "q5", "q4")

/* Both leave the bytes in q0. Saturating to unsigned ones is the whole clamp, and makes ties below zero not matter. */
#define TINE_FINISH_RECTIFIED                                   \
    TINE_FOR_EACH_SUM(TINE_SCALE_RECTIFIED)                     \
    "vqmovunb.s32 q0, q0\n vqmovunt.s32 q0, q2\n"               \
    "vqmovunb.s32 q1, q1\n vqmovunt.s32 q1, q3\n"               \
    "vqmovnb.u16 q0, q0\n vqmovnt.u16 q0, q1\n"                 \
    "vmov.i8 q4, #128\n veor q0, q0, q4\n"
#define TINE_FINISH_ANY                                         \
    TINE_FOR_EACH_SUM(TINE_SCALE_ANY)                           \
    "vqmovnb.s32 q0, q0\n vqmovnt.s32 q0, q2\n"                 \
    "vldrw.32 q4, [sp, #32]\n"                                  \
    "vqmovnb.s32 q1, q1\n vqmovnt.s32 q1, q3\n"                 \
    "vqadd.s16 q0, q0, q4\n vqadd.s16 q1, q1, q4\n"             \
    "vqmovnb.s16 q0, q0\n vqmovnt.s16 q0, q1\n"                 \
    "vldrw.32 q4, [sp, #48]\n vmax.s8 q0, q0, q4\n"             \
    "vldrw.32 q4, [sp, #64]\n vmin.s8 q0, q0, q4\n"

#define TINE_KEEP_NOTHING ""
#define TINE_KEEP_OUTPUT_FORM                                   \
    "ldrd r4, r5, [r0, #28]\n ldr r6, [r0, #36]\n"              \
    "vdup.16 q0, r4\n vstrw.32 q0, [sp, #32]\n"                 \
    "vdup.8 q0, r5\n vstrw.32 q0, [sp, #48]\n"                  \
    "vdup.8 q0, r6\n vstrw.32 q0, [sp, #64]\n"

/* The frame holds the filters, the channels, the pixels that are left, and how far the input and the output are from
 * the end of one pixel's groups to the next pixel. `start` sees the ring in r1 and the offsets in r2, and `advance` that
 * distance of the input in r12. */
#define TINE_LINE_KERNEL(name, keep, start, taps, finish, advance)                                       \
    TINE_ASSEMBLY name(TINE_IN_REGISTER const tine_line *line, TINE_IN_REGISTER const int8_t *ring,       \
                       TINE_IN_REGISTER const int32_t *offsets, TINE_IN_REGISTER int8_t *output) {        \
        __asm__(TINE_SAVE_REGISTERS                                                                       \
                "sub sp, #84\n"                                                                           \
                keep                                                                                      \
                "mov r10, r3\n"                                                                           \
                "ldm r0, {r3, r4, r5, r6, r7, r8}\n"                                                      \
                "mov lr, r5\n"                                                                            \
                "add r5, r4, #15\n"                                                                       \
                "bic r5, #15\n"                                                                           \
                "subs r7, r5\n"                                                                           \
                "sub r8, r5\n"                                                                            \
                "stm sp, {r3, r4, r6, r7, r8}\n"                                                          \
                "mov r11, #32768\n"                                                                       \
                start                                                                                     \
                "1: ldrd r9, r12, [sp]\n" /* a pixel */                                                   \
                "2:" TINE_FOR_EACH_SUM(TINE_LOAD_BIAS) /* a group */                                      \
                taps finish                                                                               \
                "vctp.8 r12\n"                                                                            \
                "vpst\n"                                                                                  \
                "vstrbt.8 q0, [r10], #16\n"                                                               \
                "add r9, lr\n"                                                                            \
                "subs r12, #16\n"                                                                         \
                "bgt 2b\n"                                                                                \
                "ldrd r12, r9, [sp, #12]\n"                                                               \
                "add r10, r9\n"                                                                           \
                advance                                                                                   \
                "ldr r9, [sp, #8]\n"                                                                      \
                "subs r9, #1\n"                                                                           \
                "str r9, [sp, #8]\n"                                                                      \
                "bgt 1b\n"                                                                                \
                "add sp, #84\n"                                                                           \
                TINE_RESTORE_AND_RETURN);                                                                 \
    }

/* Any taps. r1 walks the ring, r3 the offsets from r2 to r0, and r4 the weights. */
#define TINE_START_ANY "ldr r0, [r0, #24]\n add r0, r2, r0, lsl #2\n"
#define TINE_ANY_TAPS                                           \
    "mov r3, r2\n"                                              \
    "add r4, r9, #256\n"                                        \
    "3: ldrd r5, r6, [r3], #8\n"                                \
    "add r5, r1\n"                                              \
    "add r6, r1\n"                                              \
    TINE_FIRST_TAP("[r5]", "[r4], #16")                         \
    TINE_SECOND_TAP("[r6]", "", "[r4], #16")                    \
    TINE_ACCUMULATE                                             \
    "cmp r3, r0\n"                                              \
    "bcc 3b\n"                                                  \
    "adds r1, #16\n"

TINE_LINE_KERNEL(tine_line_of_any, TINE_KEEP_OUTPUT_FORM, TINE_START_ANY, TINE_ANY_TAPS, TINE_FINISH_ANY, "add r1, r12\n")

#ifndef TINE_SMALL_CODE

/* Nine taps have a register each. */
#define TINE_ADVANCE_NINE ".irp tap, r0, r1, r2, r3, r4, r5, r6, r7, r8\n add \\tap, r12\n .endr\n"
#define TINE_START_NINE "mov r12, r1\n ldm r2, {r0-r8}\n" TINE_ADVANCE_NINE
#define TINE_TWO_TAPS(first, second, at)                        \
    TINE_FIRST_TAP("[" first "], #16", "[r9, #" at "]")         \
    TINE_SECOND_TAP("[" second "]", ", #16", "[r9, #" at " + 16]") TINE_ACCUMULATE
#define TINE_NINE_TAPS                                                       \
    TINE_TWO_TAPS("r0", "r1", "256") TINE_TWO_TAPS("r2", "r3", "288")        \
    TINE_TWO_TAPS("r4", "r5", "320") TINE_TWO_TAPS("r6", "r7", "352")        \
    TINE_FIRST_TAP("[r8], #16", "[r9, #384]") TINE_ACCUMULATE

TINE_LINE_KERNEL(tine_rectified_line_of_any, TINE_KEEP_NOTHING, TINE_START_ANY, TINE_ANY_TAPS, TINE_FINISH_RECTIFIED,
                 "add r1, r12\n")
TINE_LINE_KERNEL(tine_line_of_nine, TINE_KEEP_OUTPUT_FORM, TINE_START_NINE, TINE_NINE_TAPS, TINE_FINISH_ANY,
                 TINE_ADVANCE_NINE)
TINE_LINE_KERNEL(tine_rectified_line_of_nine, TINE_KEEP_NOTHING, TINE_START_NINE, TINE_NINE_TAPS,
                 TINE_FINISH_RECTIFIED, TINE_ADVANCE_NINE)

#endif

/* clang-format on */

TINE_INLINE void tine_depthwise_line_s8(const tine_line *line, const int8_t *ring, const int32_t *offsets,
                                        int8_t *output) {
#ifdef TINE_SMALL_CODE
    tine_line_of_any(line, ring, offsets, output);
#else
    if (line->taps == 9)
        (line->is_rectified ? tine_rectified_line_of_nine : tine_line_of_nine)(line, ring, offsets, output);
    else
        (line->is_rectified ? tine_rectified_line_of_any : tine_line_of_any)(line, ring, offsets, output);
#endif
}

#endif
