/* Cortex-M4. The board's largest RAM stands in for flash. */
MEMORY {
    BOOT : ORIGIN = 0, LENGTH = 4K
    FLASH : ORIGIN = 0x21000000, LENGTH = 16M
    RAM : ORIGIN = 0x20000000, LENGTH = 4M
}
INCLUDE sections.ld
