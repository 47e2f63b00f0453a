"""Compares Tine with LiteRT's reference kernels on generated models of one operator each."""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from comparison import Mismatch
from driver import Failure, Refusal, add_program_options, select_names, tine_from_options
from tflite_cases import CASES, judge
from tflite_reference import reference_outputs
from tflite_samples import draw


@dataclass
class Outcome:
    counts: Counter = field(default_factory=Counter)
    worst_steps: int = 0
    remarks: list = field(default_factory=list)

    def add(self, verdict, remark=None, steps=0):
        self.counts[verdict] += 1
        self.worst_steps = max(self.worst_steps, steps)
        self.remarks += [f"{verdict}: {remark}"] if remark else []


def run_samples(tine, case, numbers, folder, outcome):
    """Samples share a model, which saves compilations. If that fails, each runs alone."""
    suffix = f".{numbers[0]}" if len(numbers) == 1 else ""
    samples = [(case, number) for number in numbers]
    drawn, want = draw(samples), reference_outputs(samples)
    path = drawn.model.save(folder / f"{case.name}{suffix}.tflite")
    answers = {f"output_{i}": array for i, array in enumerate(want)}
    np.savez(path.with_suffix(".npz"), **drawn.named_inputs, **answers)
    try:
        got = tine.run(path)
        if len(got) != len(want):
            raise Failure(f"{len(got)} outputs, not {len(want)}")
    except (Refusal, Failure) as error:
        if len(numbers) > 1:
            for number in numbers:
                run_samples(tine, case, [number], folder, outcome)
        else:
            named = isinstance(error, Refusal) and case.operator in str(error).replace(path.name, "")
            outcome.add("refused" if named else "wrong", f"{path}: {error}")
        return
    for number in numbers:
        own = [(got[i], want[i]) for i, owner in enumerate(drawn.owners) if owner == (case, number)]
        try:
            steps = max(judge(case, *pair) for pair in own)
            outcome.add("near" if steps else "right", steps=steps)
        except Mismatch as error:
            outcome.add("wrong", f"{path}: sample {number} {case.variants[number]} {error}")


def summary(counts):
    return ", ".join(
        f"{counts[word]} {word}" for word in ("right", "near", "refused", "wrong") if counts[word]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Names are like CONV_2D.int8 or '*.16x8'.")
    add_program_options(parser, "tflite")
    options = parser.parse_args()
    tine = replace(tine_from_options(parser, options), precision=())
    options.work.mkdir(parents=True, exist_ok=True)
    totals = Counter()
    for name in select_names(parser, options.patterns, sorted(CASES)):
        case, outcome = CASES[name], Outcome()
        run_samples(tine, case, range(len(case.variants)), options.work, outcome)
        worst = f"; at most {outcome.worst_steps} steps off" if outcome.worst_steps else ""
        print(f"{name:40}{summary(outcome.counts)}{worst}", *outcome.remarks, sep="\n    ", flush=True)
        totals += outcome.counts
    print(summary(totals))
    return 1 if totals["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
