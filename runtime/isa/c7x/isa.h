/* TI's C7x, in plain C that is shaped for cl7x to vectorise and to feed from the streaming engines: simple
 * nests with signed counters, restrict pointers, and innermost loops over whole vectors of 256 bits. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#define TINE_ISA_ATTRIBUTES

/* A vector holds eight floats. */
#define TINE_SINGLE_FLOAT_PANEL 8

#ifdef __TI_COMPILER_VERSION__
#define TINE_CLAIM(condition) _nassert(condition)
#else
#define TINE_CLAIM(condition) ((condition) ? (void)0 : __builtin_trap())
#endif

/* The counter always runs. */
#if defined(__C7000__) && defined(TINE_PROFILE)
#include <c7x.h>
#define TINE_START_CORE_CYCLES() ((void)0)
#define TINE_CORE_CYCLES() __TSC
#endif

#endif
