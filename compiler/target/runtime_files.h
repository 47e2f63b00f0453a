/* The sources under runtime/, embedded in the compiler by the build. */
#ifndef TINE_TARGET_RUNTIME_FILES_H
#define TINE_TARGET_RUNTIME_FILES_H

typedef struct {
    const char *path; /* relative to runtime/ */
    const char *text;
} RuntimeFile;

/* Ends with a NULL path. */
extern const RuntimeFile runtime_files[];

/* The text of PARENT FOLDER/NAME, such as ("isa/", "hvx", "gemm_s8.h"); NULL if there is none. */
const char *find_runtime_file(const char *parent, const char *folder, const char *name);

#endif
