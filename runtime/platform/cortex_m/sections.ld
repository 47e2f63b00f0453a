/* QEMU loads every section in place. The stack lies at the start of RAM, so that an overflow leaves the
 * memory and faults. Fault handlers have a stack of their own, above it. */
ENTRY(tine_reset)
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > BOOT
    .text : { *(.text*) } > FLASH
    .rodata : { *(.rodata*) } > FLASH
    .stack (NOLOAD) : {
        tine_stack_limit = .;
        . += 256K;
        tine_stack_top = .;
        . += 4K;
        tine_handler_stack_top = .;
    } > RAM
    .data : { *(.data*) } > RAM
    .bss : { *(.bss*) *(COMMON) } > RAM
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}
