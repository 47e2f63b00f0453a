"""Holds the instructions that some models take under QEMU to within 2% of those in counts.json.

Counts repeat exactly with one version of the compiler; with another, they are only shown.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cmsis_nn import ACTIVATION_BYTES
from program import DEFAULT_PROGRAM, Build

ROOT = Path(__file__).parents[1]
RECORD = Path(__file__).with_name("counts.json")
TOLERANCE = 0.02
TARGETS = ["cortex-m4", "cortex-m55", "hexagon"]


def own_builds(program: Path) -> dict[str, Build]:
    digits, quantized = ROOT / "examples/digits", ROOT / "tests/models/quantized"
    int8 = ("--precision", "int8", "--calibrate", digits / "seven.wav")
    return {
        "digits": Build(program, digits / "digits.pt2", int8),
        "per_channel": Build(program, quantized / "per_channel.pt2"),
        "int16": Build(program, quantized / "int16.pt2"),
    }


def mlperf_builds(program: Path, folder: Path) -> dict[str, Build]:
    return {name: Build(program, folder / f"{name}.tflite", ("--arena-io",)) for name in ACTIVATION_BYTES}


def count(builds: dict[str, Build]) -> dict[str, int]:
    with ThreadPoolExecutor(2) as pool:
        reports = {
            f"{name} on {target}": pool.submit(build.costs_on_noise, "--target", target)
            for name, build in builds.items()
            for target in TARGETS
        }
        return {case: report.result()["instructions"] for case, report in reports.items()}


def find_regressions(counts: dict[str, int], recorded: dict[str, int]) -> list[str]:
    changes = {case: now / recorded[case] - 1 for case, now in counts.items()}
    for case, change in changes.items():
        print(f"{case:40}{counts[case]:>12,}{change:>+9.1%}")
    return [case for case, change in changes.items() if change > TOLERANCE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mlperf", type=Path, metavar="FOLDER", help="count MLPerf Tiny's int8 models too")
    parser.add_argument("--record", action="store_true", help="make today's counts the recorded ones")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    record = json.loads(RECORD.read_text())
    compiler = subprocess.check_output(["clang-19", "-dumpversion"], text=True).strip()
    counts = count(own_builds(args.tine) | (mlperf_builds(args.tine, args.mlperf) if args.mlperf else {}))
    if args.record:
        record = {"clang": compiler, "instructions": record["instructions"] | counts}
        RECORD.write_text(json.dumps(record, indent=2) + "\n")
    regressions = find_regressions(counts, record["instructions"])
    if compiler != record["clang"]:
        print(f"These are not held: the record is of clang {record['clang']}, and this is {compiler}.")
    elif regressions:
        sys.exit(f"Slower than recorded: {', '.join(regressions)}. If that is meant, run `make counts`.")


if __name__ == "__main__":
    main()
