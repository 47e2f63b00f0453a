"""Integer matmul and attention: the evaluator's bytes on every target, and close to the real numbers."""

import itertools
import json

import numpy as np
import pytest

from graphs import Graph
from steps import EXACTLY, TARGETS, Cases, Encoding


def noise(cases, bits, shape, peak=2.0, transposed=None):
    """A quantized input and its real numbers. It may be a view, in that order, of another layout."""
    top = 2 ** (bits - 1)
    stored = cases.graph.numbers.integers(-top, top, shape)
    encoding = Encoding(bits, peak / top, -19 if bits == 8 else 0)
    if not transposed:
        return cases.input(stored, encoding), encoding.real(stored)
    value = cases.input(stored.transpose(np.argsort(transposed)), encoding)
    return cases.graph.transpose(value, transposed), encoding.real(stored)


def add_matmul(cases, a, b, bits):
    real = a[1] @ b[1]
    output = Encoding.holding(real, bits)
    y = cases.graph.apply("integer_matmul", a[0], b[0], output=output.text)
    cases.expect(y, output, real, 2.5 if bits == 16 else 0.51)


def matmuls(cases):
    sizes = [
        (1, 1, 1),
        (3, 7, 5),
        (4, 64, 32),
        (9, 33, 70),
        (5, 2, 129),
        (6, 300, 97),
        (2, 5, 64),
        (7, 31, 33),
    ]
    orders = itertools.cycle([None, [0, 2, 1], [1, 0, 2]])
    for (rows, depth, columns), bits in zip(sizes, itertools.product([8, 16], repeat=3), strict=True):
        a = noise(cases, bits[0], (2, rows, depth), transposed=next(orders))
        add_matmul(cases, a, noise(cases, bits[1], (2, depth, columns), transposed=next(orders)), bits[2])


def extreme_matmuls(cases):
    """Every product is as large as it can be, at the depths where the shift changes."""
    for bits, depth in [(8, 16512), (8, 16513), (16, 1), (16, 2), (16, 65536)]:
        encoding, top = Encoding(bits, 2**-bits, 127 if bits == 8 else 0), 2 ** (bits - 1)
        stored = np.repeat([[-top], [top - 1]], depth, axis=1)
        a = cases.input(stored, encoding), encoding.real(stored)
        add_matmul(cases, a, (cases.graph.transpose(a[0], [1, 0]), a[1].T), 16)


