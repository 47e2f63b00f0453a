/* A model that is ready to run. If the same command has prepared it before, nothing is compiled again. */
#ifndef TINE_DRIVER_PREPARED_H
#define TINE_DRIVER_PREPARED_H

#include "driver/compile.h"
#include "execute/executable.h"

typedef struct {
    /* From the cache, its graphs have only ports, and its program only terminals, timing and state's size. */
    Compilation compilation;
    Executable executable;
    const EmitOptions *emit;
    const char *key; /* NULL unless it is to be remembered */
    Strings notes;   /* that compiling gave, to be said again */
} Prepared;

Prepared prepare_model(Context *cx, const CompileOptions *options);

/* With its plain build made. */
Executable *built_executable(Prepared *prepared);

#endif
