/* Printing and parsing graphs. */
#include "support.h"

#include "ir/evaluate.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ops/registry.h"

#include <string.h>

static Graph *parsed(Context *cx, const char *source) {
    return parse_graph(cx, source, "g.txt", find_operator);
}

static const char *reprinted(Context *cx, const char *source) {
    Text text = {.cx = cx};
    print_graph(&text, parsed(cx, source));
    return text_string(&text);
}

static void printed_form_reads_back(Context *cx) {
    const char *form = "input x: f32[2,1,4]\n"
                       "state h: f32[1,1] = zeros\n"
                       "const c1: f32[4,1] = [1, 2.5, -inf, 1e-07]\n"
                       "v1, v2 = lstm(x, h, c1, _, h) reverse=true  # f32[2,1,1] f32[1,1] v1 g.txt:4\n"
                       "v3 = mul(v2, 0.5)  # f32[1,1] v3 g.txt:5\n"
                       "v4 = quantize(v1) output=(0.02,-128)  # i8[2,1,1](0.02,-128) v4 g.txt:6\n"
                       "v5 = cast(x) to=i64  # i64[2,1,4] v5 g.txt:7\n"
                       "v6 = add(v5, 9007199254740993)  # i64[2,1,4] v6 g.txt:8\n"
                       "v7 = transpose(v6) order=[2,0,1]  # i64[4,2,1] v7 g.txt:9\n"
                       "next h = v3\n"
                       "output y = v4\n"
                       "output z = v7\n";
    assert_string_equal(reprinted(cx, form), form);
}

static void printing_renumbers_and_abbreviates(Context *cx) {
    assert_string_equal(reprinted(cx, "# comment\n\ninput v1: i8[17]\r\n"
                                      "const w: i8[17] = [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17] # more\n"
                                      "const seven: i8[17] = 7\nunused = neg(v1)\ny = add(v1, w)\n"
                                      "output y = y\noutput z = seven"),
                        "input v1: i8[17]\n"
                        "const c1: i8[17] = [1, 2, 3, ...]\n"
                        "v2 = add(v1, c1)  # i8[17] y g.txt:7\n"
                        "output y = v2\n"
                        "const c2: i8[17] = 7\n"
                        "output z = c2\n");
}

static void random_constants_cover_their_range(Context *cx) {
    const char *source =
        "const a: i32[200] = random(1, -2, 2)\nconst b: f32[200] = random(1)\noutput a = a\noutput b = b";
    const Port *outputs = parsed(cx, source)->outputs.items;
    Tensor integers = constant_tensor(cx, outputs[0].value), reals = constant_tensor(cx, outputs[1].value);
    int seen = 0, negatives = 0;
    for (int i = 0; i < 200; i++) {
        assert_in_range(get_integer(&integers, i) + 2, 0, 4);
        assert_true(get_real(&reals, i) >= -1 && get_real(&reals, i) <= 1);
        seen |= 1 << (get_integer(&integers, i) + 2);
        negatives += get_real(&reals, i) < 0;
    }
    assert_int_equal(seen, 31);
    assert_in_range(negatives, 70, 130);
    assert_memory_equal(parsed(cx, source)->outputs.items[1].value->data, reals.data, type_bytes(reals.type));
}

typedef struct {
    Context *cx;
    const char *source;
} Attempt;

static void try_parsing(void *argument) {
    const Attempt *job = argument;
    parsed(job->cx, job->source);
}

static void errors_give_the_line_and_cause(Context *cx) {
    static const char *const cases[][2] = {
        {"y = frob(x)", "there is no operator 'frob'"},
        {"y = neg(z)", "'z' is not defined"},
        {"x = neg(x)", "'x' is defined twice"},
        {"inf = neg(x)", "'inf' is a number"},
        {"y, z = neg(x)", "neg does not have 2 results"},
        {"y = neg(x, x)", "neg cannot take 2 inputs"},
        {"y = neg(x", "expected ',' or ')' at the end of the line"},
        {"y = neg(x) axis=1", "neg has no attribute 'axis'"},
        {"y = quantize(x) output=(0.1,0) low=0", "quantize has no attribute 'low'"},
        {"y = top_k(x) smallest=1", "expected true or false"},
        {"next x = x", "'x' is not a state"},
        {"output y = x x", "expected the end of the line before 'x'"},
        {"input z: f64[2]", "'f64' is not an element type"},
        {"input z: f32[-2]", "the shape [-2] has a negative size"},
        {"input z: i8[2](0,0)", "a scale must be positive"},
        {"const c: f32[3] = [1, 2]", "f32[3] needs 3 numbers, not 2"},
        {"const c: f32[1] = [1, 2]", "f32[1] needs 1 numbers, not 2"},
        {"const c: f32[30] = [1, ...]", "this constant is abbreviated"},
        {"const c: i8[3] = 128", "expected a whole number from -128 to 127"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_false(
            attempt(cx, try_parsing, &(Attempt){cx, format(cx, "input x: f32[2]\n\n%s\n", cases[i][0])}));
        const char *expected = format(cx, "g.txt:3: %s", cases[i][1]);
        if (!starts_with(last_error(cx), expected)) assert_string_equal(last_error(cx), expected);
    }
}

static bool is_recognised(const char *start) {
    return looks_like_text_graph((Bytes){(const uint8_t *)start, strlen(start)});
}

static void text_graphs_are_recognised(Context *cx) {
    (void)cx;
    assert_true(is_recognised("input x"));
    assert_true(is_recognised("\n# output\n  state h"));
    assert_false(is_recognised("# input x"));
    assert_false(is_recognised("inputs x"));
    assert_false(is_recognised("output y"));
    assert_false(is_recognised("PK\3\4"));
    assert_false(is_recognised(""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(printed_form_reads_back),
        TEST(printing_renumbers_and_abbreviates),
        TEST(random_constants_cover_their_range),
        TEST(errors_give_the_line_and_cause),
        TEST(text_graphs_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
