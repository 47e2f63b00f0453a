/* What a linked, little-endian ELF file puts in memory. */
#ifndef TINE_FORMATS_ELF_IMAGE_H
#define TINE_FORMATS_ELF_IMAGE_H

#include "base/cursor.h"
#include "base/vector.h"

typedef struct {
    uint32_t machine, pointer_bytes;
    uint64_t entry, alignment;
    uint8_t *data; /* code and data from address 0, without the dynamic linker's tables */
    size_t size;
    Vector(uint64_t) pointers; /* where those are that move with the image */
} ElfImage;

/* Fails if it needs any other relocation. */
ElfImage read_elf_image(Context *cx, Bytes file, const char *name);

#endif
