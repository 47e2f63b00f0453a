/* The base Xtensa instruction set under qemu-xtensa, with the call0 ABI. */
#include "linux_calls.h"

/* A function's arguments start at a2; Linux wants them in a2, a6, a3 and a4. */
__asm__(".pushsection .text\n"
        ".global tine_system_call\n"
        ".align 4\n"
        "tine_system_call:\n"
        "mov a6, a3\n"
        "mov a3, a4\n"
        "mov a4, a5\n"
        "syscall\n"
        "ret\n"
        ".popsection");
