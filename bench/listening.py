"""Scores the streaming digit firmware on held-out recordings; examples/digits/streaming.md has the method."""

import argparse
import os
import subprocess
from pathlib import Path

import numpy as np

from dictation import dictate, unheard_recordings
from program import DEFAULT_PROGRAM
from tables import print_headings, print_line

EXAMPLE = Path(__file__).parents[1] / "examples" / "digits"


def listen(program: Path, samples: np.ndarray) -> list[int]:
    environment = {**os.environ, "TINE": str(program)}
    result = subprocess.run(
        [EXAMPLE / "listen.sh"], input=samples.tobytes(), capture_output=True, env=environment
    )
    if result.returncode != 0:
        raise SystemExit(result.stderr.decode())
    return [int(word) for word in result.stdout.split()]


def count_errors(said: list[int], heard: list[int]) -> int:
    """The fewest wrong, missed and extra digits that explain the difference."""
    row = list(range(len(heard) + 1))
    for digit in said:
        above, row = row, [row[0] + 1]
        for i, answer in enumerate(heard):
            row.append(min(above[i] + (answer != digit), above[i + 1] + 1, row[i] + 1))
    return row[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsdd", type=Path, help="a folder with FSDD recordings in train/ and test/")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    unheard = unheard_recordings(args.fsdd)
    known = sorted(set(args.fsdd.glob("test/[0-9]_*.wav")) - set(unheard))
    if not known:
        parser.error(f"{args.fsdd} must hold recordings of other speakers in test/")
    ratios = (30, 20, 10)
    print_headings("errors", ["digits", *(f"SNR {snr} dB" for snr in ratios)])
    for name, paths in (("known speakers, new recordings", known), ("an unheard speaker", unheard)):
        cells = []
        for snr in ratios:
            dictation = dictate(paths, snr)
            errors = count_errors(dictation.digits, listen(args.tine, dictation.noisy))
            cells.append(f"{errors} ({errors / len(paths):.1%})")
        print_line([name, str(len(paths)), *cells])


if __name__ == "__main__":
    main()
