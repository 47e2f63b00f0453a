/* Which files hold data, and of what kind. */
#ifndef TINE_DATA_SOURCES_H
#define TINE_DATA_SOURCES_H

#include "base/vector.h"

typedef enum {
    SOURCE_ARCHIVE, /* an .npz, or tensors from torch.save */
    SOURCE_NPY,
    SOURCE_TI,
    SOURCE_SOUND,
    SOURCE_PICTURE,
    SOURCE_TABLE,
    SOURCE_RAW,
    SOURCE_UNKNOWN
} SourceKind;

typedef struct {
    const char *path;
    SourceKind kind;
    const char *subfolder; /* the outermost one that it is in, which may be its label; else NULL */
} Source;

typedef Vector(Source) Sources;

/* The file itself, or a folder's data files by name, with a note on the others. Fails if there is none. */
Sources list_sources(Context *cx, const char *path);

#endif
