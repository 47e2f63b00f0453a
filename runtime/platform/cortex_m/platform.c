/* Cortex-M on QEMU's MPS2 and MPS3 boards, through semihosting. It is not start-up code for real boards. */
#include "platform.h"

#define CPACR (*(volatile uint32_t *)0xe000ed88) /* access to coprocessors */
#define CFSR (*(volatile uint32_t *)0xe000ed28)  /* the causes of a fault */

enum { CALL_OPEN = 1, CALL_PRINT = 4, CALL_WRITE = 5, CALL_READ = 6, CALL_EXIT = 0x20 };

/* From sections.ld. */
extern uint32_t tine_stack_limit[], tine_stack_top[], tine_handler_stack_top[];

static uintptr_t standard_input, standard_output;

static uintptr_t call_host(uintptr_t number, const void *arguments) {
    register uintptr_t r0 __asm__("r0") = number;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static int transfer(uintptr_t number, uintptr_t stream, const char *data, size_t size) {
    while (size > 0) {
        const size_t left = call_host(number, (const uintptr_t[]){stream, (uintptr_t)data, size});
        if (left >= size) return 0;
        data += size - left;
        size = left;
    }
    return 1;
}

int tine_platform_read(void *data, size_t size) { return transfer(CALL_READ, standard_input, data, size); }

size_t tine_platform_read_some(void *data, size_t most) {
    const size_t left = call_host(CALL_READ, (const uintptr_t[]){standard_input, (uintptr_t)data, most});
    return left < most ? most - left : 0;
}

int tine_platform_write(const void *data, size_t size) {
    return transfer(CALL_WRITE, standard_output, data, size);
}

/* The plugin finds this function by name, and would see it twice if it lay across two pages. */
__attribute__((noinline, aligned(64))) uint64_t tine_platform_clock(void) {
    __asm__ volatile("" ::: "memory");
    return 0;
}

__attribute__((noreturn)) static void leave(int status) {
    enum { APPLICATION_EXIT = 0x20026 };
    for (;;) call_host(CALL_EXIT, (const uintptr_t[]){APPLICATION_EXIT, (uintptr_t)status});
}

static void complain(const char *text) { call_host(CALL_PRINT, text); }

static void complain_in_hex(uint32_t number) {
    char text[] = "0x00000000";
    for (char *digit = &text[sizeof text - 2]; number; number /= 16)
        *digit-- = "0123456789abcdef"[number % 16];
    complain(text);
}

static const char *fault_cause(uint32_t causes) {
    enum { ACCESS = 0xffff, UNDEFINED = 1 << 16, NO_COPROCESSOR = 1 << 19, UNALIGNED = 1 << 24 };
    if (causes & UNALIGNED) return "a misaligned access";
    if (causes & (UNDEFINED | NO_COPROCESSOR)) return "an instruction that it does not have";
    return causes & ACCESS ? "an access outside its memory" : "an unexpected exception";
}

static void report_fault(void) {
    enum { SAVED_PC = 6, FAULT_STATUS = 70 };
    const uint32_t *frame;
    __asm__ volatile("mrs %0, psp" : "=r"(frame));
    complain("the emulated core stopped on ");
    if ((uintptr_t)frame < (uintptr_t)tine_stack_limit || (uintptr_t)frame > (uintptr_t)tine_stack_top) {
        complain("a stack overflow");
    } else {
        complain(fault_cause(CFSR));
        complain(", at ");
        complain_in_hex(frame[SAVED_PC]);
    }
    complain("\n");
    leave(FAULT_STATUS);
}

static uintptr_t open_console(uintptr_t mode) {
    static const char name[] = ":tt";
    return call_host(CALL_OPEN, (const uintptr_t[]){(uintptr_t)name, mode, sizeof name - 1});
}

int main(void);

__attribute__((used)) static void boot(void) {
    enum { FPU_AND_HELIUM = 0xf << 20, READING = 1, WRITING = 5 };
    CPACR |= FPU_AND_HELIUM;
    __asm__ volatile("dsb\n isb" ::: "memory");
    standard_input = open_console(READING);
    standard_output = open_console(WRITING);
    int (*volatile run)(void) = main; /* not inlined: its prologue may need the FPU */
    leave(run());
}

/* Moves to the process stack, which leaves the main one to the fault handler. */
__attribute__((naked)) void tine_reset(void) {
    __asm__("movw r0, #:lower16:tine_stack_top\n"
            "movt r0, #:upper16:tine_stack_top\n"
            "msr psp, r0\n"
            "movs r0, #2\n"
            "msr control, r0\n"
            "isb\n"
            "b boot");
}

/* No other exception is enabled, so every fault arrives as a HardFault. */
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {tine_handler_stack_top, tine_reset, report_fault, report_fault};
