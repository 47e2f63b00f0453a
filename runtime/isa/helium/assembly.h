/* For kernels that need every register. Compilers spill in those, so they are whole functions in assembly. */
#ifndef TINE_ASSEMBLY_H
#define TINE_ASSEMBLY_H

#include "base.h"

#define TINE_ASSEMBLY static __attribute__((naked, noinline, unused)) void
/* A parameter that only the assembly reads. */
#define TINE_IN_REGISTER __attribute__((unused))

#define TINE_SAVE_REGISTERS "push {r4-r11, lr}\n vpush {d8-d15}\n"
#define TINE_RESTORE_AND_RETURN "vpop {d8-d15}\n pop {r4-r11, pc}\n"

/* The shift of tine_rescale, by `right`, which is not positive. VRSHL takes ties upwards, so negative lanes
 * that shift at all lose 1 first. */
#define TINE_ROUND_SHIFT(x, right, temporary)      \
    "vand " temporary ", " x ", " right "\n"       \
    "vshr.s32 " temporary ", " temporary ", #31\n" \
    "vadd.i32 " x ", " x ", " temporary "\n"       \
    "vrshl.s32 " x ", " x ", " right "\n"

#endif
