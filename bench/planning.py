"""Times `tine compile` on large graphs whose shapes are hard for the memory planner, as a Markdown table.

The figures are processor seconds for the whole command, from reading the graph to writing the C.
"""

import argparse
import random
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path

from program import DEFAULT_PROGRAM, Build
from tables import print_headings, print_line

WIDTHS = [8, 24, 40, 104, 256]
BUILDS = {"one arena": (), "two pools": ("--pool", "fast=2K", "--pool", "slow=1G")}

# The earlier nodes that a node reads, given its number and how many there are: its input, and an addend.
Wiring = Callable[[int, int], tuple[int, int]]
WIRINGS: dict[str, Wiring] = {
    "a chain": lambda node, count: (node - 1, node - 1),
    "skips of up to 50 nodes": lambda node, count: (node - 1, max(0, node - random.randint(1, 50))),
    "skips of any length": lambda node, count: (node - 1, random.randrange(node)),
    "a U, with half the tensors alive at once": lambda node, count: (node - 1, min(node - 1, count - node)),
}


def text_graph(wiring: Wiring, count: int) -> str:
    """Dense layers that add an earlier result, so that no two of them fuse."""
    lines = [f"input v0: f32[1,{WIDTHS[0]}]"]
    lines += [f"const w{a}_{b}: f32[{b},{a}] = random({a + b})" for a in WIDTHS for b in WIDTHS]
    widths = [WIDTHS[0]]
    for node in range(1, count + 1):
        source, addend = wiring(node, count)
        widths.append(random.choice(WIDTHS) if addend == source else widths[addend])
        rest = "" if addend == source else f", _, v{addend}"
        lines.append(f"v{node} = dense(v{source}, w{widths[source]}_{widths[node]}{rest}) low=0")
    return "\n".join([*lines, f"output y = v{count}\n"])


def seconds(build: Build) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    build.costs()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    arguments = parser.parse_args()
    random.seed(0)
    print_headings("graph", list(BUILDS))
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "graph.txt")
        for name, wiring in WIRINGS.items():
            model.write_text(text_graph(wiring, arguments.nodes))
            builds = [Build(arguments.program, model, options) for options in BUILDS.values()]
            print_line([name, *(f"{seconds(build):.2f} s" for build in builds)])


if __name__ == "__main__":
    main()
