"""Fuzzes Tine's readers, each for some minutes. `make fuzz` builds what it needs."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import ROOT, seeds_for

TARGETS = ["pt2", "onnx", "tflite", "text", "pickle", "npy", "data", "board", "weights", "module", "protocol"]
FOLDER, TINE = ROOT / "build-fuzz", ROOT / "build/tine"
LONGEST_SEED = 60_000


def prepare(work):
    api = ROOT / "tests/cli/api"
    shutil.copy(api / "layers.txt", work / "seed.txt")
    words = [
        TINE,
        "compile",
        api / "total.txt",
        "--target",
        "portable",
        "--weights",
        "file",
        "--module",
        "-o",
        work / "c",
    ]
    subprocess.run(words, check=True, capture_output=True)
    shutil.copy(work / "c/total.module", work / "seed.module")
    shutil.copy(work / "c/weights.bin", work / "seed.weights")


def fuzz(target, options):
    """Returns whether it ran clean. The corpus lasts from run to run."""
    corpus = FOLDER / "corpus" / target
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as folder:
        prepare(work := Path(folder))
        if not corpus.exists():
            seeds = [seed for seed in seeds_for(target, work, options.models) if len(seed) <= LONGEST_SEED]
            corpus.mkdir(parents=True)
            for number, seed in enumerate(dict.fromkeys(seeds)):
                (corpus / f"seed-{number}").write_bytes(seed)
        limits = [
            f"-max_total_time={options.seconds}",
            "-timeout=60",
            "-rss_limit_mb=2048",
            "-print_final_stats=1",
        ]
        inputs = [path.resolve() for path in options.repeat] or [corpus]
        words = [FOLDER / "tests/fuzz/fuzz", *limits, f"-artifact_prefix={FOLDER}/{target}-", *inputs]
        with (FOLDER / f"{target}.log").open("w+", errors="replace") as log:
            status = subprocess.run(
                words, cwd=work, env=os.environ | {"TINE_FUZZ": target}, stderr=log
            ).returncode
            log.seek(0)
            said = log.read()
    trials = re.findall(r"number_of_executed_units: (\d+)", said) or ["0"]
    print(
        f"{target}: {'clean' if status == 0 else f'FAILED, see {log.name},'} after {int(trials[0]):,} trials",
        flush=True,
    )
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=" ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "--models", type=Path, nargs="*", default=[], help="more folders of .pt2 files to start from"
    )
    parser.add_argument("--repeat", type=Path, nargs="*", default=[], help="only run these findings again")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        sys.exit(not all(list(pool.map(lambda target: fuzz(target, options), options.targets))))


if __name__ == "__main__":
    main()
