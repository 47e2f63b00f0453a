"""Quantizes the exported benchmark models, and prints a Markdown table of what each precision keeps.

Each model is calibrated on its first sample. It is judged on that sample and on the second, against PyTorch's
float answers. The exit status is 1 if a float layer is left or two targets give different bytes.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from program import CADENCE_MODELS, DEFAULT_PROGRAM, Build, decibels

PRECISIONS = ["int8", "uint8", "int16"]


def judge(build: Build, data: Path, first_sample: Path, other_targets: list[str]) -> tuple[str, bool]:
    """A cell of the table, and whether all is well."""
    outputs, want = build.outputs(data), np.load(data)["output_0"]
    cell = " / ".join(f"{decibels(outputs[0][sample], want[sample]):.1f}" for sample in (0, 1))
    faults = ["float layers"] if build.costs()["float_nodes"] else []
    for target in other_targets:
        others = build.outputs(first_sample, "--target", target)
        if any(a[0].tobytes() != b[0].tobytes() for a, b in zip(outputs, others, strict=True)):
            faults.append(f"differs on {target}")
    return ", ".join([cell, *faults]), not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where export.py wrote the models")
    parser.add_argument("names", nargs="*", default=CADENCE_MODELS, metavar="NAME")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--compare", nargs="*", default=["portable", "hexagon"], metavar="TARGET")
    args = parser.parse_args()

    print(f"| model | {' | '.join(PRECISIONS)} |\n|---|{'--:|' * len(PRECISIONS)}")
    all_well = True
    for name in args.names:
        model, data = args.folder / f"{name}.pt2", args.folder / f"{name}.npz"
        with tempfile.TemporaryDirectory() as folder:
            first = Path(folder, "first.npz")
            np.savez(first, **{key: array[:1] for key, array in np.load(data).items()})
            builds = [Build(args.tine, model, ("--precision", p, "--calibrate", first)) for p in PRECISIONS]
            cells = [judge(build, data, first, args.compare) for build in builds]
        print(f"| {name} | {' | '.join(cell for cell, _ in cells)} |", flush=True)
        all_well &= all(is_well for _, is_well in cells)
    return 0 if all_well else 1


if __name__ == "__main__":
    sys.exit(main())
