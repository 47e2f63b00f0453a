/* Loops that tell TI's compilers their least count, which spares a second, unpipelined copy of each. A false
 * claim would give wrong numbers, so under any other compiler the instruction set's TINE_CLAIM checks it. */
#ifndef TINE_COUNTED_LOOPS_H
#define TINE_COUNTED_LOOPS_H

#include "base.h"

/* Runs `index` from 0 up to `count`, which is at least the literal `least`. The body must not leave early. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the index is declared here */
#ifdef __TI_COMPILER_VERSION__
#define TINE_PRAGMA(words) _Pragma(#words)
#define TINE_FOR(index, count, least) \
    TINE_PRAGMA(MUST_ITERATE(least)) for (int32_t index = 0; index < (count); index++)
#else
#define TINE_FOR(index, count, least) \
    for (int32_t index = (TINE_CLAIM((count) >= (least)), 0); index < (count); index++)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
