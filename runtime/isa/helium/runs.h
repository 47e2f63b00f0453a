/* Moving runs of bytes in low-overhead loops, which gcc does not make from C. The portable file of this name
 * states the contracts. */
#ifndef TINE_RUNS_H
#define TINE_RUNS_H

#include "base.h"

/* NOLINTBEGIN(readability-non-const-parameter): the assembly writes through them */
TINE_INLINE void tine_fill_run(int8_t *to, int32_t value, int32_t length) {
    __asm__ volatile("vdup.8 q0, %[value]\n"
                     "dlstp.8 lr, %[length]\n"
                     "1: vstrb.8 q0, [%[to]], #16\n"
                     "letp lr, 1b\n"
                     : [to] "+&r"(to)
                     : [value] "r"(value), [length] "r"(length)
                     : "lr", "d0", "d1", "memory");
}

TINE_INLINE void tine_copy_run(int8_t *to, const int8_t *from, int32_t length) {
    __asm__ volatile("dlstp.8 lr, %[length]\n"
                     "1: vldrb.8 q0, [%[from]], #16\n"
                     "vstrb.8 q0, [%[to]], #16\n"
                     "letp lr, 1b\n"
                     : [to] "+&r"(to), [from] "+&r"(from)
                     : [length] "r"(length)
                     : "lr", "d0", "d1", "memory");
}

/* NOLINTEND(readability-non-const-parameter) */

/* clang-format off */
#define TINE_MOVE_VECTOR(offset) "vldrb.8 q0, [%[in], #" offset "]\n vstrb.8 q0, [%[out], #" offset "]\n"
#define TINE_FOR_EACH_RUN(moves) \
    "dls lr, %[count]\n 1:" moves "add %[in], %[from_step]\n add %[out], %[to_step]\n le lr, 1b\n"
#define TINE_RUN_SIZES [count] "r"(count), [to_step] "r"(to_step), [from_step] "r"(from_step)

TINE_INLINE void tine_copy_runs(int8_t *to, int32_t to_step, const int8_t *from, int32_t from_step, int32_t count,
                                int32_t length) {
    if (count == 1) {
        tine_copy_run(to, from, length);
        return;
    }
    if (length < 16) {
        uint32_t predicate; /* clang cannot be told that it changes */
        __asm__ volatile("vmrs %[predicate], p0\n"
                         "vctp.8 %[length]\n"
                         TINE_FOR_EACH_RUN("vpstt\n vldrbt.8 q0, [%[in]]\n vstrbt.8 q0, [%[out]]\n")
                         "vmsr p0, %[predicate]\n"
                         : [out] "+&r"(to), [in] "+&r"(from), [predicate] "=&r"(predicate)
                         : TINE_RUN_SIZES, [length] "r"(length) : "lr", "d0", "d1", "memory");
        return;
    }
    for (int32_t done = 0; done < length;) {
        const int32_t at = tine_min(done, length - 16); /* the last vector may overlap the one before */
        const int8_t *in = from + at;
        int8_t *out = to + at;
        if (length - done >= 48) {
            __asm__ volatile(TINE_FOR_EACH_RUN(TINE_MOVE_VECTOR("0") TINE_MOVE_VECTOR("16") TINE_MOVE_VECTOR("32"))
                             : [out] "+&r"(out), [in] "+&r"(in) : TINE_RUN_SIZES : "lr", "d0", "d1", "memory");
            done += 48;
        } else {
            __asm__ volatile(TINE_FOR_EACH_RUN(TINE_MOVE_VECTOR("0"))
                             : [out] "+&r"(out), [in] "+&r"(in) : TINE_RUN_SIZES : "lr", "d0", "d1", "memory");
            done += 16;
        }
    }
}
/* clang-format on */

#endif
