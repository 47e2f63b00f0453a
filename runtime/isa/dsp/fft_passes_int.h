/* A pass of the integer FFT. A butterfly of radix 4 with its turns takes all fourteen registers. */
#ifndef TINE_FFT_PASSES_INT_H
#define TINE_FFT_PASSES_INT_H

#include "assembly.h"
#include "fft_sweeps_int.h"

/* Distances count bytes. */
typedef struct {
    int32_t distance;      /*  0: between the points that a butterfly reads */
    int32_t pitch;         /*  4: between those that it writes, and between two butterflies' first points */
    int32_t turn_distance; /*  8: between a butterfly's turns */
    const int32_t *turns_end; /* 12: after the last butterfly's first turn */
} tine_butterfly_job;

// clang-format off

/* From a and b to a + b and a - b. */
#define TINE_SUM_AND_DIFFERENCE(a, b)      \
    "add " #a ", " #a ", " #b "\n"         \
    "sub " #b ", " #a ", " #b ", lsl #1\n"

/* The turn is in r4 and r5. */
#define TINE_TURN_AND_STORE(re, im)         \
    "smmulr r12, " #re ", r4\n"             \
    "smmulr " #re ", " #re ", r5\n"         \
    "smmlsr r12, " #im ", r5, r12\n"        \
    "smmlar " #re ", " #im ", r4, " #re "\n" \
    "strd   r12, " #re ", [r1]\n"           \
    "add    r1, r1, lr\n"

/* The butterflies of one q. Their points are in r4 to r11, and lr is the pitch. */
TINE_ASSEMBLY void tine_butterflies_of_4(TINE_IN_REGISTER const int32_t *from, TINE_IN_REGISTER int32_t *to,
                                         TINE_IN_REGISTER const int32_t *turns,
                                         TINE_IN_REGISTER const tine_butterfly_job *job) {
    __asm__("push {r4-r11, lr}\n"
            "1:\n"
            "ldrd r12, lr, [r3]\n"
            "ldrd r4, r5, [r0]\n"
            "add  r10, r0, r12\n"
            "ldrd r6, r7, [r10]\n"
            "add  r10, r10, r12\n"
            "ldrd r8, r9, [r10]\n"
            "add  r10, r10, r12\n"
            "ldrd r10, r11, [r10]\n"
            "add  r0, r0, lr\n"
            TINE_SUM_AND_DIFFERENCE(r4, r8) TINE_SUM_AND_DIFFERENCE(r5, r9)
            TINE_SUM_AND_DIFFERENCE(r6, r10) TINE_SUM_AND_DIFFERENCE(r7, r11)
            TINE_SUM_AND_DIFFERENCE(r4, r6) TINE_SUM_AND_DIFFERENCE(r5, r7)
            TINE_SUM_AND_DIFFERENCE(r8, r11) TINE_SUM_AND_DIFFERENCE(r9, r10)
            "asr  r4, r4, #1\n"
            "asr  r5, r5, #1\n"
            "strd r4, r5, [r1]\n"
            "add  r1, r1, lr\n"
            "ldrd r4, r5, [r2], #8\n"
            TINE_TURN_AND_STORE(r8, r10)
            "ldrd r8, r10, [r3, #8]\n"
            "add  r4, r2, r8\n"
            "ldrd r4, r5, [r4, #-8]\n"
            TINE_TURN_AND_STORE(r6, r7)
            "add  r4, r2, r8, lsl #1\n"
            "ldrd r4, r5, [r4, #-8]\n"
            TINE_TURN_AND_STORE(r11, r9)
            "cmp  r2, r10\n"
            "bne  1b\n"
            "pop  {r4-r11, pc}\n");
}
// clang-format on

TINE_INLINE void tine_vz_run_pass(const tine_vz_pass *pass, int32_t points) {
    if (pass->radix != 4 || pass->count == 1) {
        tine_vz_sweep_pass(pass, points);
        return;
    }
    const int32_t *turns = pass->table + 2 * 4;
    const tine_butterfly_job job = {2 * points, 8 * pass->width, 8 * pass->count, turns + 2 * pass->count};
    TINE_NO_UNROLL
    for (int32_t q = 0; q < pass->width; q++)
        tine_butterflies_of_4(pass->from + 2 * q, pass->to + 2 * q, turns, &job);
}

#endif
