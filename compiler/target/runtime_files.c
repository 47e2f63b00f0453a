#include "target/runtime_files.h"

#include "base/text.h"

#include <stdio.h>

const char *find_runtime_file(const char *parent, const char *folder, const char *name) {
    char path[128];
    (void)snprintf(path, sizeof path, "%s%s%s%s", parent, folder, *folder ? "/" : "", name);
    for (const RuntimeFile *file = runtime_files; file->path; file++)
        if (same_string(file->path, path)) return file->text;
    return NULL;
}
