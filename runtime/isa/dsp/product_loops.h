/* The inner loops of int8 convolutions and dense layers: int16 patches times int8 weights, by SMLAD.
 *
 * The depth goes in steps of four, and the columns in twos; an odd last column has a partner that is not
 * stored. Two columns' weights are two words for each step, followed by each column's parameters: twice its
 * bias, and the three of assembly.h. A word of a patch holds two numbers, and its word of weights holds the
 * first column's factors for them in bytes 0 and 2, and the second's in bytes 1 and 3.
 *
 * PLAIN loops sign-extend both. FUSED loops save the second extension: they multiply by the word as it is,
 * each half of which is 256 * second + first, and take the first column's sum out at the end. For those, the
 * compiler has formed the halves so, and proved that the second column's products add up to less than 2^23.
 */
#ifndef TINE_PRODUCT_LOOPS_H
#define TINE_PRODUCT_LOOPS_H

#include "assembly.h"

/* The loops copy this to their stack, and know the offsets. */
typedef struct {
    int8_t *output;         /*  0 */
    int32_t stride;         /*  4: of the output's rows */
    int8_t *row_end;        /*  8: after the first row's columns */
    int32_t zero_point;     /* 12 */
    const int32_t *patches; /* 16 */
    const int32_t *weights; /* 20 */
    int32_t steps;          /* 24: at least 1 */
    int32_t tiles;          /* 28: at least 1 */
} tine_product_job;

typedef void tine_product_loop(const tine_product_job *job);

// clang-format off

/* Tiles of three rows, whose patches are interleaved word by word.
 *
 *   r0 weights   r2, r3 their words    r8, r9, r10   the first column's sums    r7 spare
 *   r1 patches   r4-r6  their words    r11, r12, lr  the second's
 *
 * On the stack, 24 becomes the loop's entry, and 32 and 36 are the end and the size of a tile's patches. */
#define TINE_TILE_START(x, y, z, word) \
    "smuad " #x ", r4, " #word "\n"    \
    "smuad " #y ", r5, " #word "\n"    \
    "smuad " #z ", r6, " #word "\n"
#define TINE_TILE_ADD(x, y, z, word)         \
    "smlad " #x ", r4, " #word ", " #x "\n"  \
    "smlad " #y ", r5, " #word ", " #y "\n"  \
    "smlad " #z ", r6, " #word ", " #z "\n"

#define TINE_TILE_SECOND_FUSED(multiply, word) multiply(r11, r12, lr, word)
#define TINE_TILE_SECOND_PLAIN(multiply, word) "sxtb16 r7, " #word ", ror #8\n" multiply(r11, r12, lr, r7)

#define TINE_TILE_WORD(form, multiply, word) \
    "ldm    r1!, {r4-r6}\n"                  \
    TINE_TILE_SECOND_##form(multiply, word)  \
    "sxtb16 " #word ", " #word "\n"          \
    multiply(r8, r9, r10, word)

#define TINE_TILE_STEP(form, multiply) \
    "ldm r0!, {r2, r3}\n"              \
    TINE_TILE_WORD(form, multiply, r2) \
    TINE_TILE_WORD(form, TINE_TILE_ADD, r3)

/* From either column's sums to twice the whole sum, with the doubled bias in r4. */
#define TINE_UNFUSE_PLAIN(second, first) ""
#define TINE_UNFUSE_FUSED(second, first) "sub " #second ", " #second ", " #first "\n"
#define TINE_DOUBLE_PLAIN "lsl #1"
#define TINE_DOUBLE_FUSED "asr #7"

/* r1 output, r2 stride, r3 the row's end except while the finish has it, r4-r7 the column's parameters */
#define TINE_FINISH_OUTPUT(finish, x, doubling, address) \
    "add  " #x ", r4, " #x ", " doubling "\n"            \
    TINE_FINISH_##finish(x, r5, r6, r7, r3)              \
    "strb " #x ", " address "\n"

