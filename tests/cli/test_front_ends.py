"""torchaudio's transforms, against its own answers in tests/models/front_ends."""

import json
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

import numpy as np
import pytest

Tine = Callable[..., CompletedProcess[str]]

MODELS = Path(__file__).parent.parent / "models" / "front_ends"
MEL_MODELS = ["mel_spectrogram", "mel_spectrogram.decomposed", "amplitude_to_db", "mfcc"]


def answers_of(name: str) -> Path:
    return MODELS / f"{name.partition('.')[0]}.npz"


def precision_options(name: str, precision: str) -> list[str | Path]:
    return ["--precision", precision, *(["--calibrate", answers_of(name)] if "int" in precision else [])]


def verify_answers(tine: Tine, name: str, *options: object) -> None:
    result = tine("verify", MODELS / f"{name}.pt2", "-i", answers_of(name), *options)
    assert result.returncode == 0, result.stderr


def costs(tine: Tine, folder: Path, name: str, *options: object) -> dict[str, Any]:
    result = tine("compile", MODELS / f"{name}.pt2", "-o", folder, "--json", *options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("name", ["spectrogram", *MEL_MODELS, "resample"])
@pytest.mark.parametrize("option", ["--target=host", "--target=cortex-m55", "-O0"])
def test_floats_match_torchaudio(tine: Tine, name: str, option: str) -> None:
    verify_answers(tine, name, *option.split("="), "--min-sqnr", 100)


@pytest.mark.parametrize("name", MEL_MODELS)
@pytest.mark.parametrize(("precision", "decibels"), [("int8", 35), ("int16", 65)])
def test_integers_follow_it_without_floats(
    tine: Tine, tmp_path: Path, name: str, precision: str, decibels: int
) -> None:
    options = precision_options(name, precision)
    verify_answers(tine, name, *options, "--min-sqnr", decibels)
    assert costs(tine, tmp_path, name, *options)["float_nodes"] == 0


@pytest.mark.parametrize("name", ["mel_spectrogram", "mel_spectrogram.decomposed"])
@pytest.mark.parametrize("precision", ["f32", "f16", "w8", "int8", "int16"])
def test_a_mel_bank_costs_only_its_non_zero_weights(
    tine: Tine, tmp_path: Path, name: str, precision: str
) -> None:
    """No bin lies in more than two triangles. Whole, the two banks would have 36,008 weights."""
    summary = costs(tine, tmp_path, name, *precision_options(name, precision))
    assert summary["macs"] <= 2 * (9 * 201 + 9 * 257)
    assert summary["weight_bytes"] < 16_000


def test_streamed_integers_are_the_same_bytes(tine: Tine, tmp_path: Path) -> None:
    words = [MODELS / "mel_spectrogram.pt2", "-i", answers_of("mel_spectrogram")]
    words += precision_options("mel_spectrogram", "int8")
    for name, options in [("whole", []), ("streamed", ["--stream", 1])]:
        result = tine("run", *words, *options, "-o", tmp_path / f"{name}.npz")
        assert result.returncode == 0, result.stderr
    whole, streamed = (np.load(tmp_path / f"{name}.npz") for name in ["whole", "streamed"])
    for got, want in zip(streamed.values(), whole.values(), strict=True):
        np.testing.assert_array_equal(got, want)


def test_pcm_goes_straight_into_the_fft(tine: Tine, tmp_path: Path) -> None:
    options = [*precision_options("mfcc", "int8"), "--io", "pcm-in"]
    operations = {layer["operation"] for layer in costs(tine, tmp_path, "mfcc", *options)["layers"]}
    assert "integer_spectrogram" in operations
    assert not operations & {"quantize", "requantize"}


def test_a_pin_keeps_the_fft_in_float(tine: Tine, tmp_path: Path) -> None:
    options = [*precision_options("amplitude_to_db", "int8"), "--pin", "0.0=f32"]
    operations = [
        layer["operation"] for layer in costs(tine, tmp_path, "amplitude_to_db", *options)["layers"]
    ]
    assert (operations.count("rfft"), operations.count("integer_spectrogram")) == (1, 1)
