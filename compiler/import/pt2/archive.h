/* The parts of a .pt2 file, whichever version of PyTorch laid them out. */
#ifndef TINE_IMPORT_PT2_ARCHIVE_H
#define TINE_IMPORT_PT2_ARCHIVE_H

#include "base/table.h"
#include "formats/json.h"
#include "formats/torch_save.h"

typedef struct {
    Context *cx;
    const Zip *zip;
    Json program;
    Table tensors;        /* parameters, buffers and constants: StoredTensor, by name */
    Vector(Bytes) nested; /* the archives within this one that are in memory */
} Archive;

/* Fails on a schema that Tine does not know. */
Archive open_archive(Context *cx, const Zip *zip);
StoredTensors example_inputs(Archive *archive);
/* Frees the nested archives. No tensor listed so far can be loaded afterwards. */
void release_nested_archives(Archive *archive);

#endif
