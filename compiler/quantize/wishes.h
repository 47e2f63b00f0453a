/* What each value's users wish of it, found by walking the graph backwards. */
#ifndef TINE_QUANTIZE_WISHES_H
#define TINE_QUANTIZE_WISHES_H

#include "quantize/recipe.h"

typedef struct {
    bool wants_integer; /* an integer layer or the caller is going to read it */
    bool wants_wide;    /* an operator insists on 16 bits */
    bool is_read_wide;  /* a layer in another format than int8 reads it */
    bool hides_keys;    /* where it has its least number: attention's mask, or a bias in that place */

    /* If a softmax reads it, by what it is scaled on the way; else 0. Its masked numbers then need only be
     * far below the others. */
    float logit_gain;

    bool is_cut; /* its range leaves out numbers that its user does not tell apart */

    /* Its own, or those of a user where that saves rescaling. A state's `given` is its encoding, if it has
     * one. */
    Statistics statistics;
} Wish;

/* Indexed by value id. */
Wish *find_wishes(Context *cx, const Recipe *recipe);

/* The width in which a node gives an output. */
DType output_dtype(const Recipe *recipe, const Wish *wishes, const Node *node, int output);

Encoding wished_encoding(const Wish *wish, DType dtype);

#endif
