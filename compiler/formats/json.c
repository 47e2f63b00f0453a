/* JSON, in the context's memory. json-c crashes or silently drops fields when an allocation fails. */
#include "formats/json.h"

#include "base/bounds.h"
#include "base/table.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 256, FEW_FIELDS = 12 };

typedef enum { BOOLEAN, INTEGER, REAL, STRING, LIST, OBJECT } Kind;

typedef struct {
    const char *key;        /* NULL in a list */
    struct JsonNode *value; /* NULL for null */
} Member;

typedef struct JsonNode {
    Kind kind;
    int count; /* of members */
    union {
        int64_t integer;
        double real;
        const char *string;
        Member *members;
    };
    Table *by_key; /* of an object with many fields */
} JsonNode;

typedef struct {
    Context *cx;
    const char *document, *at; /* the text ends in a zero */
    Vector(Member) pending;    /* of the containers that are open */
} Parser;

static _Noreturn void fail_parsing(const Parser *parser, const char *fault) {
    fail(parser->cx, "%s is damaged (JSON: %s); save it again", parser->document,
         *parser->at ? fault : "it ends too early");
}

static bool accept(Parser *parser, const char *word) {
    parser->at += strspn(parser->at, " \t\r\n");
    bool is_there = starts_with(parser->at, word);
    if (is_there) parser->at += strlen(word);
    return is_there;
}

