/* JSON, through json-c. */
#include "formats/json.h"

#include "base/bounds.h"
#include "base/text.h"

#include <json-c/json.h>
#include <math.h>

enum { MAX_DEPTH = 256 };

static void free_document(void *root) { json_object_put(root); }

Json parse_json(Context *cx, Bytes bytes, const char *document) {
    if (bytes.size > MAX_JSON_BYTES)
        fail(cx, "%s holds over %d MB of JSON; export loops as layers or as state, or split the model",
             document, MAX_JSON_BYTES >> 20);
    json_tokener *parser = json_tokener_new_ex(MAX_DEPTH);
    if (!parser) fail(cx, "out of memory while reading %s", document);
    json_object *root = json_tokener_parse_ex(parser, (const char *)bytes.data, (int)bytes.size);
    if (json_tokener_get_error(parser) == json_tokener_continue) /* a zero byte marks the end */
        root = json_tokener_parse_ex(parser, "", 1);
    enum json_tokener_error error = json_tokener_get_error(parser);
    json_tokener_free(parser);
    defer(cx, free_document, root);
    if (error != json_tokener_success)
        fail(cx, "%s is damaged (JSON: %s); save it again", document, json_tokener_error_desc(error));
    return (Json){cx, document, "the document", root};
}

static _Noreturn void fail_expecting(Json json, const char *expected) {
    fail(json.cx, "%s is damaged (JSON: %s should be %s); save it again", json.document, json.key, expected);
}

static json_object *require(Json json, json_type type, const char *expected) {
    if (!json_object_is_type(json.node, type)) fail_expecting(json, expected);
    return json.node;
}

static Json child(Json parent, const char *key, json_object *node) {
    return (Json){parent.cx, parent.document, key, node};
}

bool is_json_string(Json json) { return json_object_is_type(json.node, json_type_string); }

Json json_field(Json object, const char *key) {
    if (is_null(object)) return object;
    return child(object, key, json_object_object_get(require(object, json_type_object, "an object"), key));
}

Strings json_keys(Json object) {
    Strings keys = {0};
    struct json_object_iterator field =
                                    json_object_iter_begin(require(object, json_type_object, "an object")),
                                end = json_object_iter_end(object.node);
    for (; !json_object_iter_equal(&field, &end); json_object_iter_next(&field))
        push(object.cx, &keys, json_object_iter_peek_name(&field));
    return keys;
}

Json json_variant(Json object) {
    if (json_object_object_length(require(object, json_type_object, "an object")) != 1)
        fail_expecting(object, "an object with one field");
    struct json_object_iterator field = json_object_iter_begin(object.node);
    return child(object, json_object_iter_peek_name(&field), json_object_iter_peek_value(&field));
}

int json_count(Json array) {
    return (int)json_object_array_length(require(array, json_type_array, "a list"));
}

Json json_item(Json array, int index) {
    if (index < 0 || index >= json_count(array)) fail_expecting(array, "a longer list");
    return child(array, array.key, json_object_array_get_idx(array.node, (size_t)index));
}

int64_t json_integer(Json json) { return json_object_get_int64(require(json, json_type_int, "an integer")); }

double json_real(Json json) {
    if (json_object_is_type(json.node, json_type_int)) return (double)json_integer(json);
    const char *word = is_json_string(json) ? json_string(json) : "";
    if (same_string(word, "Infinity")) return INFINITY;
    if (same_string(word, "-Infinity")) return -INFINITY;
    if (same_string(word, "NaN")) return NAN;
    return json_object_get_double(require(json, json_type_double, "a number"));
}

bool json_boolean(Json json) {
    return json_object_get_boolean(require(json, json_type_boolean, "true or false"));
}

const char *json_string(Json json) {
    return json_object_get_string(require(json, json_type_string, "a string"));
}
