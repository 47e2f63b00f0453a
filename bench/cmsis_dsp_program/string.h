/* The emulated boards have no C library. Copies of a word must still become one load. */
#include <stddef.h>

#define memcpy __builtin_memcpy
#define memset __builtin_memset
