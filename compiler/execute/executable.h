/* A program built for its target, with the harness round it: the very C that `tine compile` ships. */
#ifndef TINE_EXECUTE_EXECUTABLE_H
#define TINE_EXECUTE_EXECUTABLE_H

#include "emit/emit.h"

/* The processor seconds that an emulator may take. */
typedef struct {
    double to_start, per_call;
} Allowance;

typedef struct {
    Context *cx;
    const Program *program;
    const Target *target;
    const Board *board; /* may be NULL */
    bool small_code;
    Strings external_sources;
    const char *stand_in_includes; /* NULL unless the folder has a stand-in's files */
    const char *folder;            /* temporary */
    const char *plain, *hooked;    /* the paths of the builds without and with the layer hook, once made */
    Allowance allowance;
    const char *sources_key, *plain_key; /* for the cache; NULL if it is not used */
    bool has_support;                    /* whether the harness has been compiled */
} Executable;

enum { BUILD_PLAIN = 1, BUILD_HOOKED = 2 };

/* Fails, naming the packages, if the target's tools are missing. */
Executable new_executable(const Program *program, const EmitOptions *options);
/* Makes whichever of the builds do not exist yet, side by side. */
void build_executable(Executable *executable, int builds);

/* A build with C or flags of the user's, or with a library, rests on files that Tine does not know. */
bool can_cache_builds(Context *cx, const EmitOptions *options, DelegateKind delegate);

/* The path of a shared library with the functions of runtime/platform/library.c. NULL if this machine's
 * processes cannot load the model. */
const char *build_library(const Executable *executable);

/* instruments.c: the path of the plugin that makes QEMU count instructions. */
const char *build_counter(const Executable *executable);

/* Code and constant tables of the plain build, without weights or harness. */
int64_t code_bytes(const Executable *executable);

/* The same figure from the compiler alone. The obstacle is what keeps this machine from that; NULL if
 * nothing. */
int64_t build_for_size(const Program *program, const EmitOptions *options);
const char *sizing_obstacle(Context *cx, const Target *target);

/* subject.c: the C that describes the model to the harness */
const char *subject_source(const Program *program);
/* The bytes of a layer's buffer that the harness sends for it when tracing. */
void traced_range(const Step *step, size_t *start, size_t *bytes);

#endif
