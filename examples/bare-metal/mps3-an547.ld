/* The Corstone-300 on an MPS3. It boots from the ITCM, which plays the part of flash here. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 512K /* the DTCM */
}

ENTRY(reset_handler)

SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH /* with the weights, which are used where they lie */
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    .stack (NOLOAD) : ALIGN(8) {
        stack_limit = .;
        . += 8K;
        stack_top = .;
    } > RAM

    .data : ALIGN(4) {
        data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        data_end = .;
    } > RAM AT > FLASH
    data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(4) {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        bss_end = .;
    } > RAM
}
