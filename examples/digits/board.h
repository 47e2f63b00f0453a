/* What listen.c needs from a board. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

/* Waits for the microphone's next samples, at 8 kHz. Returns 0 if there will be no more. */
int board_record(int16_t *samples, size_t count);

void board_show(int digit);

#endif
