#include "html.h"

#include "base/unicode.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const char style[] =
    ":root{color-scheme:light dark;--page:#fff;--ink:#1c2128;--faint:#59636e;--rule:#d8dee4;--panel:#f6f8fa;"
    "--tensor:#3b7dd8;--scratch:#d9922e;--port:#2e9e6b;--lasting:#9668d4;--good:#1a7f37;--bad:#cf222e}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#0f1318;--ink:#e6edf3;--faint:#9aa4af;--rule:#30363d;"
    "--panel:#181e25;--tensor:#5b9bf0;--scratch:#e3a84f;--port:#45b884;--lasting:#b08ae6;--good:#56d364;"
    "--bad:#ff7b72}}\n"
    "body{background:var(--page);color:var(--ink);font:15px/1.5 system-ui,sans-serif;max-width:76rem;"
    "margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}\n"
    "h1{margin:0}h2{margin:2.2rem 0 .4rem}h3{margin:1.2rem 0 .2rem;font-size:1rem}p{margin:.3rem "
    "0}footer{margin-top:2rem}\n"
    ".faint,th,dt{color:var(--faint)}.good{color:var(--good)}.bad{color:var(--bad)}\n"
    "dl{display:flex;flex-wrap:wrap;gap:.7rem;margin:1.2rem 0}dd{margin:0;font-size:1.4rem;font-weight:600}\n"
    "dl div,pre{background:var(--panel);border-radius:6px;padding:.6rem 1rem}dl div{flex:1 1 9rem}\n"
    "pre{white-space:pre-wrap}.c,pre{font:13px/1.5 ui-monospace,monospace}summary{cursor:pointer}\n"
    ".wide{overflow-x:auto}table{border-collapse:collapse;width:100%;font-size:14px;overflow-wrap:normal}\n"
    "th,td{text-align:left;padding:.2rem .5rem;border-bottom:1px solid "
    "var(--rule)}tr:hover{background:var(--panel)}\n"
    ".r,.b{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    "td.b{min-width:5rem;background:linear-gradient(#3b7dd866,#3b7dd866) left/var(--share) 70% no-repeat}\n"
    ".meter{display:flex;height:1.2rem;background:var(--panel);outline:1px solid var(--rule);margin:.3rem "
    "0}\n"
    ".meter i{background:var(--colour)}.key{margin-right:1.2rem;white-space:nowrap}\n"
    ".key::before{content:'';display:inline-block;width:.7em;height:.7em;margin-right:.4em;"
    "background:var(--colour)}\n"
    ".tensor{--colour:var(--tensor)}.scratch{--colour:var(--scratch)}.port{--colour:var(--port)}"
    ".lasting{--colour:var(--lasting)}\n"
    "svg{width:100%;min-width:40rem}svg text{fill:var(--faint);font-size:12px}svg line{stroke:var(--rule)}\n"
    "rect{fill:var(--colour);fill-opacity:.75;stroke:var(--ink);stroke-opacity:.5;stroke-width:.6}"
    "rect:hover{fill-opacity:1;stroke-opacity:1}\n";

const char *escaped(Context *cx, const char *text) {
    Text safe = {.cx = cx};
    for (const char *start = text; text && *text; start = text) {
        uint32_t character = next_character(&text);
        if (character != '\n' && is_control_character(character)) character = REPLACEMENT_CHARACTER;
        if (character == REPLACEMENT_CHARACTER || (character < 0x80 && strchr("<>&\"'", (int)character)))
            append(&safe, "&#%u;", (unsigned)character);
        else
            append_bytes(&safe, start, (size_t)(text - start));
    }
    return text_string(&safe);
}

void open_page(Text *html, const char *title) {
    title = escaped(html->cx, title);
    append(html,
           "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
           "'unsafe-inline'\">\n"
           "<title>%s - Tine</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
           title, style, title);
}

void close_page(Text *html) {
    append(html, "<footer class=\"faint\">Written by Tine " TINE_VERSION
                 ". A KB is 1024 bytes.</footer>\n</body>\n</html>\n");
}

void add_table(Text *html, const char *alignment, Strings cells) {
    int columns = (int)strlen(alignment);
    assert(columns > 0);
    bool *is_shown = NEW_ARRAY(html->cx, bool, columns);
    for (int i = columns; i < cells.count; i++) is_shown[i % columns] |= *cells.items[i] != '\0';
    append(html, "<div class=\"wide\"><table>\n");
    for (int i = 0; i < cells.count; i++) {
        char kind = alignment[i % columns];
        const char *text = escaped(html->cx, cells.items[i]);
        if (i % columns == 0) append(html, "<tr>");
        if (is_shown[i % columns] && i < columns)
            append(html, "<th class=\"%c\">%s</th>", kind == 'c' ? 'l' : kind, text);
        else if (is_shown[i % columns] && kind == 'b')
            append(html, "<td class=\"b\" style=\"--share:%.1f%%\">%s</td>", strtod(text, NULL), text);
        else if (is_shown[i % columns])
            append(html, "<td class=\"%c\">%s</td>", kind, text);
        if (i % columns == columns - 1) append(html, "</tr>\n");
    }
    append(html, "</table></div>\n");
}
