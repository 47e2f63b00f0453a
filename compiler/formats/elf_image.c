#include "formats/elf_image.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    uint64_t type, flags, address, offset, size, alignment;
} Section;

typedef struct {
    Cursor cursor;
    int word; /* the bytes of an address */
    Vector(Section) sections;
    ElfImage image;
} Reader;

static uint64_t take(Reader *reader, int bytes) { return cursor_little_endian(&reader->cursor, bytes); }

static void seek(Reader *reader, uint64_t position) {
    reader->cursor.position = 0;
    cursor_take(&reader->cursor, position);
}

static Section read_section(Reader *reader) {
    Section section;
    take(reader, 4); /* its name */
    section.type = take(reader, 4);
    section.flags = take(reader, reader->word);
    section.address = take(reader, reader->word);
    section.offset = take(reader, reader->word);
    section.size = take(reader, reader->word);
    take(reader, 8); /* its link and information */
    section.alignment = take(reader, reader->word);
    return section;
}

static void read_headers(Reader *reader) {
    Context *cx = reader->cursor.cx;
    const uint8_t *identity = cursor_take(&reader->cursor, EI_NIDENT);
    if (memcmp(identity, ELFMAG, SELFMAG) != 0 || identity[EI_DATA] != ELFDATA2LSB)
        fail(cx, "%s is no little-endian ELF file; use a toolchain that makes those", reader->cursor.name);
    reader->word = identity[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    reader->image.pointer_bytes = (uint32_t)reader->word;
    take(reader, 2); /* its type */
    reader->image.machine = (uint32_t)take(reader, 2);
    take(reader, 4); /* its version */
    reader->image.entry = take(reader, reader->word);
    take(reader, reader->word); /* where its segments are listed */
    uint64_t table = take(reader, reader->word);
    cursor_take(&reader->cursor, 10); /* its flags, and the sizes of its other headers */
    uint64_t row_bytes = take(reader, 2), count = take(reader, 2);
    for (uint64_t i = 0; i < count; i++) {
        seek(reader, table + i * row_bytes);
        push(cx, &reader->sections, read_section(reader));
    }
}

static bool is_in_image(const Section *section) {
    return section->flags & SHF_ALLOC && section->size &&
           (section->type == SHT_PROGBITS || section->type == SHT_NOBITS);
}

static void fill_image(Reader *reader) {
    ElfImage *image = &reader->image;
    for (int i = 0; i < reader->sections.count; i++) {
        const Section *section = &reader->sections.items[i];
        if (!is_in_image(section)) continue;
        if (section->address > INT32_MAX || section->size > INT32_MAX - section->address)
            fail(reader->cursor.cx, "%s takes more than 2 GB; make the model smaller", reader->cursor.name);
        if (section->address + section->size > image->size) image->size = section->address + section->size;
        if (section->alignment > image->alignment) image->alignment = section->alignment;
    }
    image->data = allocate(reader->cursor.cx, image->size, 1);
    for (int i = 0; i < reader->sections.count; i++) {
        const Section *section = &reader->sections.items[i];
        if (!is_in_image(section) || section->type == SHT_NOBITS) continue;
        seek(reader, section->offset);
        memcpy(image->data + section->address, cursor_take(&reader->cursor, section->size), section->size);
    }
}

static bool is_relative(uint32_t machine, uint64_t kind) {
    enum { HEXAGON = 164, HEXAGON_RELATIVE = 35 };
    return (machine == EM_ARM && kind == R_ARM_RELATIVE) ||
           (machine == HEXAGON && kind == HEXAGON_RELATIVE) ||
           (machine == EM_X86_64 && kind == R_X86_64_RELATIVE) ||
           (machine == EM_AARCH64 && kind == R_AARCH64_RELATIVE);
}

/* An addend goes into the image, where the kind of table without them has it already. */
static void read_relocations(Reader *reader, const Section *table) {
    ElfImage *image = &reader->image;
    for (seek(reader, table->offset); reader->cursor.position - table->offset < table->size;) {
        uint64_t place = take(reader, reader->word), kind = take(reader, reader->word);
        if (!is_relative(image->machine, kind) || place % image->pointer_bytes || place > image->size ||
            image->size - place < image->pointer_bytes)
            fail(reader->cursor.cx,
                 "%s needs a relocation (0x%" PRIx64
                 ") that is not of a plain pointer; use the target's usual "
                 "compiler and linker",
                 reader->cursor.name, kind);
        if (table->type == SHT_RELA)
            memcpy(image->data + place, cursor_take(&reader->cursor, image->pointer_bytes),
                   image->pointer_bytes);
        push(reader->cursor.cx, &image->pointers, place);
    }
}

ElfImage read_elf_image(Context *cx, Bytes file, const char *name) {
    enum { PACKED_RELOCATIONS = 19 };
    Reader reader = {.cursor = {cx, file, name, 0}};
    read_headers(&reader);
    fill_image(&reader);
    for (int i = 0; i < reader.sections.count; i++) {
        const Section *section = &reader.sections.items[i];
        if (section->type == SHT_REL || section->type == SHT_RELA) read_relocations(&reader, section);
        if (section->type == PACKED_RELOCATIONS)
            fail(cx, "%s has packed relocations; use a linker that does not pack them by default", name);
    }
    return reader.image;
}
