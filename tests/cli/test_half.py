"""FP16 as users meet it: which parts of a model take it, what that costs, and what is reported."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

import onnx_text
from networks import Model, random_network
from tools import API, STRICT, call, output, refusal, report

HALF = Path(__file__).parents[1] / "models" / "half"
NATIVE = ["aarch64", "cortex-m55"]
EVERY_HALF = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
F16 = ["--precision", "f16"]


@pytest.fixture
def costs(tine, tmp_path):
    return lambda model, *options: report(tine("compile", model, "-o", tmp_path / "c", "--json", *options))


@pytest.fixture
def run(tine, tmp_path, graph_file, arrays_file):
    def outputs(text, *options, **inputs):
        output(tine("run", graph_file(text), "-i", arrays_file(**inputs), "-o", tmp_path / "y.npz", *options))
        return list(np.load(tmp_path / "y.npz").values())

    return outputs


def kernels(summary):
    return [layer["kernel"] for layer in summary["layers"] if layer["operation"] != "copy"]


def operations(summary):
    return [layer["operation"] for layer in summary["layers"] if layer["operation"] != "copy"]


@pytest.mark.parametrize("options", [[], ["-O0"], ["--target", "aarch64"], ["--precision", "f32"]], ids=str)
@pytest.mark.parametrize("model", sorted(HALF.glob("*.pt2")), ids=lambda path: path.stem)
def test_models_exported_in_half_match_pytorch(tine, model, options):
    answers = model.with_name(model.name.partition(".")[0] + ".npz")
    assert "Verified" in output(tine("verify", model, "-i", answers, "--min-sqnr", 50, *options))


def with_dim_order_copies(folder):
    """The decomposed model, with its casts spelt as in ExecuTorch's edge dialect."""
    order = {"name": "dim_order", "arg": {"as_ints": [0, 1, 2, 3]}, "kind": 2}
    path = folder / "edge.pt2"
    with zipfile.ZipFile(HALF / "gated.decomposed.pt2") as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            contents = source.read(name)
            if name.endswith("models/model.json"):
                program = json.loads(contents)
                casts = [
                    node for node in program["graph_module"]["graph"]["nodes"] if "_to_copy" in node["target"]
                ]
                assert casts
                for node in casts:
                    node["target"] = "torch.ops.dim_order_ops._to_dim_order_copy.default"
                    node["inputs"].append(order)
                contents = json.dumps(program)
            target.writestr(name, contents)
    return path


@pytest.mark.parametrize("name", ["gated.pt2", "gated.decomposed.pt2", "dim_order"])
def test_activations_stay_in_half_inside_their_layers(costs, tmp_path, name):
    summary = costs(with_dim_order_copies(tmp_path) if name == "dim_order" else HALF / name)
    assert summary["casts"] == 0
    assert operations(summary)[:3] == ["conv+silu", "conv+gelu", "conv+sigmoid"]
    assert summary["nodes"] == 5


def test_without_the_rewrite_the_decomposed_silu_is_a_layer_of_its_own(costs):
    assert operations(costs(HALF / "gated.decomposed.pt2", "--skip-pass", "widening"))[:2] == ["conv", "silu"]


def test_what_the_author_widened_stays_wide(costs):
    assert {"dense_f16", "dense_f32"} <= set(kernels(costs(HALF / "mixed.pt2")))


@pytest.mark.parametrize("name", ["decoder.pt2", "decoder.decomposed.pt2"])
def test_a_decoder_with_a_cache_is_all_in_half(costs, name):
    half, single = costs(HALF / name), costs(HALF / name, "--precision", "f32")
    assert half["casts"] == 0
    assert half["state_bytes"] < 0.6 * single["state_bytes"]
    assert half["weight_bytes"] < 0.6 * single["weight_bytes"]