#define TINE_LENDING_R3_RECTIFIED(code) code
#define TINE_LENDING_R3_SHRINKING(code) code "ldr r3, [sp, #8]\n"
#define TINE_LENDING_R3_GENERAL(code) "ldr r3, [sp, #12]\n" code "ldr r3, [sp, #8]\n"

#define TINE_FINISH_COLUMN(finish, x, y, z, doubling)                 \
    "ldm r0!, {r4-r7}\n"                                              \
    TINE_LENDING_R3_##finish(                                    \
        TINE_FINISH_OUTPUT(finish, z, doubling, "[r1, r2, lsl #1]")   \
        TINE_FINISH_OUTPUT(finish, y, doubling, "[r1, r2]")           \
        TINE_FINISH_OUTPUT(finish, x, doubling, "[r1], #1"))          \
    "cmp r1, r3\n"

#define TINE_TILE_LOOP(name, form, finish)                                   \
    TINE_ASSEMBLY void name(TINE_IN_REGISTER const tine_product_job *job) {  \
        __asm__("push  {r4-r11, lr}\n"                                       \
                "ldm   r0, {r1-r8}\n"                                        \
                "add   r10, r7, r7, lsl #1\n"                                \
                "lsl   r10, r10, #3\n"                                       \
                "add   r9, r5, r10\n"                                        \
                "sub   r7, r7, #1\n"                                         \
                TINE_FIND_ENTRY(r7, r0)                                      \
                "sub   r11, r3, r1\n"      /* the columns, at 40 */          \
                "push  {r1-r11}\n"                                           \
                "1: ldr r0, [sp, #20]\n"   /* each tile */                   \
                "2: ldr r1, [sp, #16]\n"   /* each two columns */            \
                TINE_TILE_STEP(form, TINE_TILE_START)                        \
                "ldr   pc, [sp, #24]\n"                                      \
                "3:\n"                                                       \
                TINE_REPEAT(TINE_TILE_STEP(form, TINE_TILE_ADD))             \
                "4: ldr r2, [sp, #32]\n"                                     \
                "cmp   r1, r2\n"                                             \
                "bne.w 3b\n"                                                 \
                "ldm   sp, {r1-r3}\n"                                        \
                TINE_UNFUSE_##form(r11, r8)                                  \
                TINE_UNFUSE_##form(r12, r9)                                  \
                TINE_UNFUSE_##form(lr, r10)                                  \
                TINE_FINISH_COLUMN(finish, r8, r9, r10, TINE_DOUBLE_PLAIN)   \
                "beq   5f\n"                                                 \
                TINE_FINISH_COLUMN(finish, r11, r12, lr, TINE_DOUBLE_##form) \
                "str   r1, [sp]\n"                                           \
                "bne   2b\n"                                                 \
                "5: ldm sp, {r1-r11}\n"    /* on to the next tile */         \
                "add   r0, r2, r2, lsl #1\n"                                 \
                "add   r3, r3, r0\n"                                         \
                "sub   r1, r3, r11\n"                                        \
                "mov   r5, r9\n"                                             \
                "add   r9, r9, r10\n"                                        \
                "subs  r8, r8, #1\n"                                         \
                "stm   sp, {r1-r9}\n"                                        \
                "bne   1b\n"                                                 \
                "add   sp, sp, #44\n"                                        \
                "pop   {r4-r11, pc}\n");                                     \
    }

/* One row, two steps at a time after an odd first one.
 *
 *   r0 weights   r2-r5  their words    r10, r11 the columns' sums    r12 spare
 *   r1 patch     r6-r9  its words      lr the patch's end
 *
 * On the stack, 24 becomes the loop's entry, and 28 where two columns start: there, or at the odd step. */
#define TINE_ROW_SECOND_FUSED(numbers, word) "smlad r11, " #numbers ", " #word ", r11\n"
#define TINE_ROW_SECOND_PLAIN(numbers, word) \
    "sxtb16 r12, " #word ", ror #8\n" TINE_ROW_SECOND_FUSED(numbers, r12)

#define TINE_ROW_WORD(form, numbers, word) \
    TINE_ROW_SECOND_##form(numbers, word)  \
    "sxtb16 " #word ", " #word "\n"        \
    "smlad  r10, " #numbers ", " #word ", r10\n"

#define TINE_FINISH_ONE(finish, x, doubling)                                            \
    "ldm r0!, {r4-r7}\n"                                                                \
    TINE_LENDING_R3_##finish(TINE_FINISH_OUTPUT(finish, x, doubling, "[r1], #1"))  \
    "cmp r1, r3\n"

#define TINE_ROW_LOOP(name, form, finish)                                    \
    TINE_ASSEMBLY void name(TINE_IN_REGISTER const tine_product_job *job) {  \
        __asm__("push  {r4-r11, lr}\n"                                       \
                "ldm   r0, {r1-r7}\n"                                        \
                "add   lr, r5, r7, lsl #3\n"                                 \
                "adr.w r8, 2f\n"                                             \
                "orr   r8, r8, #1\n"                                         \
                "lsrs  r7, r7, #1\n"                                         \
                TINE_FIND_ENTRY(r7, r0)                                      \
                "it    cc\n"                                                 \
                "movcc r8, r7\n"                                             \
                "push  {r1-r8}\n"                                            \
                "mov   r0, r6\n"                                             \
                "1: ldr r1, [sp, #16]\n"   /* each two columns */            \
                "mov   r10, #0\n"                                            \
                "mov   r11, #0\n"                                            \
                "ldr   pc, [sp, #28]\n"                                      \
                "2: ldm r0!, {r2, r3}\n"                                     \
                "ldm   r1!, {r6, r7}\n"                                      \
                TINE_ROW_WORD(form, r6, r2) TINE_ROW_WORD(form, r7, r3)      \
                "ldr   pc, [sp, #24]\n"                                      \
                "3:\n"                                                       \
                TINE_REPEAT("ldm r0!, {r2-r5}\n"                             \
                            "ldm r1!, {r6-r9}\n"                             \
                            TINE_ROW_WORD(form, r6, r2)                      \
                            TINE_ROW_WORD(form, r7, r3)                      \
                            TINE_ROW_WORD(form, r8, r4)                      \
                            TINE_ROW_WORD(form, r9, r5))                     \
                "4: cmp r1, lr\n"                                            \
                "bne.w 3b\n"                                                 \
                "ldm   sp, {r1-r3}\n"                                        \
                TINE_UNFUSE_##form(r11, r10)                                 \
                TINE_FINISH_ONE(finish, r10, TINE_DOUBLE_PLAIN)              \
                "beq   5f\n"                                                 \
                TINE_FINISH_ONE(finish, r11, TINE_DOUBLE_##form)             \
                "str   r1, [sp]\n"                                           \
                "bne   1b\n"                                                 \
                "5: add sp, sp, #32\n"                                       \
                "pop   {r4-r11, pc}\n");                                     \
    }

#define TINE_PRODUCT_LOOPS(name, form, finish) \
    TINE_TILE_LOOP(tine_tiles_##name, form, finish) TINE_ROW_LOOP(tine_row_##name, form, finish)

TINE_PRODUCT_LOOPS(plain_rectified, PLAIN, RECTIFIED)
TINE_PRODUCT_LOOPS(plain_shrinking, PLAIN, SHRINKING)
TINE_PRODUCT_LOOPS(plain_general, PLAIN, GENERAL)
TINE_PRODUCT_LOOPS(fused_rectified, FUSED, RECTIFIED)
TINE_PRODUCT_LOOPS(fused_shrinking, FUSED, SHRINKING)
TINE_PRODUCT_LOOPS(fused_general, FUSED, GENERAL)
// clang-format on

#endif
