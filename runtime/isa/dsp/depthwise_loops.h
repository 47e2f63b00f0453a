/* The inner loops of int8 depthwise layers: four channels of two taps at a time, straight from the input.
 *
 * A group of four channels has a word of weights for each tap of the window, then its four biases, doubled,
 * and then each channel's three parameters of assembly.h.
 *
 * The loops compute a region of pixels whose windows are clipped alike. A table in the scratch has an entry
 * for each two of its taps, and for an odd last one. For each group, they first write its weights there. */
#ifndef TINE_DEPTHWISE_LOOPS_H
#define TINE_DEPTHWISE_LOOPS_H

#include "assembly.h"

enum { TINE_GROUP_PARAMETERS = 16 };

typedef struct {
    int32_t offsets[2]; /* of the taps in the input */
    int32_t weights[4]; /* a channel's two, doubled, as int16 */
} tine_tap_pair;

/* The loops copy this to their stack, and know the order. */
typedef struct {
    int32_t out_step, in_step; /* from pixel to pixel */
    int32_t zero_point;        /* the output's */
    int32_t tap_count, input_zero_point;
    int32_t out_row_skip, in_row_skip; /* from past a row's last pixel to the next row */
    int32_t out_row;                   /* pixels * out_step */
    int32_t rows, groups;              /* at least 1 */
    int8_t *output;
    const int8_t *input;
    const int32_t *weights;
    int32_t window_bytes;           /* of a group's weights */
    const int32_t *taps, *taps_end; /* for each entry, where its two words of weights are */
    tine_tap_pair *table;
} tine_depthwise_job;

typedef void tine_depthwise_loop(const tine_depthwise_job *job);

// clang-format off

/*   r3 table   r0, r2 the taps' words   r8-r11 sums   lr minus the input's zero point, twice
 *   r1 input   r4-r7  weights           r12    spare
 *
 * On the stack:
 *    0 the group's parameters   16 the output      32 the output's zero point   44 the rest of the job,
 *    4 what follows the pairs   20 out_step        36 the rows left                from out_row_skip on
 *    8 the table                24 in_step         40 the end of the table's
 *   12 the loop's entry         28 the row's end      pairs, less 1 if an odd tap follows */
#define TINE_TWO_CHANNELS(word, spare, x, x_weights, y, y_weights) \
    "sxtab16 " #spare ", lr, " #word "\n"                          \
    "sxtab16 " #word ", lr, " #word ", ror #8\n"                   \
    "smlad   " #x ", " #spare ", " #x_weights ", " #x "\n"         \
    "smlad   " #y ", " #word ", " #y_weights ", " #y "\n"

#define TINE_TAP_PAIR                          \
    "ldm   r3!, {r0, r2, r4-r7}\n"             \
    "ldr   r0, [r1, r0]\n"                     \
    "ldr   r2, [r1, r2]\n"                     \
    "pkhbt r12, r0, r2, lsl #16\n"             \
    "pkhtb r2, r2, r0, asr #16\n"              \
    TINE_TWO_CHANNELS(r12, r0, r8, r4, r9, r5) \
    TINE_TWO_CHANNELS(r2, r0, r10, r6, r11, r7)

#define TINE_ODD_TAP                  \
    "ldm     r3, {r0, r2, r4-r7}\n"   \
    "ldr     r2, [r1, r0]\n"          \
    "sxtab16 r0, lr, r2\n"            \
    "sxtab16 r2, lr, r2, ror #8\n"    \
    "smlabb  r8, r0, r4, r8\n"        \
    "smlabb  r9, r2, r5, r9\n"        \
    "smlatb  r10, r0, r6, r10\n"      \
    "smlatb  r11, r2, r7, r11\n"

/* r8 the group's weights, r10 the list of taps, r12 the table */
#define TINE_TABLE_ENTRY              \
    "ldm    r10!, {r2, r3}\n"         \
    "ldr    r2, [r8, r2]\n"           \
    "ldr    r3, [r8, r3]\n"           \
    "pkhbt  r4, r2, r3, lsl #16\n"    \
    "pkhtb  r6, r3, r2, asr #16\n"    \
    "sxtb16 r5, r4, ror #8\n"         \
    "sxtb16 r4, r4\n"                 \
    "sxtb16 r7, r6, ror #8\n"         \
    "sxtb16 r6, r6\n"                 \
    "sadd16 r4, r4, r4\n"             \
    "sadd16 r5, r5, r5\n"             \
    "sadd16 r6, r6, r6\n"             \
    "sadd16 r7, r7, r7\n"             \
    "add    r12, r12, #8\n"           \
    "stm    r12!, {r4-r7}\n"

/* Of r8-r11, with the parameters at r12. The output's zero point is on the stack. */
#define TINE_LOAD_ZERO_POINT_RECTIFIED(offset) ""
#define TINE_LOAD_ZERO_POINT_SHRINKING(offset) ""
#define TINE_LOAD_ZERO_POINT_GENERAL(offset) "ldr r0, [sp, #" #offset "]\n"
#define TINE_FINISH_FOUR(finish, zero_point_offset)  \
    TINE_LOAD_ZERO_POINT_##finish(zero_point_offset) \
    "ldm r12!, {r2-r7}\n"                            \
    TINE_FINISH_##finish(r8, r2, r3, r4, r0)         \
    TINE_FINISH_##finish(r9, r5, r6, r7, r0)         \
    "ldm r12!, {r2-r7}\n"                            \
    TINE_FINISH_##finish(r10, r2, r3, r4, r0)        \
    TINE_FINISH_##finish(r11, r5, r6, r7, r0)

