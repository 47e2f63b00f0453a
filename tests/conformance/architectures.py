"""Runs whole models through Tine and demands PyTorch's answers to 80 dB."""

import argparse
import sys
import warnings
from pathlib import Path

from benchmarks import BENCHMARKS, write_case
from comparison import Mismatch, decibels
from driver import Failure, Refusal, add_common_options, expected_outputs, select_names, tine_from_options
from library_models import LIBRARY_MODELS
from trained_models import trained_models

LEAST_DECIBELS = 80

# A rounding error can swap two close scores, and with them whole rows of the result.
ORDER_DEPENDS_ON_ROUNDING = {"yolo26n_topk"}


def all_cases(recording):
    benchmarks = {name: case for name, case in BENCHMARKS.items() if name not in ORDER_DEPENDS_ON_ROUNDING}
    return benchmarks | LIBRARY_MODELS | trained_models(recording)


def export_unless_cached(case, model, decompose):
    if not model.with_suffix(".npz").exists():
        write_case(case, model, decompose=decompose)


def worst_decibels(tine, model):
    outputs, expected = tine.run(model), expected_outputs(model)
    if len(outputs) != len(expected):
        raise Mismatch(f"has {len(outputs)} tensors, not {len(expected)}")
    return min(decibels(got, want) for got, want in zip(outputs, expected, strict=True))


def judge(tine, model):
    """Returns whether the model passes, and what to say about it."""
    try:
        reached = worst_decibels(tine, model)
    except Mismatch as mismatch:
        return False, f"the output {mismatch}"
    except (Refusal, Failure) as error:
        return False, "\n    ".join(str(error).splitlines()[:5])
    return reached >= LEAST_DECIBELS, f"{reached:.1f} dB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser, "architectures")
    parser.add_argument(
        "--recording", type=Path, metavar="WAV", help="speech for wav2vec2 (default: espeak-ng)"
    )
    options = parser.parse_intermixed_args()
    if options.recording and not options.recording.is_file():
        parser.error(f"{options.recording} is not a file")
    tine = tine_from_options(parser, options)
    cases = all_cases(options.recording)
    names = select_names(parser, options.patterns, list(cases))
    folder = options.work / "decomposed" if options.decompose else options.work
    folder.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore")

    failed = 0
    for name in names:
        model = folder / f"{name}.pt2"
        try:
            export_unless_cached(cases[name], model, options.decompose)
        except Exception as error:  # One library's trouble, or a failed download, should not hide the rest.
            passed, remark = False, f"not exported: {error!r:.300}"
        else:
            passed, remark = (True, "exported") if options.export_only else judge(tine, model)
        failed += not passed
        print(f"{'ok' if passed else 'FAILED':6} {name:30} {remark}", flush=True)
    print(f"{len(names) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
