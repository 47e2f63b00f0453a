"""The fixed-point FFT: the evaluator's results on every target, how exact they are, and where it is used."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess

import numpy as np
import pytest

from graphs import Graph
from steps import EXACTLY, TARGETS, Cases, Encoding
from test_integer_spectra import SETTINGS, real_levels, triangles

Tine = Callable[..., CompletedProcess[str]]
Writer = Callable[..., Path]

PCM = Encoding(16, 2**-15)
LENGTHS = [64, 72, 80, 96, 120, 200, 400, 480, 512, 1024]


def hann(length: int) -> np.ndarray:
    return np.hanning(length + 1)[:-1].astype(np.float32)


def hard_frames(numbers: np.random.Generator, length: int) -> np.ndarray:
    """Noise, silence, and the signals that put the most into one bin."""
    time = np.arange(length)
    squares = [
        np.cos(2 * np.pi * k * time / length + 0.7) > 0 for k in [1, length // 8, length // 4, length // 2]
    ]
    noise = numbers.integers(-32768, 32768, (2, length)) >> np.array([[0], [11]])
    return np.array([*noise, 0 * time, 0 * time - 32768, *np.where(squares, 32767, -32768)])


def transforms(cases: Cases) -> None:
    for length, has_window in zip(LENGTHS, itertools.cycle([False, True, False])):
        stored, window = hard_frames(cases.graph.numbers, length), hann(length) if has_window else None
        bins = np.fft.rfft(PCM.real(stored) * (1 if window is None else window))
        operands = cases.input(stored, PCM), None if window is None else cases.constant(window)
        step = 2.0 ** np.ceil(np.log2(3 * length / 2)) / 32767
        for drop in [15, 13]:
            y = cases.graph.apply("integer_rfft", *operands, drop=drop)
            output = Encoding(16, step * 2.0 ** (drop - 15))
            cases.expect(y, output, np.stack([bins.real, bins.imag], -1), 0.25)


def spectrograms(cases: Cases) -> None:
    """Of noise at levels 78 dB apart, which no one int16 step would hold the bins of."""
    lengths, widths = itertools.cycle([400, 512, 96]), itertools.cycle([16, 16, 16, 8])
    for settings in [*SETTINGS, {"floor": 1e-10}, {"epsilon": 1}]:
        length, bits = next(lengths), next(widths)
        stored = cases.graph.numbers.integers(-32768, 32768, (5, length)) >> np.array(
            [[0], [4], [9], [13], [0]]
        )
        stored[-1] = 0
        bins, filters = np.fft.rfft(PCM.real(stored) * hann(length)), triangles(20, length // 2 + 1)[8:]
        real = real_levels(np.stack([bins.real, bins.imag], -1), filters, **settings)
        output = Encoding.holding(real, bits)
        operands = cases.input(stored, PCM), cases.constant(filters), cases.constant(hann(length))
        y = cases.graph.apply("integer_spectrogram", *operands, **settings, output=output.text)
        # A logarithm is good to 0.03, which is an eighth of a decibel.
        cases.expect(
            y, output, real, 2 if "without_log" in settings else 0.03 * settings.get("gain", 1) / output.scale
        )
    frames = cases.input(hard_frames(cases.graph.numbers, 64), PCM)
    for settings in [{}, {"magnitude": True}]:
        cases.graph.output(
            cases.graph.apply("integer_spectrogram", frames, **settings, output=Encoding(16, 0.002).text)
        )


def weak_bands(cases: Cases) -> None:
    """Only the rounding to PCM fills them, 110 dB below a tone. They are good to a decibel."""
    stored, filters = (
        PCM.store(0.2 * np.sin(0.1 * np.arange(1024.0).reshape(2, 512))),
        triangles(20, 257)[16:],
    )
    bins = np.fft.rfft(PCM.real(stored) * hann(512))
    for settings in [{"gain": 4.343}, {"gain": 8.686, "magnitude": True}]:
        real = real_levels(np.stack([bins.real, bins.imag], -1), filters, **settings)
        output = Encoding.holding(real, 16)
        operands = cases.input(stored, PCM), cases.constant(filters), cases.constant(hann(512))
        y = cases.graph.apply("integer_spectrogram", *operands, **settings, output=output.text)
        cases.expect(y, output, real, 1 / output.scale)


@pytest.fixture(params=[transforms, spectrograms, weak_bands])
def cases(request: pytest.FixtureRequest) -> Cases:
    built = Cases(Graph(samples=1))
    request.param(built)
    return built


@pytest.mark.parametrize("target", [*TARGETS, "cortex-m4", "aarch64", "c66x"])
def test_kernels_equal_the_evaluator(cases: Cases, verify: Callable[..., str], target: str) -> None:
    verify(cases.graph.text, "--target", target, *EXACTLY, inputs=cases.graph.inputs)


def test_results_are_close_to_the_real_ones(
    cases: Cases, tine: Tine, graph_file: Writer, arrays_file: Writer
) -> None:
    cases.check_accuracy(tine, graph_file, arrays_file)


FRONT_END = """
    input x: f32[2000]
    const window: f32[1,{length}] = random(1, 0, 1)
    const filters: f32[4,{bins}] = random(2, 0, 1)
    start = slice(x) axis=0 start=50 count=50 step=-1
    padded = concat(start, x) axis=0
    pieces = frames(padded) axis=0 size={length} step=100
    windowed = mul(pieces, window)
    z = rfft(windowed)
    re = slice(z) axis=2 start=0 count=1 step=1
    im = slice(z) axis=2 start=1 count=1 step=1
    {tail}
    output y = y
