/* Masks of a vector's first lanes. A masked load or store touches no other bytes, and cannot fault on them.
 */
#ifndef TINE_MASKS_H
#define TINE_MASKS_H

#include "base.h"

/* `lanes` is 0 to 255; more than the mask has selects all. */
TINE_INLINE __mmask16 tine_first_of_16(int32_t lanes) { return (__mmask16)_bzhi_u32(~0U, (uint32_t)lanes); }
TINE_INLINE __mmask32 tine_first_of_32(int32_t lanes) { return _bzhi_u32(~0U, (uint32_t)lanes); }
TINE_INLINE __mmask64 tine_first_of_64(int32_t lanes) { return _bzhi_u64(~0ULL, (uint32_t)lanes); }

#endif
