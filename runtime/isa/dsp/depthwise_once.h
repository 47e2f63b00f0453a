/* An int8 depthwise layer with one output pixel, as in a streaming model. It uses each weight once, so a
 * table would not pay. The taps lie evenly apart, none is padding, and the weights are as in
 * depthwise_loops.h. */
#ifndef TINE_DEPTHWISE_ONCE_H
#define TINE_DEPTHWISE_ONCE_H

#include "clamp_s8.h"
#include "depthwise_loops.h"
#include "layers_s8.h"
#include "packed.h"

/* The loops know this order. */
typedef struct {
    int32_t zero_point;
    int8_t *output;
    const int8_t *input;
    int32_t groups, taps, tap_step;
    const int32_t *weights;
    int32_t input_zero_point;
} tine_once_job;

typedef void tine_once_loop(const tine_once_job *job);

// clang-format off

/*   r1  input     r2, r3 its channels   r8-r11 sums       r6 the group's last weight's end
 *   r12 weights   r4, r5 theirs         r7     tap_step   lr minus the input's zero point, twice
 *
 * On the stack, the job up to tap_step, and then the loop's entry. */
#define TINE_ONE_TAP                 \
    "ldr     r3, [r1]\n"             \
    "ldr     r5, [r12], #4\n"        \
    "add     r1, r1, r7\n"           \
    "sxtab16 r2, lr, r3\n"           \
    "sxtab16 r3, lr, r3, ror #8\n"   \
    "sxtb16  r4, r5\n"               \
    "sxtb16  r5, r5, ror #8\n"       \
    "smlabb  r8, r2, r4, r8\n"       \
    "smlabb  r9, r3, r5, r9\n"       \
    "smlatt  r10, r2, r4, r10\n"     \
    "smlatt  r11, r3, r5, r11\n"

#define TINE_ONCE_LOOP(name, finish)                                     \
    TINE_ASSEMBLY void name(TINE_IN_REGISTER const tine_once_job *job) { \
        __asm__("push  {r4-r11, lr}\n"                                   \
                "ldm   r0, {r0, r2-r5, r7, r12, lr}\n"                   \
                "rsb   lr, lr, #0\n"                                     \
                "pkhbt lr, lr, lr, lsl #16\n"                            \
                "mov   r8, r5\n"                                         \
                TINE_FIND_ENTRY(r8, r1)                                  \
                "1: push {r0, r2-r5, r7, r8}\n" /* each group */         \
                "mov   r1, r3\n"                                         \
                "add   r6, r12, r5, lsl #2\n"                            \
                ".irp  sum, r8, r9, r10, r11\n mov \\sum, #0\n .endr\n"  \
                "ldr   pc, [sp, #24]\n"                                  \
                "3:\n"                                                   \
                TINE_REPEAT(TINE_ONE_TAP)                                \
                "4: cmp r12, r6\n"                                       \
                "bne.w 3b\n"                                             \
                "ldm   r12!, {r2-r5}\n"                                  \
                "add   r8, r2, r8, lsl #1\n"                             \
                "add   r9, r3, r9, lsl #1\n"                             \
                "add   r10, r4, r10, lsl #1\n"                           \
                "add   r11, r5, r11, lsl #1\n"                           \
                TINE_FINISH_FOUR(finish, 0)                              \
                "ldr   r2, [sp, #4]\n"                                   \
                TINE_STORE_FOUR(r2)                                      \
                "pop   {r0, r2-r5, r7, r8}\n"                            \
                "add   r2, r2, #4\n"                                     \
                "add   r3, r3, #4\n"                                     \
                "subs  r4, r4, #1\n"                                     \
                "bne   1b\n"                                             \
                "pop   {r4-r11, pc}\n");                                 \
    }

TINE_ONCE_LOOP(tine_depthwise_once_rectified, RECTIFIED)
TINE_ONCE_LOOP(tine_depthwise_once_shrinking, SHRINKING)
TINE_ONCE_LOOP(tine_depthwise_once_general, GENERAL)
// clang-format on

typedef struct {
    tine_once_loop *loop;
    int32_t taps, tap_step;
    tine_depthwise_s8 depthwise;
} tine_depthwise_once_layer;

TINE_KERNEL void tine_depthwise_once(const tine_depthwise_once_layer *layer, const int8_t *input,
                                     const int32_t *weights, int8_t *output) {
    const int32_t channels = layer->depthwise.channels;
    tine_once_job job = {layer->depthwise.output.zero_point,
                         output,
                         input,
                         channels >> 2,
                         layer->taps,
                         layer->tap_step,
                         weights,
                         layer->depthwise.input_zero_point};
    layer->loop(&job);
    if (channels % 4) {
        job.weights += job.groups * (job.taps + TINE_GROUP_PARAMETERS);
        job.input += channels - 4;
        job.output += channels - 4;
        job.groups = 1;
        layer->loop(&job);
    }
    tine_clamp_rows(&layer->depthwise.output, 1, channels, channels, output);
}

#endif
