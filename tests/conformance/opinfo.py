"""Runs PyTorch's own operator samples through Tine. Each must be right, or refused by the operator's name.

A sample is tried if its graph uses only operators that Tine claims. Names are those of PyTorch's OpInfo
table, such as add, fft.rfft and nn.functional.conv2d.
"""

import argparse
import collections
import enum
import itertools
import logging
import re
import sys
import warnings
from dataclasses import dataclass

import torch

from comparison import Mismatch, check_elements
from driver import Failure, Refusal, add_common_options, expected_outputs, select_names, tine_from_options
from operator_batches import SAMPLE_PATH, OperatorCache, Sample
from operator_samples import OPINFOS

WRONG_SAMPLES_SHOWN = 3


class Outcome(enum.Enum):
    RIGHT = "right"
    REFUSED = "refused"
    WRONG = "wrong"


@dataclass(frozen=True)
class Verdict:
    sample: Sample
    outcome: Outcome
    reason: str = ""


def judge(tine, cache, samples):
    """Returns a verdict for each sample, from as few builds as it can."""
    if not samples:
        return []
    model = cache.model(samples)
    try:
        outputs = tine.run(model)
    except Refusal as refusal:
        return judge_refused_batch(tine, cache, samples, str(refusal))
    except Failure as failure:
        return [Verdict(sample, Outcome.WRONG, f"{failure!s:.300} ({model})") for sample in samples]
    return judge_outputs(model, samples, outputs)


def judge_outputs(model, samples, outputs):
    expected = expected_outputs(model)
    if len(outputs) != len(expected):
        reason = f"{len(outputs)} outputs, not {len(expected)} ({model})"
        return [Verdict(sample, Outcome.WRONG, reason) for sample in samples]
    numbered = enumerate(zip(outputs, expected, strict=True))
    return [
        judge_sample(model, sample, list(itertools.islice(numbered, sample.output_count)))
        for sample in samples
    ]


def judge_sample(model, sample, numbered_outputs):
    for index, (got, want) in numbered_outputs:
        try:
            check_elements(got, want)
        except Mismatch as mismatch:
            return Verdict(sample, Outcome.WRONG, f"output {index} {mismatch} ({model})")
    return Verdict(sample, Outcome.RIGHT)


def judge_refused_batch(tine, cache, samples, message):
    """Drops the samples that the message names and tries the rest. If it names none, tries each half."""
    named = {int(number) for number in SAMPLE_PATH.findall(message)}
    refused = [sample for sample in samples if sample.number in named or len(samples) == 1]
    if not refused:
        middle = len(samples) // 2
        return judge(tine, cache, samples[:middle]) + judge(tine, cache, samples[middle:])
    rest = [sample for sample in samples if sample not in refused]
    return [judge_refusal(sample, message) for sample in refused] + judge(tine, cache, rest)


def judge_refusal(sample, message):
    """The reason is the line that names the sample's operator, at or nearest above its module path."""
    lines = message.splitlines()
    mentions = (index for index, line in enumerate(lines) if str(sample.number) in SAMPLE_PATH.findall(line))
    for line in reversed(lines[: next(mentions, len(lines)) + 1]):
        if any(re.search(rf"\b{re.escape(name)}_?\b", line) for name in sample.operators):
            return Verdict(sample, Outcome.REFUSED, re.sub(r"(?<![A-Za-z\d])\d+\b", "N", line.strip()))
    return Verdict(sample, Outcome.WRONG, f"refused without naming an operator: {message:.300}")


def count_outcomes(verdicts):
    counts = collections.Counter(verdict.outcome for verdict in verdicts)
    return ", ".join(f"{counts[outcome]:3} {outcome.value}" for outcome in Outcome)


def report_operator(name, verdicts):
    print(f"{name:48} {count_outcomes(verdicts)}", flush=True)
    wrong = [verdict for verdict in verdicts if verdict.outcome is Outcome.WRONG]
    for verdict in wrong[:WRONG_SAMPLES_SHOWN]:
        print(f"    sample_{verdict.sample.number}({verdict.sample.description}): {verdict.reason}")


def report_totals(verdicts, unclaimed):
    reasons = collections.Counter(
        verdict.reason for verdict in verdicts if verdict.outcome is Outcome.REFUSED
    )
    if reasons:
        print("\nRefusals:")
    for reason, count in reasons.most_common():
        print(f"{count:6}  {reason}")
    right = sum(verdict.outcome is Outcome.RIGHT for verdict in verdicts)
    print(f"\n{unclaimed} samples were left out, since they use operators that Tine does not claim")
    print(
        f"{len(verdicts)} samples: {count_outcomes(verdicts)}; pass rate {right / max(len(verdicts), 1):.1%}"
    )


def open_caches(names, options):
    # All of these change which samples are drawn, or what they export to.
    form = "decomposed" if options.decompose else "exported"
    folder = options.work / f"torch-{torch.__version__}-{form}-{options.max_samples}"
    return (OperatorCache(name, folder / name, options.max_samples, options.decompose) for name in names)


def judge_all(tine, caches):
    claimed = tine.claimed_operators()
    verdicts, unclaimed = [], 0
    for cache in caches:
        samples = cache.samples()
        tried = [sample for sample in samples if claimed.issuperset(sample.operators)]
        unclaimed += len(samples) - len(tried)
        if results := judge(tine, cache, tried):
            report_operator(cache.name, results)
            verdicts += results
    report_totals(verdicts, unclaimed)
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser, "opinfo")
    parser.add_argument(
        "--max-samples", type=int, default=16, metavar="N", help="per operator and element type (default: 16)"
    )
    options = parser.parse_intermixed_args()
    if options.max_samples < 1:
        parser.error("--max-samples must be at least 1")
    tine = tine_from_options(parser, options)
    caches = open_caches(select_names(parser, options.patterns, sorted(OPINFOS)), options)
    # PyTorch is loud about every sample that it cannot export.
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)

    if options.export_only:
        for cache in caches:
            print(f"{cache.name:48} {len(cache.samples()):3} samples", flush=True)
        return 0
    verdicts = judge_all(tine, caches)
    return 0 if verdicts and all(verdict.outcome is not Outcome.WRONG for verdict in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
