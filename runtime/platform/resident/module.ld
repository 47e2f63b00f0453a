/* A module's image, at the offsets that it has in its file. What only a dynamic linker wants comes last, and
 * is left out. */
SECTIONS {
    . = 128;
    .image : {
        *(.text .text.*)
        *(.rodata .rodata.* .data .data.* .got .got.* .sdata .sdata.*)
        *(.bss .bss.* .sbss .sbss.* COMMON)
    }
    .dynamic : { *(.dynamic) }
    .dynsym : { *(.dynsym) }
    .dynstr : { *(.dynstr) }
    .hash : { *(.hash) }
    .gnu.hash : { *(.gnu.hash) }
    .rel.dyn : { *(.rel.*) }
    .rela.dyn : { *(.rela.*) }
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame* .note* .comment .interp) }
}
