"""--delegate xnnpack against the real library."""

from pathlib import Path

import pytest

from graphs import Graph
from tools import API, STRICT, call, output, refusal, report

MODELS = Path(__file__).parents[1] / "models"
XNNPACK = ["--delegate", "xnnpack"]


def window(rank=2, stride=1, dilation=1, before=0, after=0):
    settings = dict(stride=stride, dilation=dilation, before=before, after=after)
    return {name: value if isinstance(value, list) else [value] * rank for name, value in settings.items()}


def layers(graph):
    """Odd sizes everywhere, so that each kernel has a tail."""
    image, signal, rows = graph.input(2, 9, 7, 6), graph.input(1, 11, 3), graph.input(2, 3, 5)
    for x, shape, attributes in [
        (image, (5, 3, 2, 6), window(stride=[2, 1], before=[1, 0], after=[2, 1]) | dict(low=0, high=1.5)),
        (image, (5, 1, 1, 6), window()),
        (image, (6, 3, 3, 1), window(dilation=[2, 1], before=2, after=1) | dict(groups=6)),
        (image, (12, 3, 3, 1), window(stride=2, after=1) | dict(groups=6)),
        (image, (9, 2, 2, 2), window() | dict(groups=3)),
        (signal, (7, 3, 3), window(1, stride=2, dilation=2, before=3)),
    ]:
        yield graph.apply("conv", x, graph.constant(*shape), graph.constant(shape[0]), **attributes)
    yield graph.apply("dense", rows, graph.constant(7, 5))
    product = graph.apply("dense", rows, graph.constant(5, 5), graph.constant(5))
    other_product = graph.apply("dense", rows, graph.constant(5, 5))
    yield graph.apply("clamp", graph.apply("add", product, other_product), 0, 1)
    features = graph.apply("conv", image, graph.constant(5, 1, 1, 6), **window())
    yield graph.apply("max_pool", features, size=[3, 2], **window(stride=2, before=[1, 0], after=1))
    yield graph.apply("max_pool", features, size=[2, 2], **window(dilation=2))
    yield graph.apply("average_pool", features, size=[9, 7], **window())
    yield graph.apply("mean", features, axes=0b0010)
    yield graph.apply("pad", features, before=[0, 1, 2, 0], after=[0, 0, 1, 3])
    other = graph.apply("conv", image, graph.constant(5, 9, 1, 6), **window())
    for operator in ("add", "mul"):
        yield graph.apply(operator, features, other)
        yield graph.apply(operator, other, graph.apply("clamp", features, -1, 1))


def more_in_int8(graph):
    x = graph.apply("dense", graph.input(3, 5), graph.constant(7, 5))
    row = graph.apply("dense", graph.input(1, 5), graph.constant(7, 5))
    yield from [graph.apply("sub", x, row), graph.apply("sub", row, x)]
    yield from [graph.apply("silu", x), graph.apply("sigmoid", x)]


def more_in_float(graph):
    x, image = graph.input(3, 5, low=-9, high=9), graph.input(1, 6, 5, 3)
    for operator in ("abs", "neg", "floor", "ceil", "round", "softmax"):
        yield graph.apply(operator, x)
    yield graph.apply("sqrt", graph.input(7, low=0))
    for operator in ("div", "minimum", "maximum", "sub"):
        yield graph.apply(operator, graph.constant(3, 1), x)
    yield graph.apply("mul", graph.input(), graph.input())
    yield graph.apply("average_pool", image, size=[3, 2], **window(stride=[2, 1], before=1, after=[1, 0]))
    yield graph.apply("pad", x, before=[1, 0], after=[0, 2], value=2.5)


def build(*parts, samples=2):
    graph = Graph(samples=samples)
    for part in parts:
        for value in part(graph):
            graph.output(value)
    return graph


@pytest.fixture
def judged(tine, graph_file, arrays_file):
    """judged(graph, *options) returns the verdict, which has passed, and the delegate's report."""

    def check(graph, *options):
        model, data = graph_file(graph.text), arrays_file(**graph.inputs)
        options = [*XNNPACK, *(data if option == "DATA" else option for option in options), "--json"]
        verdict = report(tine("verify", model, "-i", data, *options))
        return verdict, report(tine("compile", model, "-o", model.with_name("out"), *options))["delegate"]

    return check


@pytest.mark.parametrize("options", [[], ["-O0"]], ids=str)
def test_float_operators(judged, options):
    _, delegate = judged(build(layers, more_in_int8, more_in_float), "--min-sqnr", 110, *options)
    assert delegate["refusals"] == [] and [part["arithmetic"] for part in delegate["partitions"]] == ["f32"]


def test_int8_operators(judged):
    graph = build(layers, more_in_int8, samples=16)
    verdict, delegate = judged(graph, "--precision", "int8", "--calibrate", "DATA", "--min-sqnr", 25)
    assert delegate["refusals"] == [] and len(delegate["partitions"]) == 1
    for result in verdict["outputs"]:
        assert result["equals_quantized_graph"] or result["quantized_graph_sqnr_db"] > 35
        assert 22 <= result["min_quantized_graph_sqnr_db"] <= 30


