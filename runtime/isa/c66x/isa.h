/* TI's C66x. Each of its two sides has a multiplier, two adders, a load of 8 bytes a cycle and 32 registers.
 * cl6x pipelines only loops without calls or inner loops, so the tiles here are spelled out. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#if defined(__TI_COMPILER_VERSION__) && (!defined(_TMS320C6600) || defined(_BIG_ENDIAN))
#error "These kernels need a little-endian C66x: build them with --silicon_version=6600"
#endif

#include <c6x.h>

#define TINE_ISA_ATTRIBUTES

#define TINE_CLAIM(condition) _nassert(condition)

/* Any write starts the counter, and none resets it. A layer's cycles need only its lower word, not TSCH. */
#ifdef _TMS320C6600
#define TINE_START_CORE_CYCLES() (TSCL = 0)
#define TINE_CORE_CYCLES() TSCL
#endif

#endif
