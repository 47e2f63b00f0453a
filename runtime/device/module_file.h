/* A loadable model: this header, an image that is linked to start right after it, and the offsets of the
 * image's pointers. docs/formats.md specifies it. */
#ifndef TINE_MODULE_FILE_H
#define TINE_MODULE_FILE_H

#include "checksum.h"

enum { TINE_MODULE_MAGIC = 0x4d4e4954 /* "TINM" */, TINE_MODULE_VERSION = 1, TINE_MODULE_START = 128 };
enum { TINE_TARGET_NAME_BYTES = 16 };

/* Offsets count from the start of the file. Zeros follow up to TINE_MODULE_START. */
typedef struct {
    uint32_t magic, version;
    uint32_t checksum; /* of all that follows it */
    uint32_t bytes;    /* of the whole file, without anything that a product appends */
    char target[TINE_TARGET_NAME_BYTES];
    uint32_t machine, pointer_bytes, descriptor_version;
    uint32_t entry;       /* the offset of the model's tine_descriptor */
    uint32_t relocations; /* where the image ends, and the list of 32-bit offsets starts */
} tine_module_header;

/* As ELF numbers them. */
enum {
    TINE_MACHINE_ARM = 40,
    TINE_MACHINE_X86_64 = 62,
    TINE_MACHINE_HEXAGON = 164,
    TINE_MACHINE_AARCH64 = 183
};

/* Of a module in memory. Code for AArch64 finds its data by the page. */
static inline uint32_t tine_module_alignment(uint32_t machine) {
    return machine == TINE_MACHINE_AARCH64 ? 4096 : 128;
}

static inline uint32_t tine_module_checksum(const tine_module_header *header) {
    const size_t unsummed = offsetof(tine_module_header, bytes);
    return tine_checksum(0, (const uint8_t *)header + unsummed, header->bytes - unsummed);
}

#endif
