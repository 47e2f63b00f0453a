/* Python's pickles, protocols 2 to 5, as plain data. Calls are recorded, never made. */
#ifndef TINE_FORMATS_PICKLE_H
#define TINE_FORMATS_PICKLE_H

#include "base/cursor.h"
#include "base/vector.h"

typedef enum {
    PICKLED_OTHER,    /* None, or a value that says nothing about tensors */
    PICKLED_INTEGER,  /* also a bool */
    PICKLED_STRING,   /* in `text` */
    PICKLED_SEQUENCE, /* a tuple, a list or a set, in `items` */
    PICKLED_DICT,     /* keys and values alternate in `items` */
    PICKLED_GLOBAL,   /* `text` is "module.name" */
    PICKLED_CALL,     /* of the global `text` with `arguments`; `items` is what was added to the result */
    PICKLED_EXTERNAL, /* a reference to data outside the pickle, described by `arguments` */
} PickledKind;

/* Objects may be shared, and may contain themselves. */
typedef struct Pickled {
    PickledKind kind;
    int64_t integer;
    const char *text;
    const struct Pickled *arguments;
    Vector(struct Pickled *) items;
} Pickled;

/* `name` is for messages. */
const Pickled *parse_pickle(Context *cx, Bytes bytes, const char *name);

#endif
