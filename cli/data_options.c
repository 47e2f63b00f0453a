/* The options that say how to read data files. */
#include "option_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Reading *reading_of(Parser *parser) { return &parser->options.reading; }

void take_rate(Parser *parser, const char *value) {
    char *end;
    long long rate = strtoll(value, &end, 10);
    if (*end || rate < 1 || rate > INT32_MAX)
        fail(parser->cx, "--rate takes frames per second, as in 16000, not '%s'", value);
    reading_of(parser)->rate = (int)rate;
}

void take_resize(Parser *parser, const char *value) {
    enum { LONGEST_SIDE = 1 << 16 };
    const char *ways[] = {[RESIZE_STRETCH] = "stretch", [RESIZE_CROP] = "crop", [RESIZE_NEVER] = "none"};
    PictureOptions *pictures = &reading_of(parser)->pictures;
    pictures->states_resizing = true;
    pictures->shorter_side = 0;
    if (starts_with(value, "crop:")) {
        char *end;
        pictures->shorter_side = strtoll(value + strlen("crop:"), &end, 10);
        if (*end || pictures->shorter_side < 1 || pictures->shorter_side > LONGEST_SIDE)
            fail(parser->cx, "--resize takes the shorter side's pixels, as in crop:256, not '%s'", value);
        value = "crop";
    }
    pictures->resizing = (Resizing)choose(parser, value, (Strings){ways, COUNT_OF(ways), COUNT_OF(ways)});
}

/* A fraction, such as 1/255, is a number too. */
static ChannelNumbers channel_numbers(const Parser *parser, const char *value, bool may_be_zero) {
    ChannelNumbers numbers = {0};
    for (const char *at = value; numbers.count < COUNT_OF(numbers.of);) {
        char *end;
        double number = strtod(at, &end);
        if (end != at && *end == '/') number /= strtod(end + 1, &end);
        if (end == at || !isfinite(number) || (number == 0 && !may_be_zero)) break;
        numbers.of[numbers.count++] = number;
        if (*end == '\0' && numbers.count != 2) return numbers;
        if (*end != ',') break;
        at = end + 1;
    }
    fail(parser->cx, "%s takes one number%s or three, as in 1/255 or 0.5,0.4,0.3, not '%s'",
         parser->option->name, may_be_zero ? "" : " other than 0", value);
}

void take_scale(Parser *parser, const char *value) {
    reading_of(parser)->pictures.scale = channel_numbers(parser, value, false);
}

void take_mean(Parser *parser, const char *value) {
    reading_of(parser)->pictures.mean = channel_numbers(parser, value, true);
}

void take_deviation(Parser *parser, const char *value) {
    reading_of(parser)->pictures.deviation = channel_numbers(parser, value, false);
}

void take_bgr(Parser *parser, const char *value) {
    (void)value, reading_of(parser)->pictures.blue_first = true;
}

void take_columns(Parser *parser, const char *value) {
    char *rest = format(parser->cx, "%s", value);
    for (const char *column; (column = strsep(&rest, ","));) {
        if (!*column)
            fail(parser->cx, "--columns takes headings or numbers, as in x,y,z or 2-4, not '%s'", value);
        push(parser->cx, &reading_of(parser)->columns, column);
    }
}

void take_raw_type(Parser *parser, const char *value) {
    Strings names = {0};
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) push(parser->cx, &names, dtype_info(dtype)->name);
    reading_of(parser)->raw_type = (DType)choose(parser, value, names);
    reading_of(parser)->states_raw_type = true;
}
