/* PNG, JPEG and BMP files. */
#ifndef TINE_FORMATS_PICTURE_H
#define TINE_FORMATS_PICTURE_H

#include "base/cursor.h"

enum { FULL_BRIGHTNESS = 65535, BYTE_TO_BRIGHTNESS = 257, MAX_PIXELS = 1 << 27 };

/* As stored, without gamma or colour profiles, which training scripts ignore too. */
typedef struct {
    int64_t height, width;
    int channels;         /* 1 for grey, or 3 for red, green and blue */
    uint16_t *brightness; /* row by row from the top, with the channels interleaved */
} Picture;

/* From the first 16 bytes of a file. */
bool looks_like_picture(Bytes start);

/* Upright, as a viewer shows it. `name` is for messages. */
Picture parse_picture(Context *cx, Bytes file, const char *name);
void release_picture(Context *cx, Picture picture);

/* For the three readers. */
Picture new_picture(Context *cx, int64_t height, int64_t width, int channels, const char *name);
Picture parse_png(Context *cx, Bytes file, const char *name);
Picture parse_jpeg(Context *cx, Bytes file, const char *name);
Picture parse_bmp(Context *cx, Bytes bytes, const char *name);

#endif
