/* A board under QEMU, whose microphone is standard input and whose display is standard output. */
#include "board.h"

#include "platform.h"

int board_record(int16_t *samples, size_t count) {
    return tine_platform_read(samples, count * sizeof *samples);
}

void board_show(int digit) {
    const char line[] = {(char)('0' + digit), '\n'};
    tine_platform_write(line, sizeof line);
}