static uint32_t parse_code_unit(Parser *parser) {
    enum { DIGITS = 4 };
    char digits[DIGITS + 1] = "";
    strncpy(digits, parser->at, DIGITS);
    if (strspn(digits, "0123456789abcdefABCDEF") != DIGITS) fail_parsing(parser, "a wrong escape");
    parser->at += DIGITS;
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* Returns where its UTF-8 ends. */
static char *parse_unicode_escape(Parser *parser, char *to) {
    uint32_t character = parse_code_unit(parser);
    if (character >> 10 == 0xd800 >> 10 && starts_with(parser->at, "\\u")) {
        parser->at += 2;
        character = 0x10000 + ((character & 0x3ff) << 10 | (parse_code_unit(parser) & 0x3ff));
    }
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *to++ = (char)(more ? 0xff80U >> more | character >> 6 * more : character);
    while (more--) *to++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return to;
}

/* After its opening quote. No escape is shorter than what it stands for, so the result takes the text's
 * place. */
static const char *parse_string(Parser *parser) {
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char *start = (char *)parser->at, *to = start;
    while (*parser->at != '"') {
        if (!*parser->at) fail_parsing(parser, "");
        if (*parser->at != '\\') {
            *to++ = *parser->at++;
            continue;
        }
        char letter = *++parser->at;
        if (!letter || (letter != 'u' && !strchr(escapes, letter))) fail_parsing(parser, "a wrong escape");
        parser->at++;
        if (letter == 'u')
            to = parse_unicode_escape(parser, to);
        else
            *to++ = meanings[strchr(escapes, letter) - escapes];
    }
    parser->at++;
    *to = '\0';
    return start;
}

/* An integer saturates. */
static JsonNode parse_number(Parser *parser) {
    char *integer_end, *end;
    JsonNode integer = { INTEGER, .integer = strtoll(parser->at, &integer_end, 10) };
    JsonNode real = { REAL, .real = strtod(parser->at, &end) };
    if (end == parser->at) fail_parsing(parser, "a value is missing");
    parser->at = end;
    return end == integer_end ? integer : real;
}

static JsonNode *parse_value(Parser *parser, int depth);

static JsonNode parse_container(Parser *parser, Kind kind, int depth) {
    if (depth == MAX_DEPTH) fail_parsing(parser, "nesting too deep");
    int first = parser->pending.count;
    while (!accept(parser, kind == LIST ? "]" : "}")) {
        if (parser->pending.count > first && !accept(parser, ",")) fail_parsing(parser, "a comma is missing");
        Member member = {kind == OBJECT && accept(parser, "\"") ? parse_string(parser) : NULL, NULL};
        if (kind == OBJECT && !(member.key && accept(parser, ":"))) fail_parsing(parser, "a key is missing");
        member.value = parse_value(parser, depth + 1);
        push(parser->cx, &parser->pending, member);
    }
    JsonNode node = {kind, .count = parser->pending.count - first};
    if (node.count)
        node.members =
            duplicate(parser->cx, &parser->pending.items[first], (size_t)node.count, sizeof(Member));
    parser->pending.count = first;
    if (kind == LIST || node.count <= FEW_FIELDS) return node;
    node.by_key = duplicate(parser->cx, &(Table){.cx = parser->cx}, 1, sizeof(Table));
    for (int i = 0; i < node.count; i++) table_set(node.by_key, node.members[i].key, &node.members[i]);
    return node;
}

static JsonNode *parse_value(Parser *parser, int depth) {
    if (accept(parser, "null")) return NULL;
    JsonNode node = accept(parser, "\"")      ? (JsonNode){STRING, .string = parse_string(parser)}
                    : accept(parser, "{")     ? parse_container(parser, OBJECT, depth)
                    : accept(parser, "[")     ? parse_container(parser, LIST, depth)
                    : accept(parser, "true")  ? (JsonNode){BOOLEAN, .integer = true}
                    : accept(parser, "false") ? (JsonNode){BOOLEAN, .integer = false}
                                              : parse_number(parser);
    return duplicate(parser->cx, &node, 1, sizeof node);
}

Json parse_json(Context *cx, Bytes bytes, const char *document) {
    if (bytes.size > MAX_JSON_BYTES)
        fail(cx, "%s holds over %d MB of JSON; export loops as layers or as state, or split the model",
             document, MAX_JSON_BYTES >> 20);
    Parser parser = {cx, document, copy_string(cx, (const char *)bytes.data, bytes.size), {0}};
    JsonNode *root = parse_value(&parser, 0);
    if (accept(&parser, "") && *parser.at) fail_parsing(&parser, "more follows its end");
    return (Json){cx, document, "the document", root};
}

static _Noreturn void fail_expecting(Json json, const char *expected) {
    fail(json.cx, "%s is damaged (JSON: %s should be %s); save it again", json.document, json.key, expected);
}

static bool is_kind(Json json, Kind kind) { return json.node && json.node->kind == kind; }

static const JsonNode *require(Json json, Kind kind, const char *expected) {
    if (!is_kind(json, kind)) fail_expecting(json, expected);
    return json.node;
}

static Json child(Json parent, const char *key, const Member *member) {
    return (Json){parent.cx, parent.document, key, member ? member->value : NULL};
}

bool is_json_string(Json json) { return is_kind(json, STRING); }

Json json_field(Json object, const char *key) {
    if (is_null(object)) return object;
    const JsonNode *node = require(object, OBJECT, "an object");
    if (node->by_key) return child(object, key, table_get(node->by_key, key));
    int i = node->count - 1;
    while (i >= 0 && !same_string(node->members[i].key, key)) i--;
    return child(object, key, i < 0 ? NULL : &node->members[i]);
}

Strings json_keys(Json object) {
    const JsonNode *node = require(object, OBJECT, "an object");
    Strings keys = {0};
    for (int i = 0; i < node->count; i++) push(object.cx, &keys, node->members[i].key);
    return keys;
}

Json json_variant(Json object) {
    const JsonNode *node = require(object, OBJECT, "an object");
    if (node->count != 1) fail_expecting(object, "an object with one field");
    return child(object, node->members->key, node->members);
}

int json_count(Json array) { return require(array, LIST, "a list")->count; }

Json json_item(Json array, int index) {
    if (index < 0 || index >= json_count(array)) fail_expecting(array, "a longer list");
    return child(array, array.key, &array.node->members[index]);
}

int64_t json_integer(Json json) { return require(json, INTEGER, "an integer")->integer; }

double json_real(Json json) {
    if (is_kind(json, INTEGER)) return (double)json_integer(json);
    const char *word = is_json_string(json) ? json_string(json) : "";
    if (same_string(word, "Infinity")) return INFINITY;
    if (same_string(word, "-Infinity")) return -INFINITY;
    if (same_string(word, "NaN")) return NAN;
    return require(json, REAL, "a number")->real;
}

bool json_boolean(Json json) { return require(json, BOOLEAN, "true or false")->integer; }

const char *json_string(Json json) { return require(json, STRING, "a string")->string; }
