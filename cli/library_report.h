/* What the library of the core's maker takes of a model, and why it leaves the rest. */
#ifndef TINE_CLI_LIBRARY_REPORT_H
#define TINE_CLI_LIBRARY_REPORT_H

#include "program/program.h"

/* Nothing if the target has none. */
void print_library_use(const Program *program);

#endif
