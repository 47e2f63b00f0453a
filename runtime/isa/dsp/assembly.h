/* What the loops in assembly share. They use all fourteen registers, where a compiler would spill. */
#ifndef TINE_ASSEMBLY_H
#define TINE_ASSEMBLY_H

#include "base.h"

#ifdef __ARM_RWPI
#error "These kernels borrow r9, so it cannot be the static base: build without -frwpi"
#endif

/* Its body is one asm statement, and it takes its arguments as the procedure call standard passes them. */
#define TINE_ASSEMBLY static __attribute__((naked, noinline, unused, no_instrument_function))
#define TINE_IN_REGISTER __attribute__((unused))

/* How many steps a loop is unrolled to: a power of two. */
#ifdef TINE_SMALL_CODE
#define TINE_STEPS "4"
#else
#define TINE_STEPS "16"
#endif

// clang-format off
#define TINE_REPEAT(step) ".rept " TINE_STEPS "\n" step ".endr\n"

/* A loop that is repeated from label 3 to label 4 is entered in its middle, to run any number of steps. This
 * turns that number, in `steps`, into the address to jump to. Both labels lie ahead. */
#define TINE_FIND_ENTRY(steps, spare)                                   \
    "and   " #steps ", " #steps ", #" TINE_STEPS " - 1\n"               \
    "movw  " #spare ", #:lower16:((4f - 3f) / " TINE_STEPS ")\n"        \
    "mul   " #steps ", " #steps ", " #spare "\n"                        \
    "adr.w " #spare ", 4f\n"                                            \
    "sub   " #steps ", " #spare ", " #steps "\n"                        \
    "orr   " #steps ", " #steps ", #1\n"

/* Three ways from `x`, twice a channel's sum, to a saturated int8. Each takes three parameters of the
 * channel, and a last register of its own. Below, n is max(-shift, 0).
 *
 * A RECTIFIED layer keeps nothing below its zero point, so it does not matter how negative numbers round. Its
 * shifts are -22 to 0. The parameters are the multiplier, (2^n >> 1) + zero point * 2^n, and n. */
#define TINE_FINISH_RECTIFIED(x, multiplier, offset, right, unused)     \
    "smmlar " #x ", " #x ", " #multiplier ", " #offset "\n"             \
    "asr    " #x ", " #x ", " #right "\n"                               \
    "ssat   " #x ", #8, " #x "\n"

/* A SHRINKING layer has the same parameters, and shifts of -22 to -1. Negative ties go down. */
#define TINE_FINISH_SHRINKING(x, multiplier, offset, right, spare) \
    "add    " #spare ", " #offset ", " #x ", asr #31\n"            \
    TINE_FINISH_RECTIFIED(x, multiplier, spare, right, unused)

/* For any other, they are the multiplier, max(shift, 0), and -2^(31 - n). With that last, a second rounding
 * multiplication shifts, and a negative number first loses a half, so that its ties go away from zero. */
#define TINE_FINISH_GENERAL(x, multiplier, left, power, zero_point)\
    "lsl    " #x ", " #x ", " #left "\n"                           \
    "smmulr " #x ", " #x ", " #multiplier "\n"                     \
    "add    " #x ", " #x ", " #x "\n"                              \
    "add    " #x ", " #x ", " #x ", asr #31\n"                     \
    "smmlsr " #x ", " #x ", " #power ", " #zero_point "\n"         \
    "ssat   " #x ", #8, " #x "\n"
// clang-format on

#endif
