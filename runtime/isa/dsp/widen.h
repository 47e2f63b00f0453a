/* From int8 pixels to the int16 patches of product_loops.h.
 *
 * A pixel is some pieces of equal length. Its patch has their whole words first, each as bytes 0 and 2 and
 * then bytes 1 and 3; the bytes that are left over follow in order. What fills the last step meets zero
 * weights. */
#ifndef TINE_WIDEN_H
#define TINE_WIDEN_H

#include "assembly.h"

typedef struct {
    int32_t pixel_step, piece_step;
    int32_t pieces, length;
    int32_t steps; /* of a patch */
} tine_source;

/*   r0 patches   r2    pixel_step   r9  from a piece's words to the next piece   r12 the end of those words
 *   r1 input     r3-r8 words        r10 pieces left      r11 their bytes         lr  the tile's first pixel
 */
// clang-format off
TINE_ASSEMBLY void tine_widen_words(TINE_IN_REGISTER int32_t *patches, TINE_IN_REGISTER const int8_t *input,
                                    TINE_IN_REGISTER const tine_source *source,
                                    TINE_IN_REGISTER int32_t tiles) {
    __asm__("push   {r4-r11, lr}\n"
            "ldm    r2, {r2, r9-r12}\n"
            "bic    r11, r11, #3\n"
            "sub    r9, r9, r11\n"
            "mul    r4, r10, r11\n"
            "rsb    r4, r4, r12, lsl #2\n"
            "add    r4, r4, r4, lsl #1\n" /* int16 numbers of a tile that are left over */
            "mov    lr, r1\n"
            "1: push {r3, r4, r10}\n"
            "2: add r12, r1, r11\n"
            "3: ldr r7, [r1, r2]\n"
            "ldr    r8, [r1, r2, lsl #1]\n"
            "ldr    r6, [r1], #4\n"
            "sxtb16 r3, r6\n"
            "sxtb16 r4, r7\n"
            "sxtb16 r5, r8\n"
            "sxtb16 r6, r6, ror #8\n"
            "sxtb16 r7, r7, ror #8\n"
            "sxtb16 r8, r8, ror #8\n"
            "stm    r0!, {r3-r8}\n"
            "cmp    r1, r12\n"
            "bne    3b\n"
            "add    r1, r1, r9\n"
            "subs   r10, r10, #1\n"
            "bne    2b\n"
            "pop    {r3, r4, r10}\n"
            "add    r0, r0, r4, lsl #1\n"
            "add    lr, lr, r2\n"
            "add    lr, lr, r2, lsl #1\n"
            "mov    r1, lr\n"
            "subs   r3, r3, #1\n"
            "bne    1b\n"
            "pop    {r4-r11, pc}\n");
}
// clang-format on

typedef int16_t __attribute__((may_alias)) tine_half;

/* The bytes after each piece's whole words, for tiles of `rows` pixels. */
TINE_INLINE void tine_widen_rest(int32_t *patches, const int8_t *input, const tine_source *source,
                                 int32_t tiles, const int rows) {
    const tine_source s = *source;
    const int32_t whole = s.length & ~3;
    uint32_t place = (uint32_t)(s.pieces * whole);
    TINE_NO_UNROLL
    for (int32_t piece = 0; piece < s.pieces; piece++, input += s.piece_step) {
        TINE_NO_UNROLL
        for (int32_t byte = whole; byte < s.length; byte++, place++) {
            tine_half *to = (tine_half *)(patches + place / 2 * (uint32_t)rows) + place % 2;
            TINE_NO_UNROLL
            for (int32_t tile = 0; tile < tiles; tile++) {
                TINE_UNROLL
                for (int row = 0; row < rows; row++)
                    to[tile * 4 * rows * s.steps + 2 * row] =
                        (int16_t)input[(tile * rows + row) * s.pixel_step + byte];
            }
        }
    }
}

TINE_KERNEL void tine_widen_rest_of_tiles(int32_t *patches, const int8_t *input, const tine_source *source,
                                          int32_t tiles) {
    tine_widen_rest(patches, input, source, tiles, 3);
}

TINE_INLINE void tine_widen_tiles(int32_t *patches, const int8_t *input, const tine_source *source,
                                  int32_t tiles) {
    if (source->length >= 4) tine_widen_words(patches, input, source, tiles);
    if (source->length & 3) tine_widen_rest_of_tiles(patches, input, source, tiles);
}

TINE_KERNEL void tine_widen_row(int32_t *patch, const int8_t *input, const tine_source *source) {
    const tine_source s = *source;
    int32_t *to = patch;
    TINE_NO_UNROLL
    for (int32_t piece = 0; piece < s.pieces; piece++) {
        const int8_t *from = input + piece * s.piece_step, *end = from + (s.length & ~3);
        if (from == end) break;
        __asm__ volatile("1: ldr r5, [%1], #4\n sxtb16 r4, r5\n sxtb16 r5, r5, ror #8\n stm %0!, {r4, r5}\n"
                         "cmp %1, %2\n bne 1b"
                         : "+&r"(to), "+&r"(from)
                         : "r"(end)
                         : "r4", "r5", "cc", "memory");
    }
    if (s.length & 3) tine_widen_rest(patch, input, source, 1, 1);
}

#endif
