/* Windows bitmaps without compression: with a palette, or with 16, 24 or 32 bits a pixel. */
#include "base/arithmetic.h"
#include "formats/picture.h"

#include <stdlib.h>

enum { FILE_HEADER_BYTES = 14, OLD_HEADER_BYTES = 12, PLAIN = 0, MASKED = 3, MASKED_WITH_ALPHA = 6 };

typedef struct {
    int64_t width, height; /* which is negative if the top row comes first */
    int bits;
    uint32_t masks[3];
    const uint8_t *palette; /* blue, green and red in each entry */
    uint64_t entry_bytes, colours, pixels_at;
} Header;

static _Noreturn void fail_damaged(const Cursor *file) {
    fail(file->cx, "%s is damaged: its header makes no sense; copy or save it again", file->name);
}

static void read_masks(Cursor *file, Header *header, bool are_stated) {
    static const uint32_t usual[][3] = {{0x7c00, 0x3e0, 0x1f}, {0xff0000, 0xff00, 0xff}};
    for (int c = 0; c < 3; c++) {
        header->masks[c] = are_stated ? (uint32_t)cursor_little_endian(file, 4) : usual[header->bits > 16][c];
        if (header->masks[c] == 0) fail_damaged(file);
    }
}

static Header read_header(Cursor *file) {
    cursor_take(file, FILE_HEADER_BYTES - 4);
    Header header = {.pixels_at = cursor_little_endian(file, 4)};
    uint64_t size = cursor_little_endian(file, 4), compression = PLAIN;
    bool is_old = size == OLD_HEADER_BYTES;
    header.width = (int32_t)cursor_little_endian(file, is_old ? 2 : 4);
    header.height = (int32_t)cursor_little_endian(file, is_old ? 2 : 4);
    header.bits = (int)(cursor_little_endian(file, 4) >> 16);
    if (!is_old) {
        compression = cursor_little_endian(file, 4);
        cursor_take(file, 12);
        header.colours = (uint32_t)cursor_little_endian(file, 8);
    }
    if (compression != PLAIN && compression != MASKED && compression != MASKED_WITH_ALPHA)
        fail(file->cx, "%s is a compressed bitmap; save it without compression, or as PNG", file->name);
    if (header.bits == 16 || header.bits == 24 || header.bits == 32) {
        read_masks(file, &header, compression != PLAIN);
        return header;
    }
    if (header.bits != 1 && header.bits != 4 && header.bits != 8) fail_damaged(file);
    header.entry_bytes = is_old ? 3 : 4;
    if (header.colours == 0) header.colours = 1U << header.bits;
    cursor_take(file, FILE_HEADER_BYTES + size - file->position);
    header.palette = cursor_take(file, header.colours * header.entry_bytes);
    return header;
}

static void set_from_palette(const Cursor *file, const Header *header, const uint8_t *row, int64_t x,
                             uint16_t *pixel) {
    int64_t bit = x * header->bits;
    uint64_t index = (unsigned)(row[bit / 8] >> (8 - header->bits - bit % 8)) & ((1U << header->bits) - 1);
    if (index >= header->colours) fail_damaged(file);
    for (uint64_t c = 0; c < 3; c++)
        pixel[c] = (uint16_t)(header->palette[index * header->entry_bytes + 2 - c] * BYTE_TO_BRIGHTNESS);
}

static void set_from_masks(const Header *header, const uint8_t *row, int64_t x, uint16_t *pixel) {
    uint64_t word = 0;
    for (int i = 0; i < header->bits / 8; i++) word |= (uint64_t)row[x * header->bits / 8 + i] << 8 * i;
    for (int c = 0; c < 3; c++)
        pixel[c] =
            (uint16_t)((word & header->masks[c]) * FULL_BRIGHTNESS / (uint64_t)max_of(header->masks[c], 1));
}

Picture parse_bmp(Context *cx, Bytes bytes, const char *name) {
    Cursor file = {cx, bytes, name, 0};
    Header header = read_header(&file);
    Picture picture = new_picture(cx, llabs(header.height), header.width, 3, name);
    file.position = 0;
    cursor_take(&file, header.pixels_at);
    for (int64_t i = 0; i < picture.height; i++) {
        const uint8_t *row = cursor_take(&file, (uint64_t)divide_up(header.width * header.bits, 32) * 4);
        uint16_t *pixel =
            &picture.brightness[(header.height < 0 ? i : picture.height - 1 - i) * header.width * 3];
        for (int64_t x = 0; x < header.width; x++, pixel += 3) {
            if (header.palette)
                set_from_palette(&file, &header, row, x, pixel);
            else
                set_from_masks(&header, row, x, pixel);
        }
    }
    return picture;
}
