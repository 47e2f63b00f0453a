#include "data/sources.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/audio.h"
#include "formats/npy.h"
#include "formats/picture.h"
#include "formats/ti_tensors.h"
#include "formats/zip.h"

#include <string.h>
#include <strings.h>

static SourceKind kind_by_name(const char *path) {
    static const struct {
        const char *extension;
        SourceKind kind;
    } names[] = {{"npz", SOURCE_ARCHIVE}, {"pt", SOURCE_ARCHIVE},  {"pth", SOURCE_ARCHIVE},
                 {"npy", SOURCE_NPY},     {"wav", SOURCE_SOUND},   {"flac", SOURCE_SOUND},
                 {"png", SOURCE_PICTURE}, {"jpg", SOURCE_PICTURE}, {"jpeg", SOURCE_PICTURE},
                 {"bmp", SOURCE_PICTURE}, {"csv", SOURCE_TABLE},   {"tsv", SOURCE_TABLE},
                 {"bin", SOURCE_RAW},     {"raw", SOURCE_RAW}};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (has_extension(path, names[i].extension)) return names[i].kind;
    return SOURCE_UNKNOWN;
}

/* Where the bytes say nothing, the name does, so that a damaged file gets its reader's message. */
static SourceKind kind_of(Context *cx, const char *path, bool is_in_folder) {
    SourceKind named = kind_by_name(path);
    if (is_in_folder && named == SOURCE_UNKNOWN && !path_exists(path)) return named; /* a dangling link */
    Bytes start = read_file_start(cx, path, 16);
    if (looks_like_zip(start))
        return is_in_folder && named != SOURCE_ARCHIVE ? SOURCE_UNKNOWN : SOURCE_ARCHIVE;
    if (looks_like_npy(start)) return SOURCE_NPY;
    if (looks_like_ti_tensors(start)) return SOURCE_TI;
    if (named == SOURCE_TABLE || named == SOURCE_RAW) return named; /* which may start with anything */
    if (has_extension(path, "txt")) return is_in_folder ? SOURCE_UNKNOWN : SOURCE_TABLE;
    return looks_like_audio(start) ? SOURCE_SOUND : looks_like_picture(start) ? SOURCE_PICTURE : named;
}

static bool holds_answers(Context *cx, const char *path) {
    const char *stem = path_stem(cx, path);
    return same_string(path_name(path), "output.bin") || strcasecmp(stem, "labels") == 0 ||
           strcasecmp(stem, "classes") == 0;
}

/* Arrays count as one, whatever they are stored in. */
static SourceKind family_of(SourceKind kind) { return kind <= SOURCE_TI ? SOURCE_ARCHIVE : kind; }

/* A plot among recordings is a stray, and so is a table among pictures: the commonest family is the data. */
static SourceKind commonest_family(Sources sources) {
    int counts[SOURCE_UNKNOWN + 1] = {0};
    for (int i = 0; i < sources.count; i++) counts[family_of(sources.items[i].kind)]++;
    SourceKind commonest = SOURCE_ARCHIVE;
    for (SourceKind family = commonest; family < SOURCE_UNKNOWN; family++)
        if (counts[family] > counts[commonest]) commonest = family;
    return commonest;
}

static Sources folder_sources(Context *cx, const char *folder) {
    Strings paths = files_under(cx, folder), strays = {0};
    Sources all = {0}, chosen = {0};
    size_t prefix = strlen(path_join(cx, folder, ""));
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i], *slash = strchr(path + prefix, '/');
        push(cx, &all,
             (Source){path, holds_answers(cx, path) ? SOURCE_UNKNOWN : kind_of(cx, path, true),
                      slash ? copy_string(cx, path + prefix, (size_t)(slash - path) - prefix) : NULL});
    }
    SourceKind family = commonest_family(all);
    for (int i = 0; i < all.count; i++) {
        if (family_of(all.items[i].kind) == family)
            push(cx, &chosen, all.items[i]);
        else
            push(cx, &strays, all.items[i].path);
    }
    if (chosen.count && strays.count == 1) note(cx, "%s is passed over", strays.items[0]);
    if (chosen.count && strays.count > 1)
        note(cx, "%s and %d more are passed over", strays.items[0], strays.count - 1);
    return chosen;
}

Sources list_sources(Context *cx, const char *path) {
    Sources sources = {0};
    if (is_folder(path)) {
        sources = folder_sources(cx, path);
    } else {
        Source source = {path, kind_of(cx, path, false), NULL};
        if (source.kind != SOURCE_UNKNOWN) push(cx, &sources, source);
    }
    if (sources.count == 0)
        fail(cx,
             "%s holds no data that Tine reads; give .npz, .npy, .pt, WAV, FLAC, PNG, JPEG, BMP, CSV or raw "
             ".bin files, or a folder of them",
             path);
    return sources;
}
