"""--io pcm: 16-bit audio at a model's inputs and outputs."""

import wave
from pathlib import Path

import numpy as np
import pytest

from tools import output, refusal, report

DIGITS = Path(__file__).parents[2] / "examples" / "digits"
HALF = Path(__file__).parents[1] / "models" / "half"
FULL_SCALE = 32768
EVERY_SAMPLE = np.arange(-FULL_SCALE, FULL_SCALE, dtype=np.int16)
TARGETS = ["host", "portable", "cortex-m4", "cortex-m55", "hexagon"]

FILTER = """
input noisy: f32[1,64]
const w: f32[8,5,1,1] = random(1, -0.5, 0.5)
const v: f32[1,1,1,8] = random(2, -0.5, 0.5)
signal = reshape(noisy) shape=[1,64,1,1]
bands = conv(signal, w) stride=[1,1] dilation=[1,1] before=[4,0] after=[0,0] low=0
mixed = conv(bands, v) stride=[1,1] dilation=[1,1] before=[0,0] after=[0,0]
clean = reshape(mixed) shape=[1,64]
output clean = clean
"""

GATED = """
input audio: f32[16]
input gain: f32[1]
loud = mul(audio, gain)
doubled = mul(gain, 2)
output loud = loud
output doubled = doubled
"""


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).integers(-FULL_SCALE // 2, FULL_SCALE // 2, shape, np.int16)


def amplifier(gain: float) -> str:
    return f"input x: f32[{len(EVERY_SAMPLE)}]\ny = mul(x, {gain})\noutput y = y"


@pytest.fixture
def run(tine, tmp_path, graph_file, arrays_file):
    def first_output(text: str, *options: object, **inputs: np.ndarray) -> np.ndarray:
        output(tine("run", graph_file(text), "-i", arrays_file(**inputs), "-o", tmp_path / "y.npy", *options))
        return np.load(tmp_path / "y.npy")

    return first_output


@pytest.fixture
def costs(tine, tmp_path, graph_file):
    return lambda text, *options: report(
        tine("compile", graph_file(text), "-o", tmp_path / "c", "--json", *options)
    )


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("gain", [1, 0.3, -2.5])
def test_every_sample_is_rounded_to_the_nearest_and_saturates(run, target: str, gain: float) -> None:
    got = run(amplifier(gain), "--io", "pcm", "--target", target, x=EVERY_SAMPLE)
    want = np.clip(EVERY_SAMPLE * np.float32(gain), -FULL_SCALE, FULL_SCALE - 1)
    assert got.dtype == np.int16
    assert np.abs(got - want).max() <= 0.5


def test_full_scale_stands_for_one(run) -> None:
    real = EVERY_SAMPLE / np.float32(FULL_SCALE)
    assert np.array_equal(run(amplifier(1), "--io", "pcm-in", x=EVERY_SAMPLE), real)
    assert np.array_equal(run(amplifier(1), "--io", "pcm-out", x=real), EVERY_SAMPLE)


@pytest.mark.parametrize("target", ["host", "cortex-m55"])
@pytest.mark.parametrize(
    ("precision", "decibels"),
    [("f32", 70), ("f16", 40), ("w8", 35), ("int16", 35), ("int8", 25), ("uint8", 25), ("auto", 30)],
)
def test_every_precision_verifies(verify, arrays_file, target: str, precision: str, decibels: int) -> None:
    inputs = {"noisy": noise(16, 1, 64)}
    options = ["--io", "pcm", "--target", target, "--precision", precision, "--min-sqnr", decibels]
    if precision not in ("f32", "f16", "w8"):
        options += ["--calibrate", arrays_file("calibration", **inputs)]
    verify(FILTER, *options, inputs=inputs)


@pytest.mark.parametrize("precision", ["int8", "int16"])
def test_an_integer_model_needs_no_floats(costs, arrays_file, tmp_path: Path, precision: str) -> None:
    calibration = arrays_file(noisy=noise(4, 1, 64))
    summary = costs(FILTER, "--io", "pcm", "--precision", precision, "--calibrate", calibration)
    for port in summary["inputs"] + summary["outputs"]:
        assert (port["scale"], port["zero_point"]) == (pytest.approx(1 / FULL_SCALE), 0)
    assert not any("quantize" in layer["operation"].replace("requantize", "") for layer in summary["layers"])
    assert "float" not in (tmp_path / "c" / "model.c").read_text()


def test_calibration_takes_samples_or_real_numbers(run, arrays_file) -> None:
    samples = noise(4, 1, 64)
    options = ["--io", "pcm", "--precision", "int8", "--calibrate"]
    first, second = (
        run(FILTER, *options, arrays_file("calibration", noisy=given), noisy=samples)
        for given in (samples, samples / np.float32(FULL_SCALE))
    )
    assert np.array_equal(first, second)


def test_a_recording_arrives_bit_for_bit(tine, graph_file, tmp_path: Path) -> None:
    with wave.open(str(tmp_path / "x.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(EVERY_SAMPLE.tobytes())
    output(tine("run", graph_file(amplifier(1)), "--io", "pcm", "-i", "x.wav", "-o", "y.npy", cwd=tmp_path))
    assert np.array_equal(np.load(tmp_path / "y.npy"), EVERY_SAMPLE)


def test_verify_forgives_rounding_and_saturation_but_no_more(tine, graph_file, arrays_file) -> None:
    quiet = np.resize(np.arange(-20, 20, dtype=np.int16), len(EVERY_SAMPLE))

    def status(samples: np.ndarray, gain: float, answered_gain: float) -> int:
        answers = arrays_file(input_0=samples, output_0=samples * np.float32(answered_gain / FULL_SCALE))
        return tine("verify", graph_file(amplifier(gain)), "--io", "pcm", "-i", answers).returncode

    assert (status(quiet, 0.3, 0.3), status(EVERY_SAMPLE, 3, 3), status(quiet, 0.3, 0.31)) == (0, 0, 1)


def test_ports_can_be_named(costs) -> None:
    summary = costs(GATED, "--io", "pcm=audio", "--io", "pcm=output_0")
    assert ["scale" in port for port in summary["inputs"] + summary["outputs"]] == [True, False, True, False]


def test_an_input_may_go_straight_to_a_state_and_an_output(verify) -> None:
    echo = "input x: f32[8]\nstate s: f32[8] = zeros\nnext s = x\noutput now = x\noutput before = s"
    verify(echo, "--io", "pcm", inputs={"x": noise(3, 8)})


def test_a_model_exported_in_half_takes_pcm(tine) -> None:
    output(tine("verify", HALF / "gated.pt2", "--io", "pcm-in"))


def test_scores_are_not_made_pcm_without_a_warning(tine) -> None:
    words = ["run", DIGITS / "digits.pt2", "-i", DIGITS / "seven.wav", "--classes", DIGITS / "classes.txt"]
    assert "use --io pcm-in" in tine(*words, "--io", "pcm").stderr
    result = tine(*words, "--io", "pcm-in")
    assert (output(result), result.stderr) == ("seven\n", "")


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--io", "pcm"], 1, "the model has none"),
        (["--io", "pcm=x"], 1, "needs a float input"),
        (["--io", "pcm=z"], 1, "names no input or output"),
        (["--io", "pcm", "--io", "quantized"], 2, "does not mix"),
    ],
)
def test_what_cannot_be_pcm_is_refused(tine, graph_file, options: list[str], status: int, cause: str) -> None:
    model = graph_file("input x: i32[4]\ny = add(x, x)\noutput y = y")
    assert cause in refusal(tine("run", model, *options), status)