def arithmetic(delegate):
    return [(part["arithmetic"], part["why_not_f16"]) for part in delegate["partitions"]]


def test_fp16_operators(judged):
    _, delegate = judged(build(layers), "--precision", "f16", "--half-sums", "--min-sqnr", 50)
    assert delegate["refusals"] == [] and arithmetic(delegate) == [("f16", None)]


@pytest.mark.parametrize(
    ("depth", "ending", "options", "expected"),
    [
        (32, "clamp(a, 0, 1)", [], ("f16", None)),
        (33, "clamp(a, 0, 1)", [], ("f32", "XNNPACK would add 33 terms in FP16, which --half-sums allows")),
        (33, "clamp(a, 0, 1)", ["--half-sums"], ("f16", None)),
        (8, "silu(a)", [], ("f32", "this XNNPACK has no FP16 sigmoid")),
        (8, "sigmoid(a)", [], ("f32", "this XNNPACK has no FP16 sigmoid")),
    ],
)
def test_fp16_is_used_where_it_exists_and_is_accurate(
    tine, verify, graph_file, depth, ending, options, expected
):
    text = (
        f"input x: f32[3,{depth}]\nconst w: f32[5,{depth}] = random(1)\nconst v: f32[5,{depth}] = random(2)\n"
        "r = dense(x, v)\na = dense(x, w)\n"
        f"b = {ending}\nc = add(b, r)\ny = clamp(c, -0.5, 1.5)\noutput y = y\n"
    )
    options = [*XNNPACK, "--precision", "f16", *options]
    verify(text, *options, "--min-sqnr", 50)
    model = graph_file(text)
    costs = report(tine("compile", model, "-o", model.with_name("out"), *options, "--json"))
    assert arithmetic(costs["delegate"]) == [expected]


def test_fp16_crosses_borders_and_an_unknown_activation_stays(judged):
    graph = Graph()
    first = graph.apply("dense", graph.input(3, 8), graph.constant(8, 8))
    second = graph.apply("gelu", graph.apply("dense", first, graph.constant(8, 8)))
    graph.output(graph.apply("dense", graph.apply("add", first, second), graph.constant(4, 8)))
    _, delegate = judged(graph, "--precision", "f16", "--min-sqnr", 50)
    assert arithmetic(delegate) == [("f16", None)] * 2
    assert [node["reason"] for node in delegate["refusals"]] == [
        "it is fused with gelu, which this XNNPACK lacks"
    ]


@pytest.mark.parametrize("name", ["convolutions", "pooling", "activations", "recurrent", "attention"])
def test_models_from_pytorch(tine, name):
    output(tine("verify", MODELS / f"{name}.pt2", "-i", MODELS / f"{name}.npz", *XNNPACK))


INT8_DENSE = (
    "input x: i8[1,2](0.1,0)\nconst w: i8[1,2] = [{}, 1]\nconst b: i32[1] = 0\nconst s: f32[1] = {}\n"
    "y = dense(x, w, b, _, s) output=(0.1,0)"
)
POOL = "input x: f32[1,6,6,2]\ny = {}(x) size=[2,2] stride=[1,1] dilation=[2,2] before=[1,1] after=[1,1]"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("input x: f32[2,4]\ninput w: f32[3,4]\ny = dense(x, w)", "weights are computed"),
        ("input x: i32[4]\ny = add(x, x)", "plain i32 tensors"),
        ("input x: i16[4](0.1,0)\ny = dequantize(x)", "quantized i16 tensors"),
        ("input x: f32[2,1,2,1,2,1,2]\ny = abs(x)", "at most 6 axes"),
        ("input x: f32[4]\ninput top: f32[4]\ny = clamp(x, 0, top)", "two fixed numbers"),
        ("input x: f32[3,4]\ny = mean(x) axes=2", "before the channels"),
        (POOL.format("average_pool"), "no dilated average"),
        (POOL.format("max_pool"), "pads a dilated window"),
        (INT8_DENSE.format(-128, 0.01), "a weight is -128"),
        (INT8_DENSE.format(1, 300), "scales are too far apart"),
        (INT8_DENSE.format(1, 0.01) + " low=0 high=0.01", "lower bound"),
        ("input x: i8[4](1e-5,0)\ninput z: i8[4](1,0)\ny = integer_add(x, z) output=(1,0)", "too far apart"),
        ("input x: i8[4](0.1,0)\nconst t: i8[256](0.1,0) = random(1)\ny = lookup(x, t)", "takes no tables"),
    ],
)
def test_what_xnnpack_cannot_do_stays_with_a_reason(tine, graph_file, tmp_path, text, reason):
    model = graph_file(f"{text}\noutput y = y\n")
    costs = report(tine("compile", model, "-o", tmp_path / "out", *XNNPACK, "-O0", "--json"))
    [refused] = costs["delegate"]["refusals"]
    assert reason in refused["reason"] and costs["partitions"] == 0