@pytest.mark.parametrize("target", ["host", "portable", "hexagon", "cortex-m4", *NATIVE])
def test_conversions_are_exact(run, target):
    steps = np.sort(EVERY_HALF[np.isfinite(EVERY_HALF)]).astype(np.float32)
    ties = (steps[1:] + steps[:-1]) / 2
    extremes = np.float32([65519.996, 65520, -1e9, np.inf, np.nan, 1e-10])
    floats = np.concatenate([ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf), extremes])
    text = f"input h: f16[65536]\ninput f: f32[{floats.size}]\na = cast(h) to=f32\nb = cast(f) to=f16\n"
    wide, narrow = run(text + "output a = a\noutput b = b\n", "--target", target, h=EVERY_HALF, f=floats)
    np.testing.assert_array_equal(wide, EVERY_HALF.astype(np.float32), strict=True)
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(narrow, floats.astype(np.float16), strict=True)


@pytest.mark.parametrize("target", NATIVE)
def test_silu_in_half_arithmetic_is_close_for_every_half(run, target):
    [got] = run("input x: f16[65536]\ny = silu(x)\noutput y = y\n", "--target", target, x=EVERY_HALF)
    with np.errstate(all="ignore"):
        x = EVERY_HALF.astype(np.float64)
        want = x / (1 + np.exp(-x))
    np.testing.assert_allclose(got, want, rtol=4 * 2**-11, atol=1e-6)


def test_an_explicit_rounding_survives_fusion(run):
    text = "input x: f32[2]\nh = to_half(x)\nw = to_single(h)\ny = sub(x, w)\noutput y = y\n"
    x = np.float32([1.0001, 1000.3])
    np.testing.assert_array_equal(run(text, x=x)[0], x - x.astype(np.float16))


@pytest.mark.parametrize("options", [[], ["-O0"]], ids=str)
def test_the_steps_of_a_formula_may_leave_the_range_of_halves(run, options):
    text = """input x: f32[1,4]
e = exp(x)
softplus = log1p(e)
large = mul(x, 100)
squares = mul(large, large)
power = mean(squares) axes=2
rms = sqrt(power)
output softplus = softplus
output rms = rms
"""
    x = np.float16([[15, 40, 3, 20]])
    softplus, rms = run(text, *F16, "--io", "quantized", *options, x=x)
    wide = x.astype(np.float64)
    np.testing.assert_allclose(softplus, np.log1p(np.exp(wide)), 1e-3)
    np.testing.assert_allclose(rms, [[100 * np.sqrt(np.mean(wide**2))]], 1e-3)


def test_a_number_is_not_rounded_before_it_is_used(run):
    [y] = run(
        "input x: f32[1]\ny = sub(x, 1000.3)\noutput y = y\n", *F16, "--io", "quantized", x=np.float16([1000])
    )
    np.testing.assert_allclose(y, [-0.3], 1e-3)


@pytest.mark.parametrize(
    ("target", "kernel"), [("host", "loop_f32"), *((name, "loop_f16") for name in NATIVE)]
)
def test_plain_arithmetic_is_in_half_where_the_core_has_it(costs, graph_file, target, kernel):
    model = graph_file("input a: f16[9]\ninput b: f16[9]\ns = add(a, b)\ny = clamp(s, 0, 6)\noutput y = y\n")
    assert kernels(costs(model, "--target", target)) == [kernel]


def two_layers(bound=1):
    return f"""input x: f32[2,8]
const w1: f32[8,8] = random(1)
const w2: f32[3,8] = random(2, {-bound}, {bound})
first = dense(x, w1)
t = tanh(first)
second = dense(t, w2)
output y = second
"""


@pytest.mark.parametrize(("bound", "reason"), [(1e6, "FP16 ends at 65504"), (1e-7, "too small for FP16")])
def test_weights_outside_the_range_are_reported_and_kept(tine, graph_file, costs, bound, reason):
    model = graph_file(two_layers(bound))
    result = tine("verify", model, *F16)
    assert "Verified" in output(result)
    assert re.search(f"second: dense stays in float32.*{reason}", result.stderr)
    assert [name for name in kernels(costs(model, *F16)) if "dense" in name] == ["dense_f16", "dense_f32"]


def test_a_tiny_bias_keeps_no_layer_in_float32(graph_file, costs):
    text = "input x: f32[2,8]\nconst w: f32[3,8] = random(1)\nconst b: f32[3] = random(2, -1e-7, 1e-7)\n"
    assert "dense_f16" in kernels(costs(graph_file(text + "y = dense(x, w, b)\noutput y = y\n"), *F16))


