// The API from C++, whose keywords and initialisers differ.
#include "total.h"

int main() {
    static total_state state;
    static total_arena arena;
    total_config config = {};
    config.arena = &arena;
    const float x[TOTAL_INPUT_0_ELEMENTS] = {1, 2, 3, 4};
    const int64_t position = 0;
    float picked = 0, sum[TOTAL_OUTPUT_1_ELEMENTS];
    if (total_init(&state, &config) != TINE_OK) return 1;
    return total_run(&state, x, &position, &picked, sum) == TINE_OK && picked == 44 ? 0 : 1;
}
