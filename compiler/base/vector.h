/* Growable arrays: `Vector(Node *) nodes = {0}; push(cx, &nodes, node);` */
#ifndef TINE_BASE_VECTOR_H
#define TINE_BASE_VECTOR_H

#include "base/context.h"

#define Vector(T)                                                       \
    struct {                                                            \
        T *items; /* NOLINT(bugprone-macro-parentheses): T is a type */ \
        int count, capacity;                                            \
    }

/* The item must not itself push to the same vector. */
#define push(cx, vector, ...)                                                                   \
    ((vector)->items = vector_grow((cx), (vector)->items, (vector)->count, &(vector)->capacity, \
                                   sizeof(__typeof__(*(vector)->items))),                       \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

void *vector_grow(Context *cx, void *items, int count, int *capacity, size_t item_size);

typedef Vector(const char *) Strings;

#endif
