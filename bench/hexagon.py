"""Counts the packets of the exported benchmark models on Hexagon, and prints a Markdown table.

Each model is calibrated on its samples. "kernels" is how many times more packets `--kernels portable` takes,
"passes" the same for `-O0`, and "int16" for that precision. The portable ViT takes many minutes under QEMU,
so every report is kept in FOLDER/hexagon, and reused for as long as the program and the model stay the same.
"""

import argparse
import hashlib
import json
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from program import CADENCE_MODELS, DEFAULT_PROGRAM, Build
from tables import print_headings, print_line, ratio_text, size_text

HEADINGS = ["int8 packets", "MACs each", "kernels", "passes", "int16", "RAM", "weights", "code", "stack"]
SIZES = ["ram_bytes", "weight_bytes", "code_bytes", "stack_bytes"]


@dataclass(frozen=True)
class Row:
    """A model's int8 report, and the other builds' packets as multiples of its own."""

    report: dict[str, Any]
    ratios: list[float]


def fingerprint(*paths: Path) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)).hexdigest()


def measure(program: Path, model: Path) -> Row:
    data = model.with_suffix(".npz")
    build = Build(program, model, ("--target", "hexagon", "--calibrate", data))
    folder = model.parent / "hexagon" / f"{model.stem}-{fingerprint(program, model, data)[:16]}"
    folder.mkdir(parents=True, exist_ok=True)

    def bench(precision: str, *options: str) -> dict[str, Any]:
        kept = folder / f"{precision}{''.join(options)}.json"
        if not kept.exists():
            kept.write_text(json.dumps(build.report("bench", "--precision", precision, *options)))
        return json.loads(kept.read_text())

    report = bench("int8")
    others = [bench("int8", "--kernels=portable"), bench("int8", "-O0"), bench("int16")]
    return Row(report, [other["instructions"] / report["instructions"] for other in others])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where export.py wrote the models")
    parser.add_argument("names", nargs="*", default=CADENCE_MODELS, metavar="NAME")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_intermixed_args()
    models = [args.folder / f"{name}.pt2" for name in args.names]
    if missing := [model.name for model in models if not model.exists()]:
        parser.error(f"{args.folder} lacks {', '.join(missing)}; run bench/export.py first")

    print_headings("model", HEADINGS)
    rows = []
    for model in models:
        rows.append(row := measure(args.tine, model))
        packets, macs = row.report["instructions"], row.report["macs"]
        sizes = [size_text(row.report[key]) for key in SIZES]
        print_line(
            [model.stem, f"{packets:,}", f"{macs / packets:.0f}", *map(ratio_text, row.ratios), *sizes]
        )
    means = map(statistics.geometric_mean, zip(*(row.ratios for row in rows), strict=True))
    print_line(["geometric mean", "", "", *map(ratio_text, means), *[""] * len(SIZES)])


if __name__ == "__main__":
    main()
