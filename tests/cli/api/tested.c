/* Writes the status and the report of a self-test. It runs twice, since the first must leave no trace. */
#include "tested.h"
#include "platform.h"

int main(void) {
    static tested_state state;
    static tested_arena arena;
    tine_selftest_report report;
    if (tested_selftest(&state, &report) != TINE_ERROR_NOT_INITIALISED) return 1;
    if (tested_init(&state, &(tested_config){.arena = &arena}) != TINE_OK) return 2;
    const int32_t status = (int32_t)tested_selftest(&state, NULL);
    if ((int32_t)tested_selftest(&state, &report) != status) return 3;
    return !tine_platform_write(&status, sizeof status) || !tine_platform_write(&report, sizeof report);
}
