/* In silence a state decays into the subnormal floats and may stay there, and some processors compute with
 * those many times more slowly. So a model with state or recurrent layers takes them for zero while it runs,
 * unless it is built with -DTINE_KEEP_SUBNORMALS. */
#ifndef TINE_SUBNORMALS_H
#define TINE_SUBNORMALS_H

#include <stdint.h>

/* The memory clobbers keep the kernels' loads and stores, and so their arithmetic, between the switches. */
#if !defined(__GNUC__) || defined(__TI_COMPILER_VERSION__) || defined(TINE_KEEP_SUBNORMALS)

#elif defined(__SSE2_MATH__)

#define TINE_FLUSH_BITS 0x8040U /* for results, and for operands */
#define TINE_READ_FLOAT_MODE(mode) __asm__ volatile("stmxcsr %0" : "=m"(mode) : : "memory")
#define TINE_WRITE_FLOAT_MODE(mode) __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory")
typedef uint32_t tine_float_mode;

#elif defined(__aarch64__)

#define TINE_FLUSH_BITS 0x1000000U
#define TINE_READ_FLOAT_MODE(mode) __asm__ volatile("mrs %0, fpcr" : "=r"(mode) : : "memory")
#define TINE_WRITE_FLOAT_MODE(mode) __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory")
typedef uint64_t tine_float_mode;

#elif defined(__arm__) && defined(__ARM_FP) && !defined(__ARM_FEATURE_MVE) /* Helium always flushes */

#define TINE_FLUSH_BITS 0x1000000U
#define TINE_READ_FLOAT_MODE(mode) __asm__ volatile("vmrs %0, fpscr" : "=r"(mode) : : "memory")
#define TINE_WRITE_FLOAT_MODE(mode) __asm__ volatile("vmsr fpscr, %0" : : "r"(mode) : "memory")
typedef uint32_t tine_float_mode;

#endif

#ifdef TINE_FLUSH_BITS

/* Returns the bits that it had to set. */
static inline tine_float_mode tine_start_flushing(void) {
    tine_float_mode mode;
    TINE_READ_FLOAT_MODE(mode);
    const tine_float_mode added = ~mode & TINE_FLUSH_BITS;
    mode |= added;
    if (added) TINE_WRITE_FLOAT_MODE(mode);
    return added;
}

/* The exception flags share the register, and stay as the model left them. */
static inline void tine_stop_flushing(const tine_float_mode *added) {
    if (!*added) return;
    tine_float_mode mode;
    TINE_READ_FLOAT_MODE(mode);
    mode &= ~*added;
    TINE_WRITE_FLOAT_MODE(mode);
}

/* Until the function returns, by whichever path. */
#define TINE_FLUSH_SUBNORMALS()                                                                  \
    __attribute__((cleanup(tine_stop_flushing), unused)) const tine_float_mode tine_added_mode = \
        tine_start_flushing()

#else

#define TINE_FLUSH_SUBNORMALS() ((void)0)

#endif

#endif
