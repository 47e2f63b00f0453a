/* PNG, through libpng. Its simplified interface would apply gamma, so this is the classic one. */
#include "formats/picture.h"

#include <png.h>
#include <string.h>

typedef struct {
    Bytes rest;
    png_structp png;
    png_infop info;
    char fault[128];
} Reader;

static void take_bytes(png_structp png, png_bytep bytes, size_t count) {
    Reader *reader = png_get_io_ptr(png);
    if (count > reader->rest.size) png_error(png, "it ends too early");
    memcpy(bytes, reader->rest.data, count);
    reader->rest = (Bytes){reader->rest.data + count, reader->rest.size - count};
}

static void keep_fault(png_structp png, png_const_charp message) {
    Reader *reader = png_get_error_ptr(png);
    (void)snprintf(reader->fault, sizeof reader->fault, "%s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

static void close_reader(void *resource) {
    Reader *reader = resource;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
}

static bool read_header(Reader *reader) {
    if (setjmp(png_jmpbuf(reader->png))) return false;
    png_set_read_fn(reader->png, reader, take_bytes);
    png_read_info(reader->png, reader->info);
    png_set_expand_16(reader->png);
    png_set_strip_alpha(reader->png);
    if (*(const uint8_t *)&(uint16_t){1}) png_set_swap(reader->png);
    png_set_interlace_handling(reader->png);
    return true;
}

static bool read_rows(Reader *reader, png_bytepp rows) {
    if (setjmp(png_jmpbuf(reader->png))) return false;
    png_read_update_info(reader->png, reader->info);
    png_read_image(reader->png, rows);
    return true;
}

static _Noreturn void fail_damaged(Context *cx, const Reader *reader, const char *name) {
    fail(cx, "%s is cut off or damaged (%s); copy or save it again", name, reader->fault);
}

Picture parse_png(Context *cx, Bytes file, const char *name) {
    Reader *reader = duplicate(cx, &(Reader){.rest = file}, 1, sizeof(Reader));
    defer(cx, close_reader, reader);
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, keep_fault, ignore_warning);
    reader->info = png_create_info_struct(reader->png);
    if (!reader->info) fail(cx, "out of memory while opening %s", name);
    if (!read_header(reader)) fail_damaged(cx, reader, name);

    int kind = png_get_color_type(reader->png, reader->info);
    if (kind & PNG_COLOR_MASK_ALPHA || png_get_valid(reader->png, reader->info, PNG_INFO_tRNS))
        note(cx, "the transparency of pictures is ignored: each pixel keeps the colour that is stored");
    Picture picture = new_picture(cx, png_get_image_height(reader->png, reader->info),
                                  png_get_image_width(reader->png, reader->info),
                                  kind & PNG_COLOR_MASK_COLOR ? 3 : 1, name);
    png_bytepp rows = NEW_ARRAY(cx, png_bytep, picture.height);
    for (int64_t y = 0; y < picture.height; y++)
        rows[y] = (png_bytep)&picture.brightness[y * picture.width * picture.channels];
    if (!read_rows(reader, rows)) fail_damaged(cx, reader, name);
    release(cx, rows, (size_t)picture.height * sizeof *rows);
    finish_early(cx, reader);
    return picture;
}
