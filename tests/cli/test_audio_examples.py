"""The streaming examples do what their pages say."""

import os
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest

from conftest import PROGRAM
from tools import output

DIGITS = Path(__file__).parents[2] / "examples" / "digits"
DENOISER = DIGITS.with_name("denoiser")
SAMPLE_RATE = 8000
SPOKEN = "314159268807"


def read_pcm(path: Path) -> np.ndarray:
    with wave.open(str(path)) as reader:
        assert reader.getparams()[:3] == (1, 2, SAMPLE_RATE)
        return np.frombuffer(reader.readframes(reader.getnframes()), np.int16)


def decibels(got: np.ndarray, want: np.ndarray) -> float:
    return float(10 * np.log10(np.square(want * 1.0).sum() / np.square(got * 1.0 - want).sum()))


def quantized(example: Path, precision: str) -> list[object]:
    return ["--precision", precision, "--calibrate", example / "calibration"]


def shown_by_firmware(samples: np.ndarray) -> str:
    environment = {**os.environ, "TINE": str(PROGRAM)}
    run = subprocess.run(
        [DIGITS / "listen.sh"], input=samples.tobytes(), capture_output=True, env=environment
    )
    assert run.returncode == 0, run.stderr
    assert b"-W" not in run.stderr, "the firmware builds without warnings"
    return "".join(run.stdout.decode().split())


@pytest.mark.parametrize(
    "options",
    [[], ["--io", "pcm", "--target", "cortex-m4", *quantized(DENOISER, "int8")]],
    ids=["f32", "int8-cortex-m4"],
)
def test_the_denoiser_gains_6_db_from_wav_to_wav(tine, tmp_path: Path, options: list[object]) -> None:
    noisy, clean = DENOISER / "noisy.wav", tmp_path / "clean.wav"
    output(tine("run", DENOISER / "denoiser.pt2", "--stream", 1, "-i", noisy, "-o", clean, *options))
    speech = read_pcm(DENOISER / "speech.wav")
    assert decibels(read_pcm(clean), speech) >= decibels(read_pcm(noisy), speech) + 6


def test_the_firmware_shows_the_spoken_digits_in_order() -> None:
    """The model misses one of the twelve, as its page says."""
    all_but_one = [SPOKEN[:i] + SPOKEN[i + 1 :] for i in range(len(SPOKEN))]
    assert shown_by_firmware(read_pcm(DIGITS / "number.wav")) in [SPOKEN, *all_but_one]


def test_the_firmware_shows_nothing_in_silence_or_noise() -> None:
    levels = np.repeat([0, 30, 3000, 0, 300], 2 * SAMPLE_RATE)
    assert shown_by_firmware(np.random.default_rng(0).normal(0, levels).astype(np.int16)) == ""


def test_the_streamed_listener_gives_the_whole_models_scores(tine, arrays_file, tmp_path: Path) -> None:
    inputs = arrays_file(audio=read_pcm(DIGITS / "number.wav")[None, :8192])
    options = ["-i", inputs, "--io", "pcm-in", "--target", "cortex-m4", *quantized(DIGITS, "int8")]
    output(tine("run", DIGITS / "listener.pt2", *options, "-o", tmp_path / "whole.npy"))
    output(tine("run", DIGITS / "listener.pt2", *options, "-o", tmp_path / "streamed.npy", "--stream", 1))
    np.testing.assert_array_equal(np.load(tmp_path / "streamed.npy"), np.load(tmp_path / "whole.npy"))
