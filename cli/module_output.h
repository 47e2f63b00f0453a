/* tine compile --module */
#ifndef TINE_CLI_MODULE_OUTPUT_H
#define TINE_CLI_MODULE_OUTPUT_H

#include "base/files.h"
#include "emit/emit.h"

/* NAME.module in the folder, for the caller to commit once the rest of that has been written. */
NewFile *prepare_module(const Program *program, const EmitOptions *options, const char *folder);

#endif
