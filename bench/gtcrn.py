"""Holds GTCRN to its author's recording and to 200 KB on a Cortex-M55; docs/audio.md has the method."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from program import DEFAULT_PROGRAM, Build, decibels, read_pcm
from tables import print_headings, print_line, size_text

TARGET = "cortex-m55"
SAMPLE_RATE = 16000
HOP = 256
COMPARED_SAMPLES = 156_160
MIN_DECIBELS = 40
MAX_RAM_BYTES = 200_000
CACHES = ("conv_cache", "tra_cache", "inter_cache")
STRICT = ("-std=c99", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror")

# The squares of these windows, half a window apart, add up to 1.
WINDOW = np.sqrt(np.hanning(2 * HOP + 1)[:-1])

ANALYSIS = f"""
input frame: f32[512]
const window: f32[512] = {WINDOW.tolist()}
windowed = mul(frame, window)
bins = rfft(windowed)
spectrum = reshape(bins) shape=[1,257,1,2]
output spectrum = spectrum
"""

SYNTHESIS = f"""
input spectrum: f32[1,257,1,2]
state overlap: f32[256] = zeros
const window: f32[512] = {(WINDOW / len(WINDOW)).tolist()}
bins = reshape(spectrum) shape=[257,2]
frame = irfft(bins) length=512
windowed = mul(frame, window)
head = slice(windowed) count=256
tail = slice(windowed) start=256 count=256
audio = add(head, overlap)
next overlap = tail
output audio = audio
"""


def make_stages(program: Path, model: Path, work: Path) -> list[Build]:
    (work / "analysis.txt").write_text(ANALYSIS)
    (work / "synthesis.txt").write_text(SYNTHESIS)
    return [
        Build(program, work / "analysis.txt", ("--io", "pcm-in")),
        Build(program, model, tuple(f"--state={cache}={cache}_out" for cache in CACHES)),
        Build(program, work / "synthesis.txt", ("--io", "pcm-out")),
    ]


def run_c_program(stages: list[Build], noisy: np.ndarray, work: Path) -> np.ndarray:
    folders = [work / stage.model.stem for stage in stages]
    for stage, folder in zip(stages, folders, strict=True):
        stage.report("compile", "-o", folder, "--weights", "c-array")
    sources = [Path(__file__).with_suffix(".c"), *(path for folder in folders for path in folder.glob("*.c"))]
    includes = [f"-I{folder}" for folder in folders]
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, *STRICT, *includes, *sources, "-o", work / "main"], check=True)
    clean = subprocess.run([work / "main"], input=noisy.tobytes(), check=True, stdout=subprocess.PIPE).stdout
    return np.frombuffer(clean, np.int16)


def run_on_target(stages: list[Build], noisy: np.ndarray, work: Path) -> np.ndarray:
    """One stage after another over the whole recording. Each leaves its inputs in a file."""
    calls = np.lib.stride_tricks.sliding_window_view(np.pad(noisy, HOP, "reflect"), 2 * HOP)[::HOP]
    for stage in stages:
        np.save(inputs_of(stage, work), calls)
        [calls] = stage.outputs(inputs_of(stage, work), "--target", TARGET)
    return calls[1:].ravel()


def inputs_of(stage: Build, work: Path) -> Path:
    return work / f"{stage.model.stem}.npy"


def report_costs(stages: list[Build], work: Path) -> int:
    """Returns the RAM of all stages, which share one arena and one stack."""
    costs = [stage.report("bench", "-i", inputs_of(stage, work), "--target", TARGET) for stage in stages]
    print()
    print_headings(TARGET, ["instructions a frame", "million a second of audio", "RAM", "stack"])
    total = {
        "name": "together",
        "instructions": sum(cost["instructions"] for cost in costs),
        "ram_bytes": sum(cost["ram_bytes"] - cost["arena_bytes"] for cost in costs)
        + max(cost["arena_bytes"] for cost in costs),
        "stack_bytes": max(cost["stack_bytes"] for cost in costs),
    }
    for cost in [*costs, total]:
        millions = cost["instructions"] * SAMPLE_RATE / HOP / 1e6
        sizes = [size_text(cost["ram_bytes"]), size_text(cost["stack_bytes"])]
        print_line([cost["name"], f"{cost['instructions']:,}", f"{millions:.1f}", *sizes])
    kernels = Counter[str]()
    for layer in costs[1]["layers"]:
        kernels[layer["kernel"]] += layer["instructions"]
    print("\n" + ", ".join(f"{name} {count / kernels.total():.0%}" for name, count in kernels.most_common()))
    return total["ram_bytes"] + total["stack_bytes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with gtcrn.onnx, mix.wav and enh_stream.wav")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    noisy, expected = read_pcm(args.folder / "mix.wav"), read_pcm(args.folder / "enh_stream.wav")
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        stages = make_stages(args.tine, args.folder / "gtcrn.onnx", work)
        for place, run in (("the C program", run_c_program), (TARGET, run_on_target)):
            clean = run(stages, noisy, work)
            reached = decibels(clean[:COMPARED_SAMPLES] * 1.0, expected[:COMPARED_SAMPLES] * 1.0)
            print(f"{place}: {reached:.1f} dB against enh_stream.wav")
            if not reached >= MIN_DECIBELS:
                faults.append(f"{place} must reach {MIN_DECIBELS} dB")
        if report_costs(stages, work) >= MAX_RAM_BYTES:
            faults.append(f"RAM and stack must stay below {MAX_RAM_BYTES:,} bytes")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
