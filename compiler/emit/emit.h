/* Writes a planned program as a self-contained folder of C. docs/c-api.md describes it. */
#ifndef TINE_EMIT_EMIT_H
#define TINE_EMIT_EMIT_H

#include "emit/bundle.h"
#include "program/program.h"
#include "target/target.h"

/* An array suits assemblers without .incbin. */
typedef enum { WEIGHTS_INCLUDED, WEIGHTS_ARRAY, WEIGHTS_FILE } WeightsForm;

typedef struct {
    const char *name; /* the prefix of everything; see `model_name` */
    const Target *target;
    WeightsForm weights;
    bool is_built_here;       /* by Tine, and so not by a vendor's tools */
    bool embeds_weights_file; /* as NAME_weights, beside writing it */
    const Bundle *bundle;     /* for a self-test; may be NULL */
    bool small_code;
    Strings external_sources; /* the user's C for the external delegate, when Tine builds the folder itself */
} EmitOptions;

#define XNNPACK_PACKAGES "libxnnpack-dev libpthreadpool-dev"

/* A usable prefix, as close to `wish` as possible. */
const char *model_name(Context *cx, const char *wish);

#define WEIGHTS_FILE_NAME "weights.bin"
size_t weights_file_bytes(const Program *program);

/* Replaces only files that Tine wrote, and none of them unless all could be written. */
void emit_folder(const Program *program, const EmitOptions *options, const char *folder);
/* The same for files of the runtime, by their paths there. They all go into the one folder. */
void emit_runtime_files(Context *cx, Strings paths, const char *folder);

#endif
