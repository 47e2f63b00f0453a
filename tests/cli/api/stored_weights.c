/* Writes the status of the weights file on standard input. */
#include "weights_file.h"

#include <stdio.h>

int main(void) {
    static uint32_t file[1024];
    puts(tine_status_text(tine_check_weights_file(file, fread(file, 1, sizeof file, stdin))));
    return 0;
}
