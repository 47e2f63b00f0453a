#include "data/pictures.h"

#include "base/arithmetic.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    int64_t height, width, channels;
    bool channels_first;
} PixelLayout;

static bool is_colour_axis(int64_t size) { return size == 1 || size == 3; }

static PixelLayout pixel_layout(Context *cx, Picture picture, const Port *port, const char *name) {
    Shape shape = shape_of(port->value);
    while (shape.rank > 0 && shape.dims[0] == 1) shape = shape_remove(shape, 0);
    const int64_t *dims = shape.dims;
    if (shape.rank == 1 && dims[0] == picture.height * picture.width)
        return (PixelLayout){picture.height, picture.width, 1, false};
    if (shape.rank == 2 && shape_count(shape)) return (PixelLayout){dims[0], dims[1], 1, false};
    if (shape.rank == 3 && shape_count(shape) && is_colour_axis(dims[0]) != is_colour_axis(dims[2]))
        return is_colour_axis(dims[0]) ? (PixelLayout){dims[1], dims[2], dims[0], true}
                                       : (PixelLayout){dims[0], dims[1], dims[2], false};
    fail(cx,
         "%s is a picture, but the input %s is %s, not one picture with an axis of 1 or 3 colours; export "
         "the model with a batch of 1, or give arrays",
         name, port->name, type_text(cx, port->value->type));
}

/* Along one axis: the size that the picture is scaled to, and the first pixel of that which the model sees.
 */
typedef struct {
    int64_t given, scaled, first;
} Span;

static Span centred(int64_t given, int64_t scaled, int64_t seen) {
    return (Span){given, scaled, (int64_t)nearbyint((double)(scaled - seen) / 2)};
}

/* With torchvision's rounding of sizes and offsets. */
static void plan_crop(Context *cx, Picture picture, PixelLayout layout, int64_t side, Span *rows,
                      Span *columns) {
    int64_t from = min_of(picture.height, picture.width), to = side;
    if (side == 0) {
        bool fits_rows = layout.height * picture.width >= layout.width * picture.height;
        from = fits_rows ? picture.height : picture.width;
        to = fits_rows ? layout.height : layout.width;
    }
    *rows = centred(picture.height, picture.height * to / from, layout.height);
    *columns = centred(picture.width, picture.width * to / from, layout.width);
    if (rows->scaled < layout.height || columns->scaled < layout.width)
        fail(cx, "--resize crop:%" PRId64 " leaves less than the input's %" PRId64 "x%" PRId64 "; raise it",
             side, layout.width, layout.height);
}

/* A triangle that widens as the picture shrinks, which is Pillow's and torchvision's bilinear filter. */
typedef struct {
    double centre, radius;
    int64_t begin, end;
} Taps;

static Taps taps_at(Span span, int64_t index) {
    double step = (double)span.given / (double)span.scaled;
    Taps taps = {.centre = ((double)(span.first + index) + 0.5) * step, .radius = fmax(step, 1)};
    taps.begin = max_of((int64_t)(taps.centre - taps.radius + 0.5), 0);
    taps.end = min_of((int64_t)(taps.centre + taps.radius + 0.5), span.given);
    return taps;
}

static double tap_weight(Taps taps, int64_t at) {
    return fmax(1 - fabs((double)at + 0.5 - taps.centre) / taps.radius, 0);
}

/* One row of the result, still at the picture's width, from 0 to 255. */
static void blend_rows(Picture picture, Taps taps, double *row) {
    int64_t length = picture.width * picture.channels;
    double total = 0;
    for (int64_t i = 0; i < length; i++) row[i] = 0;
    for (int64_t y = taps.begin; y < taps.end; y++) {
        double weight = tap_weight(taps, y);
        total += weight;
        for (int64_t i = 0; i < length; i++) row[i] += weight * picture.brightness[y * length + i];
    }
    for (int64_t i = 0; i < length; i++) row[i] /= total * BYTE_TO_BRIGHTNESS;
}

static void blend_pixels(const double *row, int channels, Taps taps, double colour[3]) {
    double total = 0;
    colour[0] = colour[1] = colour[2] = 0;
    for (int64_t x = taps.begin; x < taps.end; x++) {
        double weight = tap_weight(taps, x);
        total += weight;
        for (int c = 0; c < 3; c++) colour[c] += weight * row[x * channels + c % channels];
    }
    for (int c = 0; c < 3; c++) colour[c] /= total;
}

