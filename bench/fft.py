"""Prints the instructions of a real FFT under QEMU, beside CMSIS-DSP's; docs/front-ends.md has the method.

It fails if Tine takes more in float32.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from program import DEFAULT_PROGRAM, Build

TARGETS = ["cortex-m4", "cortex-m55", "hexagon", "aarch64"]
LENGTHS = [400, 512]
TRANSFORMS = ["rfft", "irfft", "fixed rfft", "log-mel", "fixed log-mel"]
HELD = ["rfft", "irfft"]  # the fixed-point one also windows and narrows, which CMSIS-DSP's does not

# arm_rfft_fast_f32 and arm_rfft_q31 as cmsis_dsp.py counts them, by transform, length and target.
CMSIS_DSP = {
    ("rfft", 512, "cortex-m4"): 24_674,
    ("irfft", 512, "cortex-m4"): 27_376,
    ("fixed rfft", 512, "cortex-m4"): 37_068,
    ("rfft", 512, "cortex-m55"): 5_492,
    ("irfft", 512, "cortex-m55"): 5_617,
    ("fixed rfft", 512, "cortex-m55"): 5_648,
}


def mel_filters(bins: int, bands: int = 40, top_frequency: float = 8000) -> np.ndarray:
    edges = np.geomspace(700, 700 + top_frequency, bands + 2) - 700
    frequencies = np.linspace(0, top_frequency, bins)
    return np.array([np.interp(frequencies, edges[i : i + 3], [0, 1, 0]) for i in range(bands)])


def statements(transform: str, length: int) -> list[str]:
    bins = length // 2 + 1
    floats, integers = f"input x: f32[{length}]", f"input x: i16[{length}](0.00003,0)"
    constants = [
        f"const window: f32[{length}] = {np.hanning(length).tolist()}",
        f"const filters: f32[40,{bins}] = {mel_filters(bins).ravel().tolist()}",
    ]
    return {
        "rfft": [floats, "y = rfft(x)"],
        "irfft": [f"input x: f32[{bins},2]", f"y = irfft(x) length={length}"],
        "fixed rfft": [integers, "y = integer_rfft(x) drop=12"],
        "log-mel": [floats, *constants, "z = rfft(x, window)", "y = log_spectrum(z, filters) floor=1e-6"],
        "fixed log-mel": [
            integers,
            *constants,
            "y = integer_spectrogram(x, filters, window) floor=1e-6 output=(0.1,0)",
        ],
    }[transform]


def transform_build(program: Path, folder: Path, transform: str, length: int) -> Build:
    """A model that is one transform of one frame."""
    model = folder / "transform.graph"
    model.write_text("\n".join([*statements(transform, length), "output y = y\n"]))
    return Build(program, model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="+", default=TARGETS)
    parser.add_argument("--lengths", nargs="+", type=int, default=LENGTHS)
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    print(f"| transform | {' | '.join(args.targets)} |\n|---|{'--:|' * len(args.targets)}")
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        for length in args.lengths:
            for transform in TRANSFORMS:
                build, cells = transform_build(args.tine, Path(folder), transform, length), []
                for target in args.targets:
                    count = build.costs_on_noise("--target", target)["instructions"]
                    baseline = CMSIS_DSP.get((transform, length, target))
                    cells.append(f"{count:,}" + (f" (CMSIS-DSP: {baseline:,})" if baseline else ""))
                    if baseline and count > baseline and transform in HELD:
                        missed.append(f"{transform} {length} on {target}")
                print(f"| {transform} {length} | {' | '.join(cells)} |", flush=True)
    if missed:
        sys.exit(f"More instructions than CMSIS-DSP: {', '.join(missed)}")


if __name__ == "__main__":
    main()
