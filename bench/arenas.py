"""Compares each model's arena with its lower bound, and prints a Markdown table.

Options that this script does not know, such as --shape=x=1x80, go to `tine compile`.
"""

import argparse
from pathlib import Path

from program import DEFAULT_PROGRAM, Build
from tables import print_headings, print_line

BUILDS = {
    "`cortex-m55`": ("--target", "cortex-m55"),
    "with `--arena-io`": ("--target", "cortex-m55", "--arena-io"),
    "`hexagon`": ("--target", "hexagon"),
}


def arena_text(build: Build) -> str:
    costs = build.costs()
    size, bound = costs["arena_bytes"], costs["arena_lower_bound_bytes"]
    return f"{size:,}" if size == bound else f"{size:,} (+{size / bound - 1:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    arguments, others = parser.parse_known_args()
    print_headings("model", list(BUILDS))
    for model in arguments.models:
        builds = [Build(arguments.program, model, (*options, *others)) for options in BUILDS.values()]
        print_line([model.name, *map(arena_text, builds)])


if __name__ == "__main__":
    main()
