/* The bare 32-bit sums of one or two rows, of int8 or int16, with consecutive panels of int8 weights. They
 * wrap on overflow. vmladav sums only into even registers, and two rows take all eight of them. */
#ifndef TINE_SWEEPS_H
#define TINE_SWEEPS_H

#include "assembly.h"

typedef struct {
    int32_t panels;
    int32_t length, stride; /* of a row, in bytes; the length is whole depth groups */
} tine_sweep;

/* The sums are [panels][rows][4]. */
typedef void tine_sweeper(const tine_sweep *sweep, const int8_t *weights, int32_t *sums, const void *rows);

/* r1 walks the weights, and r3 and r5 the rows. Loads alternate with multiplies, which they overlap. */
/* clang-format off */
#define TINE_NEXT_GROUP(load) load " q2, [r1], #64\n"
#define TINE_SAME_GROUP(load, half) load " q2, [r1, #" half " - 64]\n"

/* A vector of the depth, which starts `half` bytes into its group. */
#define TINE_STEP_ROW(multiply, load, first, half) \
    "vldrb.8 q0, [r3], #16\n" first multiply " r0, q0, q2\n" \
    load " q3, [r1, #" half " - 48]\n" multiply " r2, q0, q3\n" \
    load " q2, [r1, #" half " - 32]\n" multiply " r4, q0, q2\n" \
    load " q3, [r1, #" half " - 16]\n" multiply " r6, q0, q3\n"

#define TINE_STEP_PAIR(multiply, load, first, half) \
    "vldrb.8 q0, [r3], #16\n" first multiply " r0, q0, q2\n" \
    "vldrb.8 q1, [r5], #16\n" multiply " r8, q1, q2\n" \
    load " q3, [r1, #" half " - 48]\n" multiply " r2, q0, q3\n" \
    load " q2, [r1, #" half " - 32]\n" multiply " r10, q1, q3\n" multiply " r4, q0, q2\n" \
    load " q3, [r1, #" half " - 16]\n" multiply " r12, q1, q2\n" multiply " r6, q0, q3\n" multiply " lr, q1, q3\n"

/* `start` is vmladav to begin the sums, and vmladava to go on with them. */
#define TINE_GROUP_S8(STEP, start) STEP(start ".s8", "vldrb.8", TINE_NEXT_GROUP("vldrb.8"), "0")
#define TINE_GROUP_S16(STEP, start) \
    STEP(start ".s16", "vldrb.s16", TINE_NEXT_GROUP("vldrb.s16"), "0") \
    STEP("vmladava.s16", "vldrb.s16", TINE_SAME_GROUP("vldrb.s16", "8"), "8")

#define TINE_SWEEPER(name, code) \
    TINE_ASSEMBLY name(TINE_IN_REGISTER const tine_sweep *sweep, TINE_IN_REGISTER const int8_t *weights, \
                       TINE_IN_REGISTER int32_t *sums, TINE_IN_REGISTER const void *rows) { __asm__(code); }

/* r5 counts the panels, r7 holds the length, and r8 the groups after the first. */
#define TINE_SWEEP_ROW(GROUP, group_bits) \
    "push {r4-r8, lr}\n mov r12, r2\n ldrd r5, r7, [r0]\n lsr r8, r7, #" group_bits "\n sub r8, #1\n" \
    "1:" GROUP(TINE_STEP_ROW, "vmladav") \
    "wls lr, r8, 3f\n 2:" GROUP(TINE_STEP_ROW, "vmladava") "le lr, 2b\n" \
    "3: stm r12!, {r0, r2, r4, r6}\n subs r3, r7\n subs r5, #1\n bne 1b\n" \
    "pop {r4-r8, pc}\n"

/* r7 is the end of the first row, and r11 counts the panels. The length waits on the stack. */
#define TINE_SWEEP_PAIR(GROUP) \
    "push {r4-r11, lr}\n mov r9, r2\n ldm r0, {r0, r2, r5}\n mov r11, r0\n push {r2}\n" \
    "add r5, r3\n adds r7, r3, r2\n" \
    "1:" GROUP(TINE_STEP_PAIR, "vmladav") "cmp r3, r7\n beq 3f\n" \
    "2:" GROUP(TINE_STEP_PAIR, "vmladava") "cmp r3, r7\n bne 2b\n" \
    "3: stm r9!, {r0, r2, r4, r6, r8, r10, r12, lr}\n" \
    "ldr r0, [sp]\n subs r3, r0\n subs r5, r0\n subs r11, #1\n bne 1b\n" \
    "pop {r3-r11, pc}\n"

TINE_SWEEPER(tine_sweep_row_s8, TINE_SWEEP_ROW(TINE_GROUP_S8, "4"))
TINE_SWEEPER(tine_sweep_row_s16, TINE_SWEEP_ROW(TINE_GROUP_S16, "5"))
TINE_SWEEPER(tine_sweep_pair_s8, TINE_SWEEP_PAIR(TINE_GROUP_S8))
TINE_SWEEPER(tine_sweep_pair_s16, TINE_SWEEP_PAIR(TINE_GROUP_S16))
/* clang-format on */

#endif
