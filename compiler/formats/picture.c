#include "formats/picture.h"

#include <inttypes.h>

static bool looks_like_png(Bytes start) { return bytes_start_with(start, "\x89PNG"); }
static bool looks_like_jpeg(Bytes start) { return bytes_start_with(start, "\xff\xd8\xff"); }

/* Two letters are no proof, so the size of the header must be a known one too. */
static bool looks_like_bmp(Bytes start) {
    enum { HEADER_SIZE_AT = 14 };
    if (!bytes_start_with(start, "BM") || start.size < HEADER_SIZE_AT + 2) return false;
    int size = start.data[HEADER_SIZE_AT] | start.data[HEADER_SIZE_AT + 1] << 8;
    return size == 12 || size == 40 || size == 52 || size == 56 || size == 108 || size == 124;
}

bool looks_like_picture(Bytes start) {
    return looks_like_png(start) || looks_like_jpeg(start) || looks_like_bmp(start);
}

Picture parse_picture(Context *cx, Bytes file, const char *name) {
    if (looks_like_png(file)) return parse_png(cx, file, name);
    if (looks_like_jpeg(file)) return parse_jpeg(cx, file, name);
    if (looks_like_bmp(file)) return parse_bmp(cx, file, name);
    fail(cx, "%s is no PNG, JPEG or BMP file, whatever its name; convert it to PNG", name);
}

Picture new_picture(Context *cx, int64_t height, int64_t width, int channels, const char *name) {
    if (height < 1 || width < 1 || height > MAX_PIXELS / width)
        fail(cx, "%s is %" PRId64 " by %" PRId64 " pixels, and Tine reads from 1 to %d in all; scale it down",
             name, width, height, MAX_PIXELS);
    return (Picture){height, width, channels, NEW_ARRAY(cx, uint16_t, height * width * channels)};
}

void release_picture(Context *cx, Picture picture) {
    release(cx, picture.brightness,
            (size_t)(picture.height * picture.width * picture.channels) * sizeof *picture.brightness);
}
