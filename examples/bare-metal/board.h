/* The board's serial port and clock. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_start(void);

void board_print(const char *text);
void board_print_number(uint32_t number);

/* Waits until all the bytes have come. */
void board_receive(void *data, size_t size);

uint32_t board_milliseconds(void);
void board_tick(void); /* SysTick's handler */

#endif
