/* Takes weights files, each with an input, and writes init's status and then what the model gives. A refused
 * file must leave the last good one in use. */
#include "replaced.h"
#include "platform.h"

enum { ROOM = (REPLACED_WEIGHTS_FILE_BYTES + 1024) / 128 * 128 };

int main(void) {
    static replaced_state state;
    static replaced_arena arena;
    TINE_ALIGNED(REPLACED_WEIGHTS_FILE_ALIGNMENT) static uint8_t slots[2][ROOM];
    TINE_ALIGNED(REPLACED_INPUT_0_ALIGNMENT) static int8_t x[REPLACED_INPUT_0_ELEMENTS];
    TINE_ALIGNED(REPLACED_OUTPUT_0_ALIGNMENT) static int8_t y[REPLACED_OUTPUT_0_ELEMENTS];
    uint32_t size, spare = 0;
    while (tine_platform_read(&size, sizeof size) && size <= ROOM) {
        if (!tine_platform_read(slots[spare], size) || !tine_platform_read(x, sizeof x)) return 1;
        const replaced_config config = {.arena = &arena, .weights = slots[spare], .weights_bytes = size};
        const int32_t status = (int32_t)replaced_init(&state, &config);
        if (status == TINE_OK) spare = !spare;
        if (replaced_run(&state, x, y) != TINE_OK) return 2;
        const tine_quantization output = replaced_quantization(&state, REPLACED_INPUT_COUNT);
        if (!tine_platform_write(&status, sizeof status) || !tine_platform_write(&output, sizeof output) ||
            !tine_platform_write(y, sizeof y))
            return 3;
    }
    return 0;
}
