/* JPEG, through libjpeg-turbo, with the orientation that cameras record. */
#include "formats/picture.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h> /* which needs stdio.h */

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, so that a callback finds the rest */
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    char fault[JMSG_LENGTH_MAX];
} Reader;

static void keep_fault(j_common_ptr jpeg) {
    Reader *reader = (Reader *)jpeg;
    reader->errors.format_message(jpeg, reader->fault);
    longjmp(reader->escape, 1);
}

/* After a warning among the pixels, the library would go on with grey ones. */
static void judge_message(j_common_ptr jpeg, int level) {
    const Reader *reader = (Reader *)jpeg;
    if (level < 0 && reader->jpeg.input_scan_number > 0) keep_fault(jpeg);
}

static void close_reader(void *reader) { jpeg_destroy_decompress(&((Reader *)reader)->jpeg); }

static bool read_header(Reader *reader, Bytes file) {
    reader->jpeg.err = jpeg_std_error(&reader->errors);
    reader->errors.error_exit = keep_fault;
    reader->errors.emit_message = judge_message;
    if (setjmp(reader->escape)) return false;
    jpeg_create_decompress(&reader->jpeg);
    jpeg_mem_src(&reader->jpeg, file.data, file.size);
    jpeg_save_markers(&reader->jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(&reader->jpeg, TRUE);
    return true;
}

static uint32_t tiff_number(Bytes tiff, size_t at, size_t width) {
    uint32_t number = 0;
    for (size_t i = 0; i < width && at + width <= tiff.size; i++)
        number = number << 8 | tiff.data[at + (tiff.data[0] == 'M' ? i : width - 1 - i)];
    return number;
}

/* Exif's number, from 1 for upright to 8. */
static int orientation_of(const Reader *reader) {
    enum { SIGNATURE_BYTES = 6, ENTRY_BYTES = 12, ORIENTATION = 0x112 };
    for (jpeg_saved_marker_ptr marker = reader->jpeg.marker_list; marker; marker = marker->next) {
        if (marker->data_length < SIGNATURE_BYTES || memcmp(marker->data, "Exif", 5) != 0) continue;
        Bytes tiff = {marker->data + SIGNATURE_BYTES, marker->data_length - SIGNATURE_BYTES};
        size_t at = tiff_number(tiff, 4, 4), count = tiff_number(tiff, at, 2);
        for (at += 2; count > 0; count--, at += ENTRY_BYTES) {
            uint32_t value = tiff_number(tiff, at + 8, 2);
            if (tiff_number(tiff, at, 2) == ORIENTATION && value >= 1 && value <= 8) return (int)value;
        }
    }
    return 1;
}

/* Where the stored pixel belongs in the upright picture. */
static int64_t upright_place(const Picture *picture, int orientation, int64_t y, int64_t x) {
    bool swaps = orientation > 4, mirrors = orientation % 4 >= 2, flips = (orientation - 1) % 4 >= 2;
    int64_t row = swaps ? x : y, column = swaps ? y : x;
    return (flips ? picture->height - 1 - row : row) * picture->width +
           (mirrors ? picture->width - 1 - column : column);
}

static bool read_rows(Reader *reader, const Picture *picture, int orientation, JSAMPROW row) {
    if (setjmp(reader->escape)) return false;
    jpeg_start_decompress(&reader->jpeg);
    for (int64_t y = 0; y < reader->jpeg.output_height; y++) {
        jpeg_read_scanlines(&reader->jpeg, (JSAMPROW[]){row}, 1);
        for (int64_t x = 0; x < reader->jpeg.output_width; x++) {
            uint16_t *pixel =
                &picture->brightness[upright_place(picture, orientation, y, x) * picture->channels];
            for (int c = 0; c < picture->channels; c++)
                pixel[c] = (uint16_t)(row[x * picture->channels + c] * BYTE_TO_BRIGHTNESS);
        }
    }
    return true;
}

static _Noreturn void fail_damaged(Context *cx, const Reader *reader, const char *name) {
    fail(cx, "%s is cut off, damaged or an unusual JPEG (%s); copy it again, or convert it to PNG", name,
         reader->fault);
}

Picture parse_jpeg(Context *cx, Bytes file, const char *name) {
    Reader *reader = NEW(cx, Reader);
    defer(cx, close_reader, reader);
    if (!read_header(reader, file)) fail_damaged(cx, reader, name);
    J_COLOR_SPACE colours = reader->jpeg.out_color_space;
    if (colours != JCS_GRAYSCALE && colours != JCS_RGB)
        fail(cx, "%s has a printer's colours (CMYK); convert it to RGB", name);

    int orientation = orientation_of(reader);
    if (orientation > 1) note(cx, "photographs are turned upright, as their Exif data says");
    int64_t rows = reader->jpeg.image_height, columns = reader->jpeg.image_width;
    Picture picture = new_picture(cx, orientation > 4 ? columns : rows, orientation > 4 ? rows : columns,
                                  colours == JCS_RGB ? 3 : 1, name);
    JSAMPROW row = NEW_ARRAY(cx, JSAMPLE, columns * picture.channels);
    if (!read_rows(reader, &picture, orientation, row)) fail_damaged(cx, reader, name);
    release(cx, row, (size_t)(columns * picture.channels));
    finish_early(cx, reader);
    return picture;
}
