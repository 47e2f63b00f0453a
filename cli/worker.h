/* The Python package's other half: it compiles one model, and then answers requests about it. The two ship
 * together, so this protocol may change.
 *
 * A request on standard input is a count and so many words, each ended by a zero byte:
 *   load MODEL OPTION...            first and once; prints what `compile --json` does
 *   compile|verify|bench OPTION...  that command, on the model as it was loaded
 *   start                           from the initial state; prints {"library": PATH}, or null for `call`
 *   call ENDING                     the inputs' bytes follow the request, and the outputs' follow the answer
 * The answer ends with the line {"error": MESSAGE or null, "notes": [...]}. */
#ifndef TINE_CLI_WORKER_H
#define TINE_CLI_WORKER_H

#include "base/context.h"

/* Until standard input ends. */
void work(Context *cx);

#endif
