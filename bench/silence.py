"""Times a recurrent model in sound and in long silence, with and without subnormal floats."""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np

from program import DEFAULT_PROGRAM, Build
from tables import print_headings, print_line, ratio_text

CALLS = 4000
BANDS = 256
ROUNDS = 3

# A running mean of each band, such as noise trackers keep, and a layer that reads it.
MODEL = f"""
input x: f32[1,{BANDS}]
state level: f32[1,{BANDS}] = zeros
const w: f32[{BANDS},{BANDS}] = random(1)
kept = mul(level, 0.9)
mean = add(kept, x)
y = dense(mean, w)
next level = mean
output y = y
"""


def microseconds(build: Build, signal: np.ndarray) -> float:
    inputs = build.model.with_suffix(".npy")
    np.save(inputs, signal)
    return build.report("bench", "-i", inputs)["median_ms"] * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    sound = np.random.default_rng(0).random((CALLS, 1, BANDS), np.float32)
    # It starts late in the decay, so that the level is subnormal in nearly all of the timed calls.
    silence = np.concatenate([sound[:1] * np.finfo(np.float32).tiny, np.zeros_like(sound[1:])])
    print_headings("µs a call", ["sound", "silence", "ratio"])
    with tempfile.TemporaryDirectory() as folder:
        build = Build(args.tine, Path(folder, "tracker.txt"))
        build.model.write_text(MODEL)
        for flags in ("", "-DTINE_KEEP_SUBNORMALS"):
            os.environ["TINE_CFLAGS"] = flags
            rounds = [[microseconds(build, signal) for signal in (sound, silence)] for _ in range(ROUNDS)]
            loud, quiet = np.min(rounds, axis=0)
            name = f"`{flags}`" if flags else "as generated"
            print_line([name, f"{loud:.1f}", f"{quiet:.1f}", ratio_text(quiet / loud)])


if __name__ == "__main__":
    main()
