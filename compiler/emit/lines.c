/* Keeps generated lines within their width. */
#include "emit/emitter.h"

#include <string.h>

void append_wrapped(Text *text, const char *opening, Strings items, const char *closing) {
    size_t column = strlen(opening), margin = strspn(opening, " "), indent = margin > 4 ? margin + 4 : 8;
    append(text, "%s", opening);
    for (int i = 0; i < items.count; i++) {
        size_t length = strlen(items.items[i]) + 2;
        bool breaks = column + length > LINE_WIDTH;
        append(text, "%s%*s%s", i ? (breaks ? ",\n" : ", ") : (breaks ? "\n" : ""), breaks ? (int)indent : 0,
               "", items.items[i]);
        column = (breaks ? indent : column) + length;
    }
    append(text, "%s", closing);
}
