/* 128-bit fingerprints, by xxHash. They tell accidents apart, and are no defence against forgery. */
#ifndef TINE_FORMATS_DIGEST_H
#define TINE_FORMATS_DIGEST_H

#include "base/context.h"

enum { DIGEST_DIGITS = 32 };

typedef struct Digest Digest;

Digest *new_digest(Context *cx);
/* Each piece counts with its length, so that "ab", "c" differs from "a", "bc". */
void digest_bytes(Digest *digest, const void *bytes, size_t count);
void digest_string(Digest *digest, const char *string);
/* The contents of a file, or the names and contents of all that is below a folder. */
void digest_path(Digest *digest, const char *path);
/* In hexadecimal. More may be added afterwards. */
const char *digest_text(const Digest *digest);

#endif
