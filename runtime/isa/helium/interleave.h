/* Strided copies by gathers and scatters, which halve the accesses of a scalar loop. The portable file of
 * this name has the contract, but here a step may be anything up to 8192, and that of the source may be 0. */
#ifndef TINE_INTERLEAVE_H
#define TINE_INTERLEAVE_H

#include "base.h"

/* clang-format off */
#define TINE_COPY_LOOP(bits, read, write) \
    __asm__ volatile("dlstp." bits " lr, %[count]\n 1:" read write "letp lr, 1b" \
                     : [to] "+&l"(to), [from] "+&l"(from), [x] "=&w"(x) \
                     : [count] "r"(count), [to_offsets] "w"(to_offsets), [from_offsets] "w"(from_offsets), \
                       [to_turn] "rI"(lanes * to_step), [from_turn] "rI"(lanes * from_step) \
                     : "lr", "memory")
#define TINE_GATHER(load) load " %q[x], [%[from], %q[from_offsets]]\n add %[from], %[from_turn]\n"
#define TINE_SCATTER(store) store " %q[x], [%[to], %q[to_offsets]]\n add %[to], %[to_turn]\n"

#define TINE_COPY_ELEMENTS(bits, load, store, bytes) \
    if (to_step == size) \
        TINE_COPY_LOOP(bits, TINE_GATHER(load), store " %q[x], [%[to]], #" bytes "\n"); \
    else if (from_step == size) \
        TINE_COPY_LOOP(bits, load " %q[x], [%[from]], #" bytes "\n", TINE_SCATTER(store)); \
    else \
        TINE_COPY_LOOP(bits, TINE_GATHER(load), TINE_SCATTER(store))
/* clang-format on */

TINE_INLINE uint32x4_t tine_byte_offsets(int32_t size, int32_t step) {
    if (size == 4) return (uint32x4_t){0, 1, 2, 3} * (uint32_t)step;
    return (uint32x4_t)((uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7} * (uint16_t)step);
}

TINE_INLINE void tine_copy_interleaved(void *to, const int32_t to_step, const void *from,
                                       const int32_t from_step, const int32_t size, int32_t count) {
    const int32_t lanes = size == 4 ? 4 : 8;
    const uint32x4_t to_offsets = tine_byte_offsets(size, to_step),
                     from_offsets = tine_byte_offsets(size, from_step);
    uint32x4_t x;
    if (size == 1) {
        TINE_COPY_ELEMENTS("16", "vldrb.u16", "vstrb.16", "8");
    } else if (size == 2) {
        TINE_COPY_ELEMENTS("16", "vldrh.u16", "vstrh.16", "16");
    } else {
        TINE_COPY_ELEMENTS("32", "vldrw.u32", "vstrw.32", "16");
    }
}

#endif
