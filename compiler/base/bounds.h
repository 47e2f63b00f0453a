/* Limits that keep a small, damaged or hostile file from costing much time or memory. docs/testing.md lists
 * them, with those on shapes and nesting. */
#ifndef TINE_BASE_BOUNDS_H
#define TINE_BASE_BOUNDS_H

#include <stdint.h>

enum {
    MAX_NODES = 200000,
    MAX_JSON_BYTES = 64 << 20,
    /* An archive may inflate to this size, or else by this factor. */
    MAX_INFLATED_BYTES = 256 << 20,
    MAX_INFLATION = 100
};

/* Of the constants that are computed while compiling: their terms, and how many more elements than they
 * are made from. */
static const double MAX_FOLDING_TERMS = 2e10, MAX_FOLDING_GROWTH = 5e8;

#endif
