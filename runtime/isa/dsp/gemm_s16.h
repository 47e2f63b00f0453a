/* Products of int16 patches with int8 weights; the portable file of this name has the contracts. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "assembly.h"
#include "bytes.h"
#include "packing_s8.h"
#include "patches.h"

TINE_INLINE void tine_copy_patch_s16(void *patches, const void *input, tine_pieces pieces) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < pieces.count; i++)
        tine_copy_bytes((int16_t *)patches + pieces.to + i * pieces.to_step,
                        (const int16_t *)input + pieces.from + i * pieces.from_step,
                        (size_t)pieces.length * sizeof(int16_t));
}

TINE_INLINE void tine_fill_patch_s16(void *patches, int32_t to, int32_t padding, int32_t count) {
    int16_t *at = (int16_t *)patches + to; /* whole depth groups */
    for (int32_t i = 0; i < count; i += 2) tine_store_packed(at + i, (int32_t)((uint16_t)padding * 0x10001U));
}

/* Of each four numbers, the even ones come first, as sxtb16 takes a word of weights apart. */
TINE_INLINE void tine_prepare_patches_s16(int16_t *patches, int32_t count) {
    for (int32_t i = 0; i < count; i += 4) {
        const int16_t second = patches[i + 1];
        patches[i + 1] = patches[i + 2];
        patches[i + 2] = second;
    }
}

/* Whole panels that follow each other. The loops know this order. */
typedef struct {
    const int16_t *a;
    const int8_t *weights;
    int32_t depth;
    int32_t *products;
    int32_t panels;
    int32_t a_stride, products_stride; /* to a second row */
} tine_panels_job;

// clang-format off
#define TINE_COLUMN_OF_ONE(word, sum)      \
    "sxtb16 r12, " #word "\n"              \
    "sxtb16 " #word ", " #word ", ror #8\n" \
    "smlad  " #sum ", r2, r12, " #sum "\n" \
    "smlad  " #sum ", r3, " #word ", " #sum "\n"

/*   r0 patch   r2, r3 its numbers   r8-r11 sums   r12 spare
 *   r1 weights r4-r7  their words   lr the patch's end
 *
 * On the stack: the patch (0), the loop's entry (4), the products (8) and the panels left (12). */
TINE_ASSEMBLY void tine_row_times_panels(TINE_IN_REGISTER const tine_panels_job *job) {
    __asm__("push  {r4-r11, lr}\n"
            "ldm   r0, {r0-r4}\n"
            "add   lr, r0, r2, lsl #1\n"
            "lsr   r2, r2, #2\n"
            TINE_FIND_ENTRY(r2, r5)
            "1: push {r0, r2-r4}\n"
            ".irp  sum, r8, r9, r10, r11\n mov \\sum, #0\n .endr\n"
            "bx    r2\n"
            "3:\n"
            TINE_REPEAT("ldm r0!, {r2, r3}\n"
                        "ldm r1!, {r4-r7}\n"
                        TINE_COLUMN_OF_ONE(r4, r8) TINE_COLUMN_OF_ONE(r5, r9)
                        TINE_COLUMN_OF_ONE(r6, r10) TINE_COLUMN_OF_ONE(r7, r11))
            "4: cmp r0, lr\n"
            "bne.w 3b\n"
            "pop   {r0, r2-r4}\n"
            "stm   r3!, {r8-r11}\n"
            "subs  r4, r4, #1\n"
            "bne   1b\n"
            "pop   {r4-r11, pc}\n");
}

#define TINE_COLUMN_OF_TWO(word, x, y)      \
    "sxtb16 lr, " #word "\n"                \
    "sxtb16 " #word ", " #word ", ror #8\n" \
    "smlad  " #x ", r4, lr, " #x "\n"       \
    "smlad  " #y ", r6, lr, " #y "\n"       \
    "smlad  " #x ", r5, " #word ", " #x "\n" \
    "smlad  " #y ", r7, " #word ", " #y "\n"

/* Half a panel at a time.
 *
 *   r0, r2 patches   r4-r7   their numbers   r8-r11 sums   lr spare
 *   r1 weights       r3, r12 their words
 *
 * On the stack: the patches (0, 8), the weights (4), the loop's entry (12), the first patch's end (16), both
 * rows' products (20, 24) and the halves left (28). */
TINE_ASSEMBLY void tine_two_rows_times_panels(TINE_IN_REGISTER const tine_panels_job *job) {
    __asm__("push  {r4-r11, lr}\n"
            "ldm   r0, {r0, r1, r3, r5, r7-r9}\n"
            "add   r2, r0, r8, lsl #1\n"
            "add   r4, r0, r3, lsl #1\n"
            "add   r6, r5, r9, lsl #2\n"
            "lsl   r7, r7, #1\n"
            "lsr   r3, r3, #2\n"
            TINE_FIND_ENTRY(r3, r8)
            "1: push {r0-r7}\n"
            ".irp  sum, r8, r9, r10, r11\n mov \\sum, #0\n .endr\n"
            "bx    r3\n"
            "3:\n"
            TINE_REPEAT("ldrd r3, r12, [r1], #16\n"
                        "ldm  r0!, {r4, r5}\n"
                        "ldm  r2!, {r6, r7}\n"
                        TINE_COLUMN_OF_TWO(r3, r8, r10) TINE_COLUMN_OF_TWO(r12, r9, r11))
            "4: ldr r3, [sp, #16]\n"
            "cmp   r0, r3\n"
            "bne.w 3b\n"
            "sub   r12, r1, #8\n" /* after a second half, the next panel */
            "pop   {r0-r7}\n"
            "stm   r5!, {r8, r9}\n"
            "stm   r6!, {r10, r11}\n"
            "tst   r7, #1\n"
            "ite   eq\n"
            "addeq r1, r1, #8\n"
            "movne r1, r12\n"
            "subs  r7, r7, #1\n"
            "bne   1b\n"
            "pop   {r4-r11, pc}\n");
}
// clang-format on

TINE_INLINE void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    tine_panels_job job = {a, weights, depth, NULL, 1, a_stride, width};
    job.products = products;
    TINE_NO_UNROLL
    for (; rows >= 2; rows -= 2, job.a += 2 * a_stride, job.products += 2 * width)
        tine_two_rows_times_panels(&job);
    if (rows) tine_row_times_panels(&job);
}

#endif
