"""Magnitudes and log spectra: the evaluator's results on every target, and close to the real numbers."""

import itertools
import json

import numpy as np
import pytest

from graphs import Graph
from steps import EXACTLY, TARGETS, Cases, Encoding


def any_size(cases, bits, shape):
    """Stored numbers of every length, the first of them all the least and the last all zero."""
    numbers, top = cases.graph.numbers, 2 ** (bits - 1)
    stored = numbers.integers(-top, top, shape) >> numbers.integers(0, bits, shape)
    stored[0], stored[-1] = -top, 0
    return stored


def magnitudes(cases):
    shapes = itertools.cycle([(3, 70), (3, 1), (3, 70)])
    ratios = itertools.cycle([1, 0.3, 1e4])
    for bits in itertools.product([8, 16], repeat=3):
        encodings = [
            Encoding(n, scale / 2**n, 9 * (n == 8)) for n, scale in zip(bits, [1, next(ratios)], strict=False)
        ]
        stored = [any_size(cases, encoding.bits, next(shapes)) for encoding in encodings]
        real = np.hypot(*map(Encoding.real, encodings, stored))
        legs = list(map(cases.input, stored, encodings))
        for output in [Encoding.holding(real, bits[2]), Encoding.holding(real / 3000, bits[2])]:
            cases.expect(cases.graph.apply("integer_hypot", *legs, output=output.text), output, real, 0.05)


def triangles(bands, bins):
    """Widening filters, of which the second is all zero."""
    edges = np.geomspace(1, bins + 1, bands + 2)[:, None] - 1.5
    rising, falling = (np.arange(bins) - edges[:-2]), (edges[2:] - np.arange(bins))
    filters = np.minimum(rising / (edges[1:-1] - edges[:-2]), falling / (edges[2:] - edges[1:-1])).clip(min=0)
    filters[1:2] = 0
    return filters.astype(np.float32)


def real_levels(
    bins, filters, magnitude=False, factor=1, gain=1, epsilon=0, floor=0, root_epsilon=0, without_log=False
):
    strengths = ((bins**2).sum(-1) + root_epsilon) ** (0.5 if magnitude else 1)
    bands = strengths if filters is None else strengths @ filters.T
    bounded = np.maximum(factor * bands + epsilon, floor)
    return gain * (bounded if without_log else np.log(bounded))


SETTINGS = [
    {"floor": 1e-5},
    {"epsilon": 1e-6, "gain": 4.3429, "factor": 0.01},
    {"magnitude": True, "floor": 1e-3},
    {"magnitude": True, "floor": 1e-3, "root_epsilon": 2500 / 2**16},
    {"magnitude": True, "epsilon": 1, "floor": 1.5},
    {"without_log": True, "factor": 0.3},
    {"without_log": True, "magnitude": True, "gain": 3, "floor": 0.5},
]
BANKS = [(129, triangles(40, 129)), (33, None), (5, np.ones((1, 5), np.float32))]


def log_spectra(cases):
    widths = itertools.cycle([(16, 8), (16, 16), (8, 16), (16, 16), (8, 8)])
    for settings, (count, filters) in itertools.product(SETTINGS, BANKS):
        bits, output_bits = next(widths)
        encoding = Encoding(bits, 50 / 2**bits, -7 * (bits == 8))
        stored = any_size(cases, bits, (5, count, 2))
        real = real_levels(encoding.real(stored.clip(min=-32767)), filters, **settings)  # as the rule has it
        output = Encoding.holding(real, output_bits)
        bank = None if filters is None else cases.constant(filters)
        y = cases.graph.apply(
            "log_spectrum", cases.input(stored, encoding), bank, **settings, output=output.text
        )
        cases.expect(y, output, real, 0.5 if output_bits == 16 else 0.01)


@pytest.fixture(params=[magnitudes, log_spectra])
def cases(request):
    built = Cases(Graph(samples=1))
    request.param(built)
    return built


