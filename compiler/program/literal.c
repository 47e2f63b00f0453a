#include "program/literal.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *float_literal(Context *cx, float value) {
    if (isnan(value)) return "TINE_NAN";
    if (isinf(value)) return value < 0 ? "-TINE_INFINITY" : "TINE_INFINITY";
    const char *digits = format_float(cx, value);
    return format(cx, "%s%sF", digits, strpbrk(digits, ".e") ? "" : ".0");
}

const char *integer_literal(Context *cx, int64_t value) {
    return value == INT64_MIN ? "INT64_MIN" : format(cx, "%" PRId64, value);
}
