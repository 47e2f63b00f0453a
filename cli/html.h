/* Building a page in which names from a model stay text. */
#ifndef TINE_CLI_HTML_H
#define TINE_CLI_HTML_H

#include "base/text.h"
#include "base/vector.h"

/* Fit for an element or a quoted attribute. NULL gives "". */
const char *escaped(Context *cx, const char *text);

void open_page(Text *html, const char *title);
void close_page(Text *html);

/* Cells of plain text, row by row, the headings first. An `alignment` has an 'l' or an 'r' per column, or a
 * 'c' for a name from the model, or a 'b' for a percentage that is also drawn as a bar. A column without any
 * text below its heading is left out. */
void add_table(Text *html, const char *alignment, Strings cells);

#endif