#define TINE_STORE_FOUR(to)         \
    "strb r8, [" #to "]\n"          \
    "strb r9, [" #to ", #1]\n"      \
    "strb r10, [" #to ", #2]\n"     \
    "strb r11, [" #to ", #3]\n"

#define TINE_DEPTHWISE_LOOP(name, finish)                                      \
    TINE_ASSEMBLY void name(TINE_IN_REGISTER const tine_depthwise_job *job) {  \
        __asm__("push  {r4-r11, lr}\n"                                         \
                "add   r1, r0, #20\n"                                          \
                "ldm   r1, {r1-r12}\n"                                         \
                "push  {r1-r12}\n"                                             \
                "mov   r2, r12\n"                                              \
                "ldm   r0, {r5, r6, r8, r9, r11}\n"                            \
                "rsb   r11, r11, #0\n"                                         \
                "pkhbt lr, r11, r11, lsl #16\n"                                \
                "lsrs  r3, r9, #1\n"                                           \
                "mov   r10, #24\n"                                             \
                "mla   r10, r3, r10, r2\n"                                     \
                "adr.w r1, 7f\n"                                               \
                "adr.w r0, 6f\n"                                               \
                "itt   cs\n"                                                   \
                "subcs r10, r10, #1\n"                                         \
                "movcs r1, r0\n"                                               \
                "adr.w r0, 5f\n"                                               \
                "cmp   r3, #" TINE_STEPS "\n"                                  \
                "it    hs\n"                                                   \
                "movhs r1, r0\n"                                               \
                "orr   r1, r1, #1\n"                                           \
                TINE_FIND_ENTRY(r3, r0)                                        \
                "push  {r0-r10}\n"                                             \
                "1: add r0, sp, #72\n"     /* each group */                    \
                "ldm   r0, {r8-r12}\n"                                         \
                "add   r2, r8, r9\n"                                           \
                "add   r2, r2, #16\n"                                          \
                "str   r2, [sp]\n"                                             \
                "add   r2, r2, #48\n"                                          \
                "str   r2, [r0]\n"                                             \
                "b     9f\n"                                                   \
                "8:\n"                                                         \
                TINE_TABLE_ENTRY                                               \
                "9: cmp r10, r11\n"                                            \
                "bne   8b\n"                                                   \
                "ldrd  r5, r1, [sp, #64]\n"                                    \
                "ldrd  r6, r7, [sp, #52]\n"                                    \
                "10: add r6, r5, r6\n"     /* each row */                      \
                "str   r6, [sp, #28]\n"                                        \
                "str   r7, [sp, #36]\n"                                        \
                "ldm   sp, {r0, r2-r4}\n"                                      \
                "2: str r5, [sp, #16]\n"   /* each pixel */                    \
                "ldmdb r0, {r8-r11}\n"                                         \
                "bx    r4\n"                                                   \
                "3:\n"                                                         \
                TINE_REPEAT(TINE_TAP_PAIR)                                     \
                "4: ldm sp, {r12, pc}\n"                                       \
                "5: ldr r2, [sp, #40]\n"   /* only a long window loops */      \
                "cmp   r3, r2\n"                                               \
                "blo.w 3b\n"                                                   \
                "beq   7f\n"                                                   \
                "6:\n"                                                         \
                TINE_ODD_TAP                                                   \
                "7:\n"                                                         \
                TINE_FINISH_FOUR(finish, 32)                                   \
                "ldm   sp, {r0, r2-r7, r12}\n"                                 \
                TINE_STORE_FOUR(r5)                                            \
                "add   r5, r5, r6\n"                                           \
                "add   r1, r1, r7\n"                                           \
                "cmp   r5, r12\n"                                              \
                "bne   2b\n"                                                   \
                "add   r0, sp, #36\n"                                          \
                "ldm   r0, {r0, r2-r4, r6-r10}\n"                              \
                "add   r5, r5, r3\n"                                           \
                "add   r1, r1, r4\n"                                           \
                "subs  r7, r0, #1\n"                                           \
                "bne   10b\n"                                                  \
                "add   r9, r9, #4\n"                                           \
                "add   r10, r10, #4\n"                                         \
                "strd  r9, r10, [sp, #64]\n"                                   \
                "subs  r8, r8, #1\n"                                           \
                "str   r8, [sp, #60]\n"                                        \
                "bne   1b\n"                                                   \
                "add   sp, sp, #92\n"                                          \
                "pop   {r4-r11, pc}\n");                                       \
    }

TINE_DEPTHWISE_LOOP(tine_depthwise_rectified, RECTIFIED)
TINE_DEPTHWISE_LOOP(tine_depthwise_shrinking, SHRINKING)
TINE_DEPTHWISE_LOOP(tine_depthwise_general, GENERAL)
// clang-format on

#endif
