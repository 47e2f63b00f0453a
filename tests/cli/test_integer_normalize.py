"""Integer softmax and norms: the evaluator's bytes on every target, and within a step of the real numbers."""

import itertools

import numpy as np
import pytest

from graphs import Graph
from steps import EXACTLY, TARGETS, Cases, Encoding

WIDTHS = [1, 2, 7, 32, 37, 100]
BITS = list(itertools.product([8, 16], repeat=2))


def allowed_steps(output):
    return 1 if output.bits == 16 else 0.01


def extreme_rows(cases, encoding, width):
    """Noise, a tiny variance on a large mean, no variance, one outlier at either end, and both ends alone."""
    numbers, top = cases.graph.numbers, 2 ** (encoding.bits - 1)
    one = np.arange(width) == width // 2
    rows = [numbers.integers(-top, top, width), top - 1 - numbers.integers(0, 3, width), np.full(width, -top)]
    rows += [one - top, np.where(one, top - 1, -top), np.where(one, -top, top - 1)]
    return np.array([*rows, numbers.choice([-top, top - 1], width)])


def add_softmax(cases, name, stored, encoding, output):
    shifted = encoding.real(stored) - encoding.real(stored).max(-1, keepdims=True)
    real = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    real = np.exp(real) if name == "softmax" else real
    if not isinstance(output, Encoding):
        output = Encoding.holding(real, output)
    y = cases.graph.apply(f"integer_{name}", cases.input(stored, encoding), output=output.text)
    cases.expect(y, output, real, allowed_steps(output))


def softmaxes(cases):
    peaks = itertools.cycle([0.01, 5, 20, 300, 1e6])
    for name, width, (bits, output) in itertools.product(["softmax", "log_softmax"], WIDTHS, BITS):
        encoding = Encoding(bits, next(peaks) / 2**bits, 19 if bits == 8 else 0)
        add_softmax(cases, name, extreme_rows(cases, encoding, width), encoding, output)


def long_or_saturated_softmaxes(cases):
    encoding = Encoding(16, 2**-12)
    for name in ["softmax", "log_softmax"]:
        add_softmax(cases, name, cases.graph.numbers.integers(-30000, 30000, (1, 70001)), encoding, 16)
        for output in [Encoding(16, 1e-5), Encoding(8, 1e-4), Encoding(16, 1e9)]:
            add_softmax(cases, name, extreme_rows(cases, encoding, 5), encoding, output)


def add_norm(cases, name, stored, encoding, bits, epsilon, gain=None, bias=None):
    x = encoding.real(stored)
    if name == "layer_norm":
        x = (stored - stored.mean(-1, keepdims=True)) * encoding.scale
    real = x / np.sqrt(np.maximum((x * x).mean(-1, keepdims=True) + epsilon, 1e-300))
    real = real * (1 if gain is None else gain) + (0 if bias is None else bias)
    output = Encoding.holding(real if real.any() else 1, bits)
    affine = [None if numbers is None else cases.constant(numbers) for numbers in (gain, bias)]
    x = cases.input(stored, encoding)
    y = cases.graph.apply(f"integer_{name}", x, *affine, epsilon=epsilon, output=output.text)
    cases.expect(y, output, real, allowed_steps(output))


def norms(cases):
    settings = itertools.cycle([(1e-3, 1e-5), (50, 1e-5), (1e-9, 1e-5), (0.1, 0), (1e-7, 1e-12)])
    choices = itertools.product(["layer_norm", "rms_norm"], WIDTHS, BITS)
    for case, (name, width, (bits, output)) in enumerate(choices):
        scale, epsilon = next(settings)
        encoding = Encoding(bits, scale, -77 if bits == 8 else 0)
        gain, bias = cases.graph.numbers.uniform(-3, 3, (2, width)).astype(np.float32)
        affine = [(gain, bias), (gain, None), (None, None)][case % 3]
        add_norm(cases, name, extreme_rows(cases, encoding, width), encoding, output, epsilon, *affine)


def long_norms(cases):
    """Each row alone, so that the output's scale suits it."""
    encoding = Encoding(16, 0.5)
    for row in extreme_rows(cases, encoding, 200001)[[0, 1, 3, 5]]:
        add_norm(cases, "layer_norm", row[None], encoding, 16, 1e-9)


@pytest.fixture(params=[softmaxes, long_or_saturated_softmaxes, norms, long_norms])
def cases(request):
    built = Cases(Graph(samples=1))
    request.param(built)
    return built


@pytest.mark.parametrize("target", TARGETS)
def test_kernels_give_the_evaluators_bytes(verify, cases, target):
    verify(cases.graph.text, *EXACTLY, "--target", target, inputs=cases.graph.inputs)


def test_results_are_close_to_the_real_numbers(tine, graph_file, arrays_file, cases):
    cases.check_accuracy(tine, graph_file, arrays_file)


@pytest.mark.parametrize("operator", ["softmax", "log_softmax", "layer_norm", "rms_norm"])
def test_rows_with_gaps_and_results_in_place(verify, operator):
    verify(
        f"""
        input x: f32[5,40]
        q = quantize(x) output=i16(0.0001,0)
        rows = slice(q) axis=1 start=1 count=37 step=1
        a = integer_{operator}(rows) output=i16(0.0002,0)
        b = integer_{operator}(a) output=i16(0.0002,0)
        c = integer_{operator}(b) output=i16(0.0002,0)
        output y = c
    """,
        *EXACTLY,
    )


@pytest.mark.parametrize(("gain", "epsilon"), [(1e9, 1e-5), ("nan", 1e-5), (1, -1), (1, 1e30)])
def test_a_norm_that_would_overflow_is_refused(tine, graph_file, gain, epsilon):
    text = f"""
        input x: i16[2,8](0.001,0)
        const gain: f32[8] = {gain}
        y = integer_layer_norm(x, gain) epsilon={epsilon} output=i16(0.001,0)
        output y = y
    """
    result = tine("verify", graph_file(text))
    assert result.returncode == 1
    assert "not vast against its scales" in result.stderr


@pytest.mark.parametrize(
    ("gain", "float_nodes"), [("const gain: f32[16] = random(1)", 0), ("input gain: f32[16]", 1)]
)
def test_float_operators_are_quantized_unless_a_gain_is_computed(quantized, gain, float_nodes):
    text = f"""
        input x: f32[4,16]
        {gain}
        const w: f32[16,16] = random(2)
        const mask: f32[1,16] = {[0] * 12 + [-np.inf] * 4}
        a = dense(x, w)
        b = layer_norm(a, gain) epsilon=1e-5
        c = dense(b, w)
        masked = add(c, mask)
        d = softmax(masked)
        e = rms_norm(d) epsilon=1e-5
        f = log_softmax(e)
        output y = f
    """
    numbers = np.random.default_rng(0)
    inputs = {"x": numbers.normal(size=(8, 4, 16)).astype(np.float32)}
    if float_nodes:
        inputs["gain"] = numbers.uniform(-1, 1, (8, 16)).astype(np.float32)
    assert quantized(text, "int16", 35, inputs)["float_nodes"] == float_nodes
