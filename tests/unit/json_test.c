/* JSON, whole and damaged. */
#include "support.h"

#include "base/text.h"
#include "formats/json.h"

#include <math.h>
#include <string.h>

static Json parse(Context *cx, const char *text) {
    return parse_json(cx, (Bytes){(const uint8_t *)text, strlen(text)}, "sample");
}

static void reads_pythons_numbers(Context *cx) {
    Json list = parse(cx, "[9223372036854775807, 2, Infinity, -Infinity, NaN, \"-Infinity\"]");
    assert_true(json_integer(json_item(list, 0)) == INT64_MAX);
    assert_true(json_real(json_item(list, 1)) == 2);
    assert_true(json_real(json_item(list, 2)) == INFINITY);
    assert_true(json_real(json_item(list, 3)) == -INFINITY);
    assert_true(isnan(json_real(json_item(list, 4))));
    assert_true(json_real(json_item(list, 5)) == -INFINITY);
}

static void reads_objects(Context *cx) {
    Json object = parse(cx, "{\"b\": {\"as_bool\": true}, \"a\": null}"),
         variant = json_variant(json_field(object, "b"));
    assert_string_equal(json_keys(object).items[1], "a");
    assert_string_equal(variant.key, "as_bool");
    assert_true(json_boolean(variant));
    assert_true(is_null(json_field(json_field(object, "absent"), "deeper")));
}

static void reads_escapes_and_many_fields(Context *cx) {
    assert_string_equal(json_string(parse(cx, "\"a\\\"\\n\\u0041\\u00e9\\u6F22\\ud83d\\ude00\"")),
                        "a\"\nA\xc3\xa9\xe6\xbc\xa2\xf0\x9f\x98\x80");
    Text text = {.cx = cx};
    for (int i = 0; i < 40; i++) append(&text, "%c\"k%d\": %de-1", i ? ',' : '{', i, 5 * i);
    Json object = parse(cx, format(cx, "%s}", text.data));
    assert_true(json_real(json_field(object, "k37")) == 18.5 && is_null(json_field(object, "k40")));
}

static void parse_without_comma(Context *cx) { parse(cx, "[1 2]"); }
static void parse_two_documents(Context *cx) { parse(cx, "{} {}"); }
static void parse_cut_escape(Context *cx) { parse(cx, "\"\\u12"); }
static void parse_cut_off(Context *cx) { parse(cx, "{\"a\": [1, 2"); }
static void read_absent_field(Context *cx) { json_string(json_field(parse(cx, "{}"), "name")); }
static void read_fraction_as_integer(Context *cx) { json_integer(parse(cx, "1.5")); }
static void read_past_the_end(Context *cx) { json_item(parse(cx, "[1]"), 1); }

static void parse_deep_nesting(Context *cx) {
    enum { DEPTH = 100000 };
    parse(cx, memset(allocate(cx, DEPTH + 1, 1), '[', DEPTH));
}

static void refuses_damage(Context *cx) {
    assert_fails(cx, parse_cut_off, "sample is damaged");
    assert_fails(cx, parse_without_comma, "comma");
    assert_fails(cx, parse_two_documents, "more follows");
    assert_fails(cx, parse_cut_escape, "wrong escape");
    assert_fails(cx, parse_deep_nesting, "too deep");
    assert_fails(cx, read_absent_field, "name should be a string");
    assert_fails(cx, read_fraction_as_integer, "should be an integer");
    assert_fails(cx, read_past_the_end, "should be a longer list");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(reads_pythons_numbers), TEST(reads_objects),
                                       TEST(reads_escapes_and_many_fields), TEST(refuses_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