/* ITU-R 601, in a form that leaves grey as it is. */
static double luma(const double colour[3]) {
    return colour[1] + 0.299 * (colour[0] - colour[1]) + 0.114 * (colour[2] - colour[1]);
}

static double number_for(ChannelNumbers numbers, int64_t channel, double usual) {
    return numbers.count ? numbers.of[channel % numbers.count] : usual;
}

static bool states_values(const PictureOptions *options) {
    return options->scale.count || options->mean.count || options->deviation.count;
}

/* An author who takes bytes has the model scale them, so they go in as they are. */
static bool takes_bytes(const Port *port, const PictureOptions *options) {
    return !states_values(options) && (port->file_dtype == U8 || port->file_dtype == I8);
}

static void note_conversions(Context *cx, Picture picture, PixelLayout layout, const Port *port,
                             const PictureOptions *options) {
    if (picture.channels > layout.channels) note(cx, "the model takes grey, so colour pictures become that");
    if (takes_bytes(port, options))
        note(cx, "pixels go in as bytes from %s; --scale, --mean and --std would give real numbers instead",
             port->file_dtype == I8 ? "-128 to 127" : "0 to 255");
    else if (!states_values(options))
        note(
            cx,
            "pixels go in as numbers from 0 to 1; if the model learnt others, give --scale, --mean or --std");
    if (!options->states_resizing && (picture.height != layout.height || picture.width != layout.width))
        note(cx, "pictures are stretched to %" PRId64 "x%" PRId64 "; --resize crop keeps their proportions",
             layout.width, layout.height);
}

static void set_pixel(Tensor *tensor, int64_t index, double pixel, int64_t channel, const Port *port,
                      const PictureOptions *options) {
    if (takes_bytes(port, options)) {
        set_integer(tensor, index, llround(pixel) + dtype_info(port->file_dtype)->min);
        return;
    }
    Type type = port->value->type;
    double number =
        (pixel * number_for(options->scale, channel, 1.0 / 255) - number_for(options->mean, channel, 0)) /
        number_for(options->deviation, channel, 1);
    set_real(tensor, index, is_float(type.dtype) || is_quantized(type) ? number : round(number));
}

Tensor picture_tensor(Context *cx, Picture picture, const Port *port, const PictureOptions *options,
                      const char *name) {
    PixelLayout layout = pixel_layout(cx, picture, port, name);
    if (max_of(options->scale.count, max_of(options->mean.count, options->deviation.count)) > layout.channels)
        fail(cx, "the input %s is grey; give --scale, --mean and --std one number each", port->name);
    if (options->resizing == RESIZE_NEVER &&
        (picture.height != layout.height || picture.width != layout.width))
        fail(cx,
             "%s is %" PRId64 "x%" PRId64 ", and the model takes %" PRId64 "x%" PRId64 "; give --resize crop",
             name, picture.width, picture.height, layout.width, layout.height);
    Span rows = {picture.height, layout.height, 0}, columns = {picture.width, layout.width, 0};
    if (options->resizing == RESIZE_CROP)
        plan_crop(cx, picture, layout, options->shorter_side, &rows, &columns);
    note_conversions(cx, picture, layout, port, options);

    Tensor tensor = new_tensor(
        cx, plain_type(takes_bytes(port, options) ? port->file_dtype : F32, shape_of(port->value)));
    size_t row_length = (size_t)(picture.width * picture.channels);
    double *row = NEW_ARRAY(cx, double, row_length), colour[3];
    for (int64_t y = 0, pixel = 0; y < layout.height; y++) {
        blend_rows(picture, taps_at(rows, y), row);
        for (int64_t x = 0; x < layout.width; x++, pixel++) {
            blend_pixels(row, picture.channels, taps_at(columns, x), colour);
            for (int64_t c = 0; c < layout.channels; c++)
                set_pixel(&tensor,
                          layout.channels_first ? c * layout.height * layout.width + pixel
                                                : pixel * layout.channels + c,
                          layout.channels == 1 ? luma(colour) : colour[options->blue_first ? 2 - c : c], c,
                          port, options);
        }
    }
    release(cx, row, row_length * sizeof *row);
    return tensor;
}
