"""Prints what FP16 costs and loses on a float32 model and on the same one exported in half and decomposed."""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from program import DEFAULT_PROGRAM, Build, decibels
from tables import print_headings, print_line, size_text


def first_sample(answers: Path, folder: str) -> Path:
    """One is enough, since QEMU is slow at FP16."""
    path = Path(folder, "sample.npz")
    np.savez(path, allow_pickle=False, **{name: array[:1] for name, array in np.load(answers).items()})
    return path


def describe(build: Build, sample: Path) -> list[str]:
    costs, answers = build.report("bench", "-i", sample), np.load(sample)
    reached = (decibels(got, answers[f"output_{i}"]) for i, got in enumerate(build.outputs(sample)))
    cost = f"{costs['instructions']:,}" if "instructions" in costs else f"{costs['median_ms']:.1f} ms"
    sizes = (size_text(costs[key]) for key in ("weight_bytes", "arena_bytes"))
    return [
        cost,
        str(costs["nodes"]),
        str(costs["casts"]),
        *sizes,
        ", ".join(f"{each:.1f}" for each in reached),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("single", type=Path, help="from export.py")
    parser.add_argument("half", type=Path, help="from export.py --half --decompose")
    parser.add_argument("--target", default="aarch64")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    target = ("--target", args.target)
    builds = {
        "float32": Build(args.tine, args.single, target),
        "FP16": Build(args.tine, args.half, target),
        "FP16, `--skip-pass widening`": Build(args.tine, args.half, (*target, "--skip-pass", "widening")),
    }
    print_headings("build", ["cost", "layers", "casts", "weights", "arena", "dB of each output"])
    jobs = 1 if args.target == "host" else 2
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        sample = first_sample(args.single.with_suffix(".npz"), folder)
        rows = {name: pool.submit(describe, build, sample) for name, build in builds.items()}
        for name, row in rows.items():
            print_line([name, *row.result()])


if __name__ == "__main__":
    main()
