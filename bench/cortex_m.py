"""Prints Markdown tables of what MLPerf Tiny's int8 models take on Cortex-M, with Tine and with CMSIS-NN.

The inputs and outputs lie in the arena, as CMSIS-NN's do. Whatever misses one of Tine's goals is listed last.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cmsis_nn import ACTIVATION_BYTES, BASELINES, Baseline
from program import DEFAULT_PROGRAM, Build
from tables import print_headings, print_line, ratio_text

KB = 1024
HEADINGS = [
    "CMSIS-NN",
    "Tine",
    "fewer",
    "for size",
    "CMSIS-NN code",
    "code",
    "for size",
    "CMSIS-NN RAM",
    "RAM",
    "stack",
]

# In the order of ACTIVATION_BYTES.
INSTRUCTION_GOALS = {
    "cortex-m55": [800_000, 2_200_000, 1_700_000, 195_000, 50_000],
    "cortex-m4": [3_500_000, 14_000_000, 6_500_000, 1_050_000, 400_000],
}


@dataclass(frozen=True)
class Row:
    name: str
    baseline: Baseline
    fast: dict[str, Any]
    small: dict[str, Any]

    @property
    def baseline_ram(self) -> int:
        return ACTIVATION_BYTES[self.name] + self.baseline.scratch_bytes

    def cells(self) -> list[str]:
        theirs, ours = self.baseline.instructions, self.fast["instructions"]
        counts = [f"{theirs:,}", f"{ours:,}", ratio_text(theirs / ours), f"{self.small['instructions']:,}"]
        code = [self.baseline.code_bytes, self.fast["code_bytes"], self.small["code_bytes"]]
        memory = [self.baseline_ram, self.fast["ram_bytes"], self.fast["stack_bytes"]]
        return [self.name, *counts, *(f"{size / KB:.1f} KB" for size in code + memory)]

    def misses(self, instruction_goal: int) -> Iterator[str]:
        allowance = 2 * KB if ACTIVATION_BYTES[self.name] < 8 * KB else 0
        shared = {"ram_bytes": int(1.1 * self.baseline_ram) + allowance, "stack_bytes": 2 * KB}
        for goal, report, limits in [
            ("speed", self.fast, {"instructions": instruction_goal, "code_bytes": 40 * KB}),
            ("size", self.small, {"instructions": self.baseline.instructions, "code_bytes": 12 * KB}),
        ]:
            for key, limit in (limits | shared).items():
                if report[key] > limit:
                    yield f"{self.name}, for {goal}: {key} is {report[key]:,}, and the goal {limit:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with the .tflite files of github.com/mlcommons/tiny")
    parser.add_argument("--targets", nargs="+", choices=BASELINES, default=BASELINES)
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()
    models = [args.folder / f"{name}.tflite" for name in ACTIVATION_BYTES]
    if missing := [model.name for model in models if not model.exists()]:
        parser.error(f"{args.folder} lacks {', '.join(missing)}")

    misses = []
    for target in args.targets:
        print_headings(target, HEADINGS)
        for model, goal in zip(models, INSTRUCTION_GOALS[target], strict=True):
            build = Build(args.tine, model, ("--target", target, "--arena-io"))
            fast, small = build.costs_on_noise(), build.costs_on_noise("--optimize", "size")
            row = Row(model.stem, BASELINES[target][model.stem], fast, small)
            print_line(row.cells())
            misses += [f"{target}, {miss}" for miss in row.misses(goal)]
        print()
    print("\n".join(misses) or "Every goal is met.")


if __name__ == "__main__":
    main()
