"""Times a second `tine run`, and a call from Python beside the same call from C."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "python"))

import tine  # noqa: E402


def median_ms(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def measure(path: str) -> str:
    """The model must have one float32 input."""

    def run() -> None:
        subprocess.run([os.environ["TINE"], "run", path], check=True, capture_output=True)

    first, again = median_ms(run, 1), median_ms(run, 9)
    with tine.compile(path) as model:
        noise = np.random.default_rng(0).random(model.costs["inputs"][0]["shape"], np.float32)
        python, native = median_ms(lambda: model(noise), 201), model.bench(noise)["median_ms"]
    return f"| {Path(path).name} | {first:,.0f} | {again:.0f} | {native:.3f} | {python:.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    warnings.simplefilter("ignore", tine.Note)
    os.environ.setdefault("TINE", str(ROOT / "build/tine"))
    print("| model | first run, ms | second run | a call in C | from Python |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as os.environ["TINE_CACHE"]:
        for path in parser.parse_args().models:
            print(measure(path))


if __name__ == "__main__":
    main()
