/* JSON, with Python's Infinity and NaN. An accessor fails if the document lacks what it asks for. */
#ifndef TINE_FORMATS_JSON_H
#define TINE_FORMATS_JSON_H

#include "base/cursor.h"
#include "base/vector.h"

/* A place in a document. The document and its strings last as long as the context. */
typedef struct {
    Context *cx;
    const char *document, *key;  /* for messages */
    const struct JsonNode *node; /* NULL for null, and for an absent field */
} Json;

Json parse_json(Context *cx, Bytes bytes, const char *document);

static inline bool is_null(Json json) { return !json.node; }
bool is_json_string(Json json);

/* Null if the field is absent, or if the object itself is null. */
Json json_field(Json object, const char *key);
Strings json_keys(Json object);
/* The one field of an object that stands for a tagged union. Its `key` is the tag. */
Json json_variant(Json object);

int json_count(Json array);
Json json_item(Json array, int index);

int64_t json_integer(Json json);
/* Also from an integer, and from the strings "Infinity", "-Infinity" and "NaN". */
double json_real(Json json);
bool json_boolean(Json json);
const char *json_string(Json json);

#endif
