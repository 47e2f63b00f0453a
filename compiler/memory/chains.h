/* Chooses which steps run as chains. Both functions expect the lifetimes of the steps running one by one. */
#ifndef TINE_MEMORY_CHAINS_H
#define TINE_MEMORY_CHAINS_H

#include "program/program.h"

/* Forms the chains with the least overhead under which at most `limit` bytes of the arena are ever in use.
 * Returns false, and forms none, if there are no such chains. */
bool form_fastest_chains(Program *program, int64_t limit);

/* The least such limit. */
int64_t least_chained_bytes(Program *program);

/* Asserts, without the scheduler's help, that each band finds what it reads and spares what others still
 * will. */
void check_chain(const Program *program, const Chain *chain);

#endif
