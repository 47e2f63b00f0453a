/* Products of computed matrices as dot products; the portable file of this name has the contracts. */
#ifndef TINE_STRIP_PRODUCTS_H
#define TINE_STRIP_PRODUCTS_H

#include "assembly.h"
#include "batch.h"
#include "matrices_int.h"

/* A strip's columns are dense rows of int16, one after another, each padded to a pair. */
TINE_KERNEL void tine_stage_strips(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                   int32_t columns, int32_t *strips) {
    int16_t *to = (int16_t *)strips;
    for (int32_t column = 0; column < columns;
         column++, at += matrix.column_stride, to += tine_round_up(depth, 2)) {
        TINE_NO_UNROLL
        for (int32_t k = 0; k < depth; k += TINE_WORDS) {
            tine_vi steps;
            tine_read_batch(matrix.format, from, at + k * matrix.row_stride, matrix.row_stride, depth - k, 1,
                            &steps);
            tine_vi_store_s16(to + k, steps, depth - k);
        }
    }
}

/* The assembly loads this in one piece. Distances count bytes. */
typedef struct {
    int32_t pitch, turn; /* from column to column, and from the end of a tile's column to the next tile's */
    int32_t depth, tiles, shift;
} tine_dots;

/* clang-format off */
#define TINE_DOTS(name, code) \
    TINE_ASSEMBLY name(TINE_IN_REGISTER const tine_dots *dots, TINE_IN_REGISTER const int16_t *row, \
                       TINE_IN_REGISTER const int32_t *strips, TINE_IN_REGISTER int32_t *sums) { __asm__(code); }

/* Four columns at a time, at r1, r3, r5 and r7, in 32 bits. The row waits on the stack. */
TINE_DOTS(tine_whole_dots,
    "push {r1, r4-r11, lr}\n mov r9, r3\n ldm r0, {r0, r1, r10, r11}\n mov r12, r1\n"
    "mov r1, r2\n adds r3, r1, r0\n adds r5, r3, r0\n adds r7, r5, r0\n"
    "1: ldr r8, [sp]\n movs r0, #0\n movs r2, #0\n movs r4, #0\n movs r6, #0\n dlstp.16 lr, r10\n"
    "2: vldrh.16 q0, [r8], #16\n"
    "vldrh.16 q1, [r1], #16\n vmladava.s16 r0, q0, q1\n vldrh.16 q2, [r3], #16\n vmladava.s16 r2, q0, q2\n"
    "vldrh.16 q1, [r5], #16\n vmladava.s16 r4, q0, q1\n vldrh.16 q2, [r7], #16\n vmladava.s16 r6, q0, q2\n"
    "letp lr, 2b\n"
    "stm r9!, {r0, r2, r4, r6}\n add r1, r12\n add r3, r12\n add r5, r12\n add r7, r12\n subs r11, #1\n bne 1b\n"
    "pop {r1, r4-r11, pc}\n")

/* Two columns at a time, at r2 and r12, in 64 bits. */
TINE_DOTS(tine_shifted_dots,
    "push {r4-r11, lr}\n ldm r0, {r4, r8-r11}\n add r12, r2, r4\n"
    "1: mov r0, r1\n movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n dlstp.16 lr, r9\n"
    "2: vldrh.16 q0, [r0], #16\n"
    "vldrh.16 q1, [r2], #16\n vmlaldava.s16 r4, r5, q0, q1\n vldrh.16 q2, [r12], #16\n vmlaldava.s16 r6, r7, q0, q2\n"
    "letp lr, 2b\n"
    "asrl r4, r5, r11\n asrl r6, r7, r11\n stm r3!, {r4, r6}\n add r2, r8\n add r12, r8\n subs r10, #1\n bne 1b\n"
    "pop {r4-r11, pc}\n")
/* clang-format on */

/* It writes only `rows` rows; whatever the others hold does no harm here. */
TINE_INLINE void tine_multiply_int(const tine_product *product, int32_t rows, const int16_t *left,
                                   const int32_t *strips, int32_t *sums) {
    const int32_t pitch = product->strip_stride * (int32_t)sizeof *strips / TINE_WORDS,
                  tile = product->shift ? 2 : 4;
    const tine_dots dots = {pitch, tile * pitch - 2 * tine_round_up(product->depth, 8), product->depth,
                            tine_round_up(product->columns, TINE_WORDS) / tile, product->shift};
    for (int32_t i = 0; i < rows; i++)
        (product->shift ? tine_shifted_dots : tine_whole_dots)(&dots, left + i * product->left_stride, strips,
                                                               sums + i * product->sum_stride);
}

#endif
