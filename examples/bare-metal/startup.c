/* From reset to main, on a Cortex-M55. */
#include "board.h"

#include <stddef.h>

#define CCR (*(volatile uint32_t *)0xe000ed14)   /* configuration and control */
#define CPACR (*(volatile uint32_t *)0xe000ed88) /* access to coprocessors */

/* From the linker script. */
extern uint32_t stack_limit[], stack_top[], data_image[], data_start[], data_end[], bss_start[], bss_end[];

int main(void);

static size_t words_between(const uint32_t *start, const uint32_t *end) {
    return ((uintptr_t)end - (uintptr_t)start) / sizeof *start;
}

static _Noreturn void halt(void) {
    for (;;) __asm__ volatile("wfi");
}

/* Apart from the reset handler, since the compiler may turn these loops into Helium's instructions. */
__attribute__((noinline)) static void prepare_variables(void) {
    for (size_t i = 0; i < words_between(data_start, data_end); i++) data_start[i] = data_image[i];
    for (size_t i = 0; i < words_between(bss_start, bss_end); i++) bss_start[i] = 0;
}

_Noreturn void reset_handler(void) {
    enum { FPU_AND_HELIUM = 0xf << 20, LOOP_CACHE = 1 << 19 };
    __asm__ volatile("msr msplim, %0" : : "r"(stack_limit)); /* an overflow now faults */
    CPACR |= FPU_AND_HELIUM;
    CCR |= LOOP_CACHE; /* without it, the kernels' low-overhead loops branch like any others */
    __asm__ volatile("dsb\n isb" ::: "memory");
    prepare_variables();
    main();
    halt();
}

__attribute__((used)) static _Noreturn void report_fault(void) {
    board_print("fault\n");
    halt();
}

/* The stack may be what failed, so the report gets an empty one. */
__attribute__((naked)) static void fault_handler(void) {
    __asm__("movw r0, #:lower16:stack_top\n"
            "movt r0, #:upper16:stack_top\n"
            "mov sp, r0\n"
            "b report_fault");
}

typedef void (*Handler)(void);

/* The board's interrupts would follow; none is enabled. */
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    Handler reset, non_maskable, hard_fault, memory_fault, bus_fault, usage_fault, secure_fault, reserved[3];
    Handler supervisor_call, debug_monitor, also_reserved, pended_call, system_tick;
} vectors = {
    .stack = stack_top,
    .reset = reset_handler,
    .non_maskable = fault_handler,
    .hard_fault = fault_handler,
    .memory_fault = fault_handler,
    .bus_fault = fault_handler,
    .usage_fault = fault_handler,
    .secure_fault = fault_handler,
    .supervisor_call = fault_handler,
    .debug_monitor = fault_handler,
    .pended_call = fault_handler,
    .system_tick = board_tick,
};
