"""Compares streamed models with whole ones in int8 on an emulated Cortex-M55. Time is axis 2 of each."""

import argparse
from pathlib import Path

import numpy as np

from program import DEFAULT_PROGRAM, Build
from tables import print_headings, print_line, ratio_text, size_text

MAC_TOLERANCE = 0.05
LEAST_GAINS = {"tcn": 30}


def compare(program: Path, model: Path) -> list[str]:
    """Prints a line, and returns what misses its goal."""
    data = model.with_suffix(".npz")
    options = ("--target", "cortex-m55", "--precision", "int8", "--calibrate", data)
    builds = Build(program, model, options), Build(program, model, (*options, "--stream", "2"))
    whole, streamed = (build.report("bench", "-i", data) for build in builds)
    hop, length = streamed["stream"]["hop"], whole["inputs"][0]["shape"][2]
    macs = (streamed["macs"] / hop) / (whole["macs"] / length)
    gain = whole["instructions"] / streamed["instructions"]
    counts = [whole["instructions"], streamed["instructions"], streamed["worst_instructions"]]
    rams = f"{size_text(whole['ram_bytes'])} → {size_text(streamed['ram_bytes'])}"
    print_line([model.stem, str(hop), *(f"{n:,}" for n in counts), ratio_text(gain), f"{macs:.2f}", rams])
    results = zip(*(build.outputs(data) for build in builds), strict=True)
    misses = {
        "other bytes": not all(np.array_equal(*pair) for pair in results),
        "more MACs": abs(macs - 1) > MAC_TOLERANCE,
        "too little gain": gain < LEAST_GAINS.get(model.stem, 1),
    }
    return [f"{model.stem}: {miss}" for miss, is_missed in misses.items() if is_missed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with NAME.pt2 and NAME.npz")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    options = parser.parse_args()
    print_headings("model", ["hop", "whole", "a call", "worst call", "gain", "MACs a frame", "RAM"])
    misses = [miss for model in sorted(options.folder.glob("*.pt2")) for miss in compare(options.tine, model)]
    if misses:
        raise SystemExit("\n".join(misses))


if __name__ == "__main__":
    main()
