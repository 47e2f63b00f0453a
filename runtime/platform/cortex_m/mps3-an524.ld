/* Cortex-M33. Half of the DDR stands in for flash. */
MEMORY {
    BOOT : ORIGIN = 0x10000000, LENGTH = 4K
    FLASH : ORIGIN = 0x80000000, LENGTH = 512M
    RAM : ORIGIN = 0x60000000, LENGTH = 512M
}
INCLUDE sections.ld
