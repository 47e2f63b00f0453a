/* What earlier runs have built, kept per user. The cache may lose anything at any time, and never fails. */
#ifndef TINE_EXECUTE_CACHE_H
#define TINE_EXECUTE_CACHE_H

#include "base/cursor.h"
#include "formats/digest.h"

bool has_cache(Context *cx);

/* A key is the text of a digest of all that the entry depends on. Without data if it is absent or damaged. */
Bytes recall(Context *cx, const char *key);
void remember(Context *cx, const char *key, Bytes contents);

/* The same for a file, which is recalled as a program. A NULL key is never there. */
bool recall_file(Context *cx, const char *key, const char *path);
void remember_file(Context *cx, const char *key, const char *path);

/* Adds which file a program's name leads to, and when that last changed. */
void digest_tool(Context *cx, Digest *digest, const char *name);

#endif