def test_reads_past_tensors_stay_inside_the_models_own_memory(tine, graph_file, tmp_path):
    """The library is not built with a sanitizer, so each buffer ends at a page that cannot be read."""
    model = graph_file(
        "input x: f32[1,3]\nconst c: f32[1,3] = [1, 2, 3]\na = add(x, c)\nb = mul(a, a)\n"
        "output a = a\noutput b = b\n"
    )
    costs = report(tine("compile", model, "-o", tmp_path, *XNNPACK, "--target", "portable", "--json"))
    assert costs["weight_bytes"] >= 12 + 16 and costs["arena_bytes"] >= costs["arena_lower_bound_bytes"] + 16
    (tmp_path / "main.c").write_text("""
        #define _DEFAULT_SOURCE
        #include "model.h"
        #include <sys/mman.h>
        static void *fenced(size_t bytes) {
            enum { PAGES = 1 << 16 };
            char *start = mmap(0, 2 * PAGES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            return mprotect(start + PAGES, PAGES, PROT_NONE) ? 0 : start + PAGES - bytes;
        }
        int main(void) {
            model_state state;
            float *x = fenced(12), *a = fenced(12), *b = fenced(12);
            if (model_init(&state, &(model_config){.arena = fenced(sizeof(model_arena))})) return 1;
            return model_run(&state, x, a, b) || a[2] != 3 || b[2] != 9 || model_release(&state);
        }\n""")
    call("cc", *STRICT, *tmp_path.glob("*.c"), "-lXNNPACK", "-o", tmp_path / "fenced")
    assert call(tmp_path / "fenced") == ""


def test_only_init_allocates_and_a_failed_one_keeps_nothing(tine, graph_file, tmp_path):
    """The two partitions are alike, so half of the allocations build the first."""
    model = graph_file("input x: f32[4]\na = silu(x)\nb = tanh(a)\ny = silu(b)\noutput y = y\n", "layers")
    output(tine("compile", model, "-o", tmp_path, *XNNPACK))
    (tmp_path / "main.c").write_text("""
        #include "layers.h"
        #include <stdlib.h>
        #include <xnnpack.h>
        static int allowed, alive, made;
        static void *align(void *c, size_t alignment, size_t bytes) {
            return made++ < allowed ? alive++, aligned_alloc(alignment, (bytes | (alignment - 1)) + 1) : 0;
        }
        static void *get(void *c, size_t bytes) { return align(c, 16, bytes); }
        static void *regrow(void *c, void *old, size_t n) { return old ? realloc(old, n) : get(c, n); }
        static void put(void *c, void *memory) { alive -= memory != 0, free(memory); }
        static layers_state state;
        static layers_arena arena;
        static float x[4], y[4];
        static tine_status init(int allocations) {
            allowed = allocations, made = 0;
            return layers_init(&state, &(layers_config){.arena = &arena});
        }
        static int fails_cleanly(int allocations) {
            return init(allocations) == TINE_ERROR_DELEGATE && !alive &&
                   layers_run(&state, x, y) == TINE_ERROR_NOT_INITIALISED;
        }
        int main(void) {
            xnn_initialize(&(struct xnn_allocator){0, get, regrow, put, align, put});
            if (init(1000) != TINE_OK || !alive) return 1;
            const int needed = made;
            if (layers_run(&state, x, y) != TINE_OK || made != needed) return 2;
            if (layers_release(&state) != TINE_OK || alive) return 3;
            return fails_cleanly(0) && fails_cleanly(needed / 2) && fails_cleanly(needed - 1) ? 0 : 4;
        }\n""")
    call("cc", *tmp_path.glob("*.c"), "-lXNNPACK", "-o", tmp_path / "counted")
    assert call(tmp_path / "counted") == ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "cortex-m55"], "XNNPACK does not run on cortex-m55"),
        (["--target", "hexagon"], "XNNPACK does not run on hexagon"),
        (["--ram", "1M"], "--ram cannot hold"),
        (["--dma", "--pool", "fast=1K", "--pool", "slow=1M"], "--dma cannot hold"),
        (["--pool", "fast=1M"], "--pool cannot hold"),
        (["--flash", "1M"], "--flash cannot hold"),
        (["--external", "dense"], "needs --delegate external"),
    ],
)
def test_combinations_that_cannot_work(tine, tmp_path, options, cause):
    result = tine("compile", API / "layers.txt", "-o", tmp_path, *XNNPACK, *options)
    assert result.returncode == 2 and cause in result.stderr


def test_aarch64_compiles_but_does_not_run(tine, tmp_path):
    options = [*XNNPACK, "--target", "aarch64"]
    assert report(tine("compile", API / "layers.txt", "-o", tmp_path, *options, "--json"))["partitions"] == 1
    result = tine("run", API / "layers.txt", *options)
    assert result.returncode == 2 and "no C library" in result.stderr


def test_a_missing_library_names_its_packages(tine, tmp_path):
    (tmp_path / "xnnpack.h").write_text("#error absent\n")
    result = tine("run", API / "layers.txt", *XNNPACK, env={"TINE_CFLAGS": f"-I{tmp_path}"})
    assert "apt-get install libxnnpack-dev" in refusal(result)
