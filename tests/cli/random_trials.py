"""Runs random graphs with random options against the evaluator, and shrinks those that fail."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from random_graphs import ABRUPT, random_case
from random_values import Case

PRECISIONS = ["f32", "f32", "f16", "int8", "int8", "int8", "uint8", "int16", "int16", "w8", "auto"]
TARGETS = [
    "host",
    "x86-avx2",
    "portable",
    "aarch64",
    "hexagon",
    "cortex-m4",
    "cortex-m55",
    "hifi4",
    "hifi5",
    "c66x",
    "c7x",
]
# An output is right if it reaches these dB or is this near: a sum that cancels has no dB to speak of.
ACCURACY = {"f32": (70, 1e-4), "f16": (35, 0.03), "w8": (20, 0.1), "int16": (15, 0.2), "int8": (3, 0.5)}
FAIR_REFUSALS = ["no mix with integer layers keeps"]


def random_options(seed, targets=TARGETS):
    """Groups of words, so that each can be left out. A --ram is in percent of what the model would take."""
    chooser = random.Random(f"options {seed}")
    target, precision = chooser.choice(targets), chooser.choice(PRECISIONS)
    pools = ["--pool", f"fast={chooser.choice([1, 4, 16])}K", "--pool", "slow=8M"]
    memories = [[], [], ["--ram", chooser.randint(30, 95)], pools, [*pools, "--dma"]]
    memories += [["--threads", 3]] * (target in TARGETS[:4])
    options = [["--target", target], ["--precision", precision, *["--min-sqnr", 15] * (precision == "auto")]]
    options.append(chooser.choice(memories))
    rarer = [["-O0"], ["--arena-io"], ["--stream", 1], ["--weights", "file"], ["--optimize", "size"]]
    return [group for group in options if group] + [group for group in rarer if chooser.random() < 0.2]


class Trial:
    def __init__(self, tine, environment):
        self.tine, self.environment, self.refusals = tine, environment, Counter()

    def run(self, folder, *words):
        words = [self.tine, *map(str, words), "--json"]
        return subprocess.run(words, cwd=folder, env=self.environment, capture_output=True, text=True)

    def within_ram(self, folder, words):
        """The share as bytes, or the least that works."""
        at = words.index("--ram")
        free = self.run(folder, "compile", *words[:at], *words[at + 2 :], "-o", "c")
        words[at + 1] = json.loads(free.stdout or "{}").get("ram_bytes", 0) * words[at + 1] // 100 + 1
        least = re.search(
            r"least that works is --ram (\d+)", self.run(folder, "compile", *words, "-o", "c").stderr
        )
        words[at + 1] = least[1] if least else words[at + 1]

    def fault(self, case, options):
        """None if all is well; else its kind and the details."""
        words = ["model.txt", *(word for group in options for word in group)]
        precision = words[words.index("--precision") + 1] if "--precision" in words else "f32"
        words += ["--calibrate", "x.npz"] * (precision not in ("f32", "f16", "w8"))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "model.txt").write_text(case.text)
            np.savez(Path(folder, "x.npz"), **case.inputs)
            if "--ram" in words:
                self.within_ram(folder, words)
            process = self.run(folder, "verify", *words, *["-i", "x.npz"] * bool(case.inputs))
        message = process.stderr.rpartition("tine: ")[2].strip()
        if process.returncode == 1 and any(reason in message for reason in FAIR_REFUSALS):
            self.refusals[re.sub(r"\d+", "N", message)[:60]] += 1
            return None
        if not process.stdout:
            return re.sub(r"g\d+_\d+|\d+", "N", message)[:40], process.stderr
        return wrong_output(json.loads(process.stdout), precision, case)

    def shrink(self, case, options, fault):
        while True:
            candidates = [(case, options[:i] + options[i + 1 :]) for i in range(1, len(options))]
            for candidate in [*((smaller, options) for smaller in case.smaller()), *candidates]:
                if candidate[0].inputs and (again := self.fault(*candidate)) and again[0] == fault[0]:
                    (case, options), fault = candidate, again
                    break
            else:
                words = " ".join(str(word) for group in options for word in group)
                return f"# {words}\n{case.text}# {fault[0]}: {fault[1]}"

    def failure(self, seeds, targets=TARGETS, shrinks=True):
        """Of these graphs side by side in one model, since most of the time goes to the C compiler."""
        options = random_options(seeds[0], targets)
        length = 48 if ["--stream", 1] in options else 0
        case = sum((random_case(seed, length) for seed in seeds), Case())
        fault = self.fault(case, options) if case.inputs else None
        return fault and (
            self.shrink(case, options, fault) if shrinks else f"{options}: {fault[0]}: {fault[1]}"
        )


def wrong_output(verdict, precision, case):
    least, near = ACCURACY.get(precision, ACCURACY["int8"])
    for name, output in zip(case.outputs, verdict["outputs"], strict=True):
        own_text = replace(case, outputs=[name]).text
        is_abrupt = any(f" {operator}(" in own_text for operator in ABRUPT)
        if not output.get("equals_quantized_graph", True):
            reached, needed = output["quantized_graph_sqnr_db"], output["min_quantized_graph_sqnr_db"]
            cancels = needed and output["max_error"] is not None and output["max_error"] < 1e-4
            if not cancels and (None in (reached, needed) or reached < needed):
                return "differs from the quantized graph", f"{output}\n{verdict['fault']}"
        is_near = output["max_error"] is not None and output["max_error"] <= near
        is_judged = not is_abrupt or precision in ("f32", "f16", "w8")
        if is_judged and not (output["identical"] or is_near or (output["sqnr_db"] or 0) >= least):
            return "differs from float", f"{output}\n{verdict['fault']}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--together", type=int, default=1, help="graphs in one model")
    parser.add_argument("--targets", nargs="+", default=TARGETS)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--no-shrinking", action="store_true")
    options = parser.parse_args()
    trial = Trial(
        os.environ.get("TINE", Path(__file__).parents[2] / "build/tine"), os.environ | {"TINE_CACHE": "off"}
    )
    starts = range(options.first, options.first + options.count, options.together)

    def has_failed(start):
        failure = trial.failure(
            range(start, start + options.together), options.targets, not options.no_shrinking
        )
        if failure:
            print(f"== seed {start}\n{failure}", flush=True)
        return bool(failure)

    with ThreadPoolExecutor(options.jobs) as pool:
        failures = sum(pool.map(has_failed, starts))
    print(f"{len(starts)} models, {failures} failed, refused: {dict(trial.refusals)}")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
