"""Runs the `tine` program for the benchmark scripts."""

import json
import subprocess
import tempfile
import wave
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

DEFAULT_PROGRAM = Path(__file__).parents[1] / "build" / "tine"
CADENCE_MODELS = [
    "rnnt_predictor",
    "rnnt_joiner",
    "rnnt_encoder",
    "babyllama",
    "mobilenet_v2",
    "resnet18",
    "resnet50",
    "wav2vec2",
    "vit_b_16",
]


@dataclass(frozen=True)
class Build:
    """A model with the options that compile it."""

    program: Path
    model: Path
    options: tuple[str | Path, ...] = ()

    def report(self, command: str, *options: str | Path) -> dict[str, Any]:
        words = [self.program, command, self.model, *self.options, *options, "--json"]
        return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)

    def costs(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            return self.report("compile", "-o", folder)

    def costs_on_noise(self, *options: str) -> dict[str, Any]:
        """`tine bench` without inputs, and without its note about that."""
        words = [self.program, "bench", self.model, *self.options, *options, "--json"]
        result = subprocess.run(words, capture_output=True, text=True)
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        return json.loads(result.stdout)

    def outputs(self, inputs: Path, *options: str) -> list[np.ndarray]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "outputs.npz")
            self.report("run", "-i", inputs, "-o", path, *options)
            return list(np.load(path).values())


def read_pcm(path: Path) -> np.ndarray:
    with wave.open(str(path)) as reader:
        return np.frombuffer(reader.readframes(reader.getnframes()), np.int16)


def decibels(got: np.ndarray, want: np.ndarray) -> float:
    return float(10 * np.log10(np.square(want).sum() / np.square(got - want).sum()))
