/* Runs neighbouring steps on paper, a band of rows at a time, to learn how little of each tensor between them
 * need exist at once. A step runs only when a later one lacks its rows, so nothing is computed twice or
 * early. */
#ifndef TINE_MEMORY_BANDS_H
#define TINE_MEMORY_BANDS_H

#include "program/program.h"

enum { LONGEST_CHAIN = 48, FINEST_BANDS = 0, COARSEST_BANDS = 10 };

typedef struct Banding Banding;

/* The buffers' lifetimes are those of the steps running one by one. */
Banding *new_banding(Program *program);

typedef struct {
    int first_step, last_step; /* all of which can run in bands */
    int coarseness;
} ChainChoice;

typedef struct {
    int64_t bytes;    /* of the arena that are in use meanwhile */
    int64_t overhead; /* roughly in instructions */
} ChainCost;

/* `held` is what the arena holds when the chain starts. */
ChainCost chain_cost(Banding *banding, ChainChoice choice, int64_t held);

/* Makes the steps a chain, and shrinks the buffers inside it. */
void form_chain(Banding *banding, ChainChoice choice);
void dissolve_chains(Program *program);

#endif