"""
LOG_BANDS = "y = log_spectrum(z, filters) floor={}"
MAGNITUDE = "y = hypot(re, im)"


@pytest.mark.parametrize(
    ("length", "tail", "is_pcm", "transform"),
    [
        (200, LOG_BANDS.format(1e-10), True, "integer_spectrogram"),
        (200, LOG_BANDS.format(1e-3), False, "integer_spectrogram"),
        (200, LOG_BANDS.format(1e-10), False, "rfft"),  # rounding the samples would drown the floor
        (112, LOG_BANDS.format(1e-3), True, "rfft"),
        (200, MAGNITUDE, False, "integer_rfft"),
        (200, f"{MAGNITUDE}\nback = irfft(z) length=200\noutput back = back", False, "rfft"),
    ],
)
def test_where_the_quantizer_chooses_it(
    tine: Tine, graph_file: Writer, arrays_file: Writer, length: int, tail: str, is_pcm: bool, transform: str
) -> None:
    audio = np.random.default_rng(0).uniform(-1, 1, (3, 2000)) * [[0.5], [1e-3], [1e-7]]
    data = arrays_file(x=(PCM.real(PCM.store(audio)) if is_pcm else audio).astype(np.float32))
    model = graph_file(FRONT_END.format(length=length, bins=length // 2 + 1, tail=tail))
    options = ["--precision", "int16", "--calibrate", data]
    result = tine("verify", model, *options, "-i", data, "--min-sqnr", 65)
    assert result.returncode == 0, result.stderr
    summary = json.loads(tine("compile", model, *options, "-o", model.with_name("c"), "--json").stdout)
    assert transform in [layer["operation"] for layer in summary["layers"]]
    assert (summary["float_nodes"] == 0) == (transform != "rfft")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("integer_rfft(odd)", "no prime factor above 5"),
        ("integer_rfft(x) drop=16", "0 to 15 bits"),
        ("integer_rfft(x, nothing)", "not all zeros"),
        ("integer_spectrogram(x, _, nothing) output=i16(0.001,0)", "fit integer bands"),
    ],
)
def test_what_it_cannot_compute_is_refused(
    tine: Tine, graph_file: Writer, statement: str, cause: str
) -> None:
    text = f"""
        input x: i16[2,64](0.001,0)
        input odd: i16[2,112](0.001,0)
        const nothing: f32[64] = zeros
        y = {statement}
        output y = y
    """
    result = tine("verify", graph_file(text))
    assert result.returncode == 1
    assert cause in result.stderr
