/* What every kernel needs. Kernels are static functions in headers, so that a model is one translation
 * unit: the C compiler specialises them on its constants, and models never clash when linked together.
 * Sizes, strides and offsets count elements. */
#ifndef TINE_BASE_H
#define TINE_BASE_H

#include "isa.h"

#include <stddef.h>
#include <stdint.h>

/* A TINE_KERNEL exists once in the code. A TINE_INLINE function dissolves into its caller, and so may take
 * sizes or functions that must be constant there. TINE_UNROLL goes before a loop over registers, and
 * TINE_NO_UNROLL before one that is usually too short to repay unrolling. A model that was compiled with
 * --optimize size defines TINE_SMALL_CODE. */
#if defined(__TI_COMPILER_VERSION__) /* which has GNU's attributes, but few of its builtins */
#include <string.h>
#define TINE_KERNEL static __attribute__((noinline, unused))
#define TINE_INLINE static inline __attribute__((always_inline, unused))
#define TINE_UNROLL
#define TINE_NO_UNROLL _Pragma("UNROLL(1)")
#define tine_memcpy memcpy
#elif defined(__GNUC__)
#define TINE_KERNEL static __attribute__((noinline, unused)) TINE_ISA_ATTRIBUTES
#ifdef __OPTIMIZE__
#define TINE_INLINE static inline __attribute__((always_inline, unused)) TINE_ISA_ATTRIBUTES
#else /* each inlined copy would keep its own stack slots */
#define TINE_INLINE static inline __attribute__((unused)) TINE_ISA_ATTRIBUTES
#endif
#ifdef TINE_SMALL_CODE
#define TINE_UNROLL
#else
#define TINE_UNROLL _Pragma("GCC unroll 16")
#endif
#define TINE_NO_UNROLL _Pragma("GCC unroll 1")
#define tine_memcpy __builtin_memcpy
#else
#include <string.h>
#define TINE_KERNEL static
#define TINE_INLINE static inline
#define TINE_UNROLL
#define TINE_NO_UNROLL
#define tine_memcpy memcpy
#endif

/* What a function's callers see to. Only the static analyzer acts on it, so that it changes no code. */
#ifdef __clang_analyzer__
#define TINE_GIVEN(condition) ((condition) ? (void)0 : __builtin_unreachable())
#else
#define TINE_GIVEN(condition) ((void)(condition))
#endif

/* Clang must not vectorise plain loops for Helium. Version 19 gets the addresses of strided accesses wrong,
 * and loses lanes of the registers that it spills; and the vectors flush subnormals to zero. A header cannot
 * turn that off but loop by loop, and a flag would be missed by the builds that do not use our CMakeLists. */
#if defined(__clang__) && defined(__ARM_FEATURE_MVE)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#define for _Pragma("clang loop vectorize(disable)") for
#pragma clang diagnostic pop
#endif

/* The output rows that a call computes: `begin` up to, but not including, `end`. */
typedef struct {
    int32_t begin, end;
} tine_rows;

TINE_INLINE int32_t tine_min(int32_t a, int32_t b) { return a < b ? a : b; }
TINE_INLINE int32_t tine_max(int32_t a, int32_t b) { return a > b ? a : b; }
TINE_INLINE int32_t tine_round_up(int32_t a, int32_t multiple) {
    return (a + multiple - 1) / multiple * multiple;
}

#endif
