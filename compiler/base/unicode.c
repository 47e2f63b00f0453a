#include "base/unicode.h"

#include "base/text.h"

#include <locale.h>
#include <wchar.h>

uint32_t next_character(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4) return REPLACEMENT_CHARACTER;
    int more = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x3fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = character >= 0xd800 && character < 0xe000;
    if (character < least[more] || character > 0x10ffff || is_surrogate) return REPLACEMENT_CHARACTER;
    *text += more;
    return character;
}

bool is_control_character(uint32_t character) {
    bool turns_direction =
        (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    return character < ' ' || (character >= 0x7f && character < 0xa0) || turns_direction;
}

const char *printable(Context *cx, const char *text) {
    Text shown = {.cx = cx};
    for (const char *start = text; *text; start = text) {
        uint32_t character = next_character(&text);
        if (character == REPLACEMENT_CHARACTER || is_control_character(character))
            append(&shown, "?");
        else
            append_bytes(&shown, start, (size_t)(text - start));
    }
    return text_string(&shown);
}

/* The locale changes for this call alone, so that the user's cannot change what Tine generates. */
static int wide_width(uint32_t character) {
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode) return 1;
    locale_t usual = uselocale(unicode);
    int width = wcwidth((wchar_t)character);
    uselocale(usual);
    freelocale(unicode);
    return width < 0 ? 1 : width;
}

int display_width(const char *text) {
    int width = 0;
    while (*text) {
        uint32_t character = next_character(&text);
        width += character < 0x300 ? 1 : wide_width(character);
    }
    return width;
}
