/* The MPS3's first UART, at 115,200 baud, and the core's SysTick. */
#include "board.h"

enum { CLOCK_HZ = 32000000, PERIPHERAL_CLOCK_HZ = 25000000, BAUD = 115200 };

typedef struct {
    uint32_t data, state, control, interrupts, divider;
} Uart;

typedef struct {
    uint32_t control, reload, value;
} Timer;

#define UART ((volatile Uart *)0x49303000)
#define SYSTICK ((volatile Timer *)0xe000e010)

enum { UART_SENDING = 1 << 0, UART_RECEIVING = 1 << 1 }; /* in control: enabled; in state: full */
enum { TIMER_ON = 1 << 0, TIMER_INTERRUPTS = 1 << 1, TIMER_ON_CORE_CLOCK = 1 << 2 };

static volatile uint32_t milliseconds;

void board_start(void) {
    UART->divider = PERIPHERAL_CLOCK_HZ / BAUD;
    UART->control = UART_SENDING | UART_RECEIVING;
    SYSTICK->reload = CLOCK_HZ / 1000 - 1;
    SYSTICK->value = 0;
    SYSTICK->control = TIMER_ON | TIMER_INTERRUPTS | TIMER_ON_CORE_CLOCK;
}

static void send(char byte) {
    while (UART->state & UART_SENDING) continue;
    UART->data = (uint8_t)byte;
}

void board_print(const char *text) {
    for (; *text; text++) {
        if (*text == '\n') send('\r');
        send(*text);
    }
}

void board_print_number(uint32_t number) {
    if (number >= 10) board_print_number(number / 10);
    send((char)('0' + number % 10));
}

void board_receive(void *data, size_t size) {
    for (uint8_t *byte = data; size > 0; size--) {
        while (!(UART->state & UART_RECEIVING)) continue;
        *byte++ = (uint8_t)UART->data;
    }
}

uint32_t board_milliseconds(void) { return milliseconds; }

void board_tick(void) { milliseconds++; }
