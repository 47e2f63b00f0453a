#include "base/size.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

int64_t parse_size(Context *cx, const char *what, const char *text) {
    static const char units[] = "KMG";
    const double limit = 0x1p40;
    const char *end = text + strspn(text, DIGITS);
    bool has_digits = end > text, has_fraction = *end == '.';
    if (has_fraction) end += 1 + strspn(end + 1, DIGITS);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    double bytes = strtod(text, NULL) * (unit ? 1 << 10 * (unit - units + 1) : 1);
    if (!has_digits || (unit ? end[1] != '\0' : *end || has_fraction) || bytes > limit)
        fail(cx, "%s takes a size in bytes, as in 4096, 24K or 1.5M, not '%s'", what, text);
    return (int64_t)bytes;
}
