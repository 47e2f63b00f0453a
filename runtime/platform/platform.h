/* What a test program needs from the machine that it runs on. Firmware uses none of this. */
#ifndef TINE_PLATFORM_H
#define TINE_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

/* Standard input and output. They return whether all of the bytes moved. */
int tine_platform_read(void *data, size_t size);
int tine_platform_write(const void *data, size_t size);
/* Waits for some input, and returns how many bytes came; 0 at its end. Do not mix it with the read above. */
size_t tine_platform_read_some(void *data, size_t most);

/* A counter of cost: nanoseconds on a real machine. Under an emulator it returns 0, and the emulator's plugin
 * logs the instructions executed up to each call. */
uint64_t tine_platform_clock(void);

#endif
