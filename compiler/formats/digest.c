#include "formats/digest.h"

#include "base/files.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

struct Digest {
    Context *cx;
    XXH3_state_t *state;
};

static void free_state(void *state) { XXH3_freeState(state); }

Digest *new_digest(Context *cx) {
    Digest *digest = NEW(cx, Digest);
    *digest = (Digest){cx, XXH3_createState()};
    if (!digest->state) fail(cx, "out of memory");
    defer(cx, free_state, digest->state);
    XXH3_128bits_reset(digest->state);
    return digest;
}

void digest_bytes(Digest *digest, const void *bytes, size_t count) {
    XXH3_128bits_update(digest->state, &count, sizeof count);
    XXH3_128bits_update(digest->state, bytes, count);
}

void digest_string(Digest *digest, const char *string) { digest_bytes(digest, string, strlen(string)); }

static void digest_piece(void *digest, Bytes piece) { digest_bytes(digest, piece.data, piece.size); }

void digest_path(Digest *digest, const char *path) {
    Strings files = files_under(digest->cx, path);
    for (int i = 0; i < files.count; i++) {
        digest_string(digest, files.items[i] + strlen(path));
        read_in_pieces(digest->cx, files.items[i], digest_piece, digest);
    }
}

const char *digest_text(const Digest *digest) {
    XXH128_hash_t hash = XXH3_128bits_digest(digest->state);
    return format(digest->cx, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
