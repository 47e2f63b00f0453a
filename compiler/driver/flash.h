/* The budget for weights and code. */
#ifndef TINE_DRIVER_FLASH_H
#define TINE_DRIVER_FLASH_H

#include "emit/emit.h"

/* Fails if the program does not fit. Returns the bytes of code, or 0, with a note, if it could not build it.
 */
int64_t require_flash(const Program *program, const EmitOptions *options, int64_t budget);

#endif