def real_attention(query, key, value, mask, scale, causal):
    key, value = (np.repeat(x, query.shape[1] // x.shape[1], axis=1) for x in (key, value))
    scores = scale * query @ key.swapaxes(2, 3) + mask
    if causal:
        scores = np.where(np.tri(*scores.shape[2:], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - np.maximum(scores.max(-1, keepdims=True), -1e300))
    return weights @ value / np.maximum(weights.sum(-1, keepdims=True), 1e-300)


def add_attention(cases, query, key, value, bits, mask=(None, 0), scale=0.25, causal=False):
    real = real_attention(query[1], key[1], value[1], mask[1], scale, causal)
    output = Encoding.holding(value[1], bits)
    operands = [x[0] for x in (query, key, value, mask)]
    y = cases.graph.apply("integer_attention", *operands, scale=scale, causal=causal, output=output.text)
    cases.expect(y, output, real, 8 if bits == 16 else 0.05)


def attentions(cases):
    sizes = [(1, 1, 1, 1), (5, 5, 7, 3), (9, 37, 16, 33), (1, 70, 8, 8), (6, 3, 64, 64), (4, 300, 3, 5)]
    widths = [(8, 8, 8, 8), (16, 8, 16, 8), (16, 16, 16, 16), (8, 16, 8, 16), (8, 8, 8, 16), (8, 8, 8, 8)]
    orders = itertools.cycle([None, [0, 2, 1, 3], [0, 1, 3, 2], [0, 2, 1, 3]])
    for (queries, keys, depth, value_depth), bits in zip(sizes, widths, strict=True):
        query = noise(cases, bits[0], (2, 4, queries, depth), transposed=next(orders))
        key = noise(cases, bits[1], (2, 2, keys, depth), transposed=next(orders))
        value = noise(cases, bits[2], (2, 2, keys, value_depth), transposed=next(orders))
        for causal in [False, True]:
            add_attention(cases, query, key, value, bits[3], causal=causal)


def masked_attentions(cases):
    """A third of each mask hides, and so does all of its first row."""
    shapes = [(2, 2, 6, 35), (1, 1, 6, 35), (2, 1, 1, 35), (1, 2, 6, 1)]
    for shape, (bits, mask_bits) in zip(shapes, itertools.product([8, 16], repeat=2), strict=True):
        encoding, top = (
            Encoding(mask_bits, 8 / 2**mask_bits, 40 if mask_bits == 8 else 0),
            2 ** (mask_bits - 1),
        )
        stored = cases.graph.numbers.integers(-2 * top, top, shape).clip(min=-top)
        stored[0, 0, 0] = -top
        mask = cases.input(stored, encoding), np.where(stored == -top, -np.inf, encoding.real(stored))
        operands = [noise(cases, bits, (2, 2, rows, 8)) for rows in (6, 35, 35)]
        add_attention(cases, *operands, bits, mask, causal=bits == mask_bits)


def extreme_attentions(cases):
    """Scores that are all but equal, scores that are far apart, and the largest sums of values."""
    for bits, peak in itertools.product([8, 16], [1e-6, 100]):
        query, key = (noise(cases, bits, (1, 1, 5, 8), peak) for _ in range(2))
        add_attention(cases, query, key, noise(cases, bits, (1, 1, 5, 4)), bits, scale=1)
    for bits, keys in [(8, 257), (8, 258), (16, 2), (16, 65536)]:
        encoding = Encoding(bits, 2**-bits, 127 if bits == 8 else 0)
        stored = np.full((1, 1, keys, 2), -(2 ** (bits - 1)))
        least = cases.input(stored, encoding), encoding.real(stored)
        add_attention(cases, (cases.graph.slice(least[0], 2, 0, 1), least[1][:, :, :1]), least, least, 16)


@pytest.fixture(params=[matmuls, extreme_matmuls, attentions, masked_attentions, extreme_attentions])
def cases(request):
    built = Cases(Graph(samples=1))
    request.param(built)
    return built


@pytest.mark.parametrize("target", TARGETS)
def test_kernels_equal_the_evaluator(cases, verify, target):
    verify(cases.graph.text, "--target", target, *EXACTLY, inputs=cases.graph.inputs)


def test_results_are_close_to_the_real_ones(cases, tine, graph_file, arrays_file):
    cases.check_accuracy(tine, graph_file, arrays_file)


@pytest.fixture
def float_nodes(tine, graph_file, arrays_file, tmp_path):
    """float_nodes(graph, precision, decibels) quantizes, demands that accuracy, and counts."""

    def count(graph, precision, decibels):
        model, data = graph_file(graph.text), arrays_file(**graph.inputs)
        options = ["--precision", precision, "--calibrate", data]
        result = tine("verify", model, *options, "-i", data, "--min-sqnr", decibels)
        assert result.returncode == 0, result.stderr
        return json.loads(tine("compile", model, *options, "-o", tmp_path / "c", "--json").stdout)[
            "float_nodes"
        ]

    return count


ACCURACIES = [("int8", 30), ("int16", 60)]


@pytest.mark.parametrize(("precision", "decibels"), ACCURACIES)
def test_matmul_is_quantized_with_its_constant(float_nodes, precision, decibels):
    graph = Graph()
    product = graph.apply("matmul", graph.input(2, 5, 9), graph.input(2, 9, 6))
    graph.output(graph.apply("matmul", product, graph.constant(2, 6, 3)))
    assert float_nodes(graph, precision, decibels) == 0


def attention_with(graph, mask, causal=False):
    operands = [graph.input(1, 2, 4, 8) for _ in range(3)]
    graph.output(graph.apply("attention", *operands, mask, scale=0.5, causal=causal))
    return graph


def constant_mask(graph, row):
    return graph.define((), f"const {{}}: f32[1,1,1,4] = {row}")


@pytest.mark.parametrize(("precision", "decibels"), ACCURACIES)
@pytest.mark.parametrize("row", ["[0, -inf, 0, -1e8]", "[0.3, -inf, -2.5, -100]"])
def test_a_constant_mask_is_encoded(float_nodes, precision, decibels, row):
    graph = Graph()
    assert float_nodes(attention_with(graph, constant_mask(graph, row)), precision, decibels) == 0


@pytest.mark.parametrize(("precision", "decibels"), ACCURACIES)
def test_a_computed_mask_hides(float_nodes, precision, decibels):
    graph = Graph()
    mask = graph.given(np.float32([[[[0.5, -1e8, -1, -1e8]]]]))
    assert float_nodes(attention_with(graph, mask), precision, decibels) == 0


@pytest.mark.parametrize(("row", "causal"), [("-1e4", False), ("[-inf, -1e4, 0, 0]", True)])
def test_a_query_whose_keys_are_all_hidden_by_finite_numbers_stays_float(float_nodes, row, causal):
    graph = Graph()
    assert float_nodes(attention_with(graph, constant_mask(graph, row), causal), "int16", 55) == 1


def test_biases_that_16_bits_would_blur_stay_float(float_nodes):
    graph = Graph()
    assert float_nodes(attention_with(graph, constant_mask(graph, "[0.1, 0.4, -8000, 0]")), "int16", 60) == 1


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("integer_matmul(wide, tall)", "1 to 65536 products"),
        ("integer_attention(x, x, x) scale=1e9", "keeps any logit below"),
        ("integer_attention(x, x, x) scale=-1", "a positive scale"),
    ],
)
def test_what_could_overflow_is_refused(tine, graph_file, statement, cause):
    text = f"""
        input x: i16[1,1,2,2](0.001,0)
        input wide: i8[1,65537](0.001,0)
        input tall: i8[65537,1](0.001,0)
        y = {statement} output=i16(0.001,0)
        output y = y
    """
    result = tine("verify", graph_file(text))
    assert result.returncode == 1
    assert cause in result.stderr