@pytest.mark.parametrize("target", TARGETS)
def test_kernels_equal_the_evaluator(cases, verify, target):
    verify(cases.graph.text, "--target", target, *EXACTLY, inputs=cases.graph.inputs)


def test_results_are_close_to_the_real_ones(cases, tine, graph_file, arrays_file):
    cases.check_accuracy(tine, graph_file, arrays_file)


@pytest.mark.parametrize("target", TARGETS)
def test_float_kernels(verify, target):
    graph = Graph()
    rows = itertools.cycle([1, 8, 11, 19, 3])
    for settings, (count, filters) in itertools.product(SETTINGS, BANKS):
        bins = graph.slice(graph.input(next(rows), count + 3, 2), 1, 2, count)
        bank = None if filters is None else Cases(graph).constant(filters)
        graph.output(graph.apply("log_spectrum", bins, bank, **settings))
    for size in [1e-30, 1, 1e30]:
        graph.output(graph.apply("hypot", *(graph.input(21, low=-size, high=size) for _ in range(2))))
    verify(graph.text, "--target", target, "--min-sqnr", 110, inputs=graph.inputs)


@pytest.mark.parametrize("precision", ["int8", "int16"])
@pytest.mark.parametrize(
    ("quiet", "floor", "is_integer"), [(1e-7, 1e-3, True), (1e-7, 1e-12, False), (1, 1e-12, True)]
)
def test_it_stays_float_where_int16_bins_would_drown_the_floor(
    tine, graph_file, arrays_file, precision, quiet, floor, is_integer
):
    graph = Graph()
    loudness = np.float32([10, quiet])[:, None, None, None]
    bins = graph.sampled(loudness * graph.numbers.standard_normal((2, 6, 129, 2), np.float32))
    graph.output(
        graph.apply("log_spectrum", bins, Cases(graph).constant(triangles(20, 129)[8:]), floor=floor)
    )
    model, data = graph_file(graph.text), arrays_file(**graph.inputs)
    options = ["--precision", precision, "--calibrate", data]
    assert tine("verify", model, *options, "-i", data, "--min-sqnr", 40).returncode == 0
    assert tine("compile", model, *options, "-o", model.with_name("c")).returncode == 0
    assert ("tine_log_spectrum_int(" in (model.with_name("c") / "model.c").read_text()) == is_integer


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("precision", "decibels"), [("f32", 120), ("w8", 40), ("int8", 30), ("int16", 40)])
def test_a_bank_with_no_bins_in_front_sheds_its_zeros(
    tine, verify, graph_file, arrays_file, target, precision, decibels
):
    graph, filters = Graph(), triangles(40, 129)
    x, bank = graph.slice(graph.input(5, 140, low=-0.2), 1, 3, 129), Cases(graph).constant(filters)
    bands = graph.apply("dense", x, bank, graph.constant(40), low=0, high=4)
    graph.output(graph.apply("add", bands, graph.input(5, 40)))
    options = ["--target", target, "--precision", precision]
    options += ["--calibrate", arrays_file("calibration", **graph.inputs)] if "int" in precision else []
    verify(graph.text, *options, "--min-sqnr", decibels, inputs=graph.inputs)
    model = graph_file(graph.text)
    summary = json.loads(tine("compile", model, *options, "-o", model.with_name("c"), "--json").stdout)
    assert summary["macs"] <= 5 * np.count_nonzero(filters)
    assert summary["weight_bytes"] < filters.size / 2


@pytest.mark.parametrize(
    ("weight", "settings", "cause"),
    [
        (-1, "", "are not negative"),
        (1, "gain=-1", "a positive factor and gain"),
        (1, "epsilon=1e9", "64-bit bands"),
    ],
)
def test_what_has_no_logarithm_or_could_overflow_is_refused(tine, graph_file, weight, settings, cause):
    text = f"""
        input x: i16[2,8,2](0.001,0)
        const filters: f32[3,8] = {weight}
        y = log_spectrum(x, filters) {settings} output=i16(0.001,0)
        output y = y
    """
    result = tine("verify", graph_file(text))
    assert result.returncode == 1
    assert cause in result.stderr
