/* The model and the samples that a command starts from. */
#ifndef TINE_CLI_PREPARATION_H
#define TINE_CLI_PREPARATION_H

#include "options.h"

/* Compiles, unless a worker has, and prints the graph if --dump-after asks for it. A refusal goes into the
 * --report too. */
Compilation compiled_model(Context *cx, const Options *options);
void print_dump(Context *cx, const Options *options);

/* Signals of any length if the model is streamed, and with their rate and a call's frames where those are
 * known. */
Samples samples_to_run(const Compilation *compilation, const Options *options);

#endif