def test_a_mask_beyond_the_range_reaches_its_softmax(verify):
    text = """input x: f32[2,8]
const w: f32[3,8] = random(1)
const mask: f32[2,3] = [0, -1e9, 0, -1e6, -1e6, -2e6]
scores = dense(x, w)
masked = add(scores, mask)
y = softmax(masked)
output y = y
"""
    assert "Verified" in verify(text, *F16, "--min-sqnr", 30)


def test_ports_keep_their_type_unless_asked(tine, graph_file, costs, tmp_path):
    model = graph_file(two_layers())
    assert costs(model, *F16)["casts"] == 2
    assert "const float *x, float *y" in (tmp_path / "c/model.h").read_text()
    assert costs(model, *F16, "--io", "quantized")["casts"] == 0
    assert "const tine_f16 *x, tine_f16 *y" in (tmp_path / "c/model.h").read_text()


def test_a_pinned_module_stays_in_float32(tine, graph_file, costs):
    model = graph_file(two_layers())
    assert kernels(costs(model, *F16, "--pin", "first=f32"))[0] == "dense_f32"
    assert "does not mix with int8" in refusal(tine("verify", model, *F16, "--pin", "first=int8"))


def test_a_counter_keeps_counting_beyond_2048(run):
    text = "input x: f32[1]\nstate n: f32[1] = [2047]\nm = add(n, x)\nnext n = m\noutput y = m\n"
    assert run(text, *F16, x=np.ones((3, 1), np.float32))[0].ravel().tolist() == [2048, 2049, 2050]


def test_verify_demands_40_decibels_and_blames_the_format(tine, graph_file, arrays_file):
    assert report(tine("verify", graph_file(two_layers()), *F16, "--json"))["min_sqnr_db"] == 40
    large = arrays_file(x=np.full((2, 8), 1e5, np.float32))
    assert "--pin" in refusal(tine("verify", graph_file(two_layers()), *F16, "-i", large))


def test_an_input_that_overflows_is_refused(tine, graph_file, arrays_file):
    model = graph_file("input x: f16[1]\ny = neg(x)\noutput y = y\n")
    assert "holds 100000" in refusal(tine("run", model, "-i", arrays_file(x=np.float32([1e5]))))


def test_a_quantized_model_is_refused(tine):
    assert "quantized" in refusal(tine("verify", HALF.parent / "quantized/per_channel.pt2", *F16))


def test_onnx_casts_bound_the_half_part(tine, tmp_path, costs):
    text = """(float[2,4] x) => (float y) {
        h = Cast<to=10>(x)
        product = MatMul(h, w)
        wide = Cast<to=1>(product)
        y = MatMul(wide, large)
    }"""
    noise = onnx_text.noise
    model = onnx_text.parse(text, w=noise(4, 5).astype(np.float16), large=1e5 * noise(5, 3))
    inputs = {"x": noise(2, 4)}
    onnx_text.assert_close(
        onnx_text.run(tine, tmp_path, model, inputs), onnx_text.reference(model, inputs), 2e-3
    )
    assert [name for name in kernels(costs(onnx_text.save(tmp_path, model))) if "dense" in name] == [
        "dense_f16",
        "dense_f32",
    ]


@pytest.mark.parametrize("seed", range(6))
def test_ram_budgets_and_dma_change_no_bit(tine, tmp_path, seed):
    subject = Model(tine, tmp_path, random_network(seed), *F16, "--target", ["host", *NATIVE][seed % 3])
    whole = subject.outputs()
    assert subject.outputs("--ram", subject.least_ram()) == whole
    assert subject.outputs("--dma", "--pool", "fast=8K", "--pool", "slow=4M") == whole


def test_the_released_api_for_halves_works(tine, tmp_path):
    output(tine("compile", API / "halved.txt", "-o", tmp_path))
    call("gcc", *STRICT, "-I.", API / "halved.c", *tmp_path.glob("*.c"), "-o", "firmware", cwd=tmp_path)
    assert call(tmp_path / "firmware") == ""
    call(
        "g++", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", "-x", "c++", tmp_path / "halved.h"
    )
