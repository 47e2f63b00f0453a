/* The record of the released C API for FP16 inputs and outputs: add to this file, but change nothing in it.
 */
#include "halved.h"

#include <assert.h>

int main(void) {
    static halved_state state;
    static halved_arena arena;
    const tine_f16 x[2] = {tine_f16_from_float(3.0F), 0xc400};
    uint16_t y[2];
    assert(halved_init(&state, &(halved_config){.arena = &arena}) == TINE_OK);
    assert(halved_run(&state, x, y) == TINE_OK);
    assert(y[0] == 0x3e00 && tine_f16_to_float(y[1]) == -2.0F);
    return 0;
}
