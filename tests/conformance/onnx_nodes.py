"""Runs the node tests of the onnx package. See README.md."""

import argparse
import enum
import itertools
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import onnx

from comparison import Mismatch, check_elements_within
from driver import Failure, Refusal, add_program_options, select_names, tine_from_options
from onnx_cases import Case, load_cases, merged_model

REQUIRED_RATE = 0.95
CASES_PER_MODEL = 32
BFLOAT16_TOLERANCE = 2**-6  # as in ONNX's own runner

# Results that differ by design. They count as not passing, and are listed in docs/onnx-operators.md.
KNOWN_DIFFERENCES = {
    "averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True",
    "log1p_near_negative_one_float64",
}


class Verdict(enum.Enum):
    PASSED = "passed"
    REFUSED = "refused"
    DIFFERENT = "different by design"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Result:
    case: Case
    verdict: Verdict
    detail: str = ""


def storable(array):
    """An .npz lacks the narrow types, and Tine's ports hold them and the unsigned ones in wider types."""
    name = array.dtype.name
    if name.startswith(("bfloat", "float8", "float4")):
        return array.astype(np.float32)
    wider = {"uint16": np.int32, "uint32": np.int64}
    wider |= dict.fromkeys(["int2", "int4"], np.int8) | dict.fromkeys(["uint2", "uint4"], np.uint8)
    return array.astype(wider.get(name, array.dtype))


def judge_refusal(case, message):
    """A refusal must name the model's opset, or one of its operators, inputs or outputs."""
    graph = case.model.graph
    names = [f"{name.removeprefix('onnx.')}:" for name in case.operators]
    names += [f"the input {port.name}:" for port in graph.input]
    names += [f"the output {port.name}:" for port in graph.output]
    names += [f"opset {version}," for _, version in case.opsets]
    names_cause = any(name in message for name in names)
    return Result(case, Verdict.REFUSED if names_cause else Verdict.FAILED, message)


def judge_outputs(case, outputs):
    for number, (got, want) in enumerate(zip(outputs, case.outputs, strict=True)):
        rtol = max(case.rtol, BFLOAT16_TOLERANCE) if want.dtype.name == "bfloat16" else case.rtol
        try:
            check_elements_within(got, storable(want), rtol, case.atol)
        except Mismatch as mismatch:
            verdict = Verdict.DIFFERENT if case.name in KNOWN_DIFFERENCES else Verdict.FAILED
            return Result(case, verdict, f"output {number} {mismatch}")
    return Result(case, Verdict.PASSED)


def screen(tine, folder, case):
    """The result of a case that does not compile, or None."""
    path = folder / f"{case.name}.onnx"
    onnx.save(case.model, path)
    try:
        tine.compile(path)
    except Refusal as refusal:
        return judge_refusal(case, str(refusal).replace(str(path), "the model"))
    except Failure as failure:
        return Result(case, Verdict.FAILED, str(failure))
    return None


def run_together(tine, folder, cases):
    """Building takes longer than running, so cases share a model until one of them stops it."""
    path = folder / f"{cases[0].name}.merged.onnx"
    onnx.save(merged_model(cases), path)
    inputs = [storable(array) for case in cases for array in case.inputs]
    np.savez(path.with_suffix(".npz"), **{f"input_{i}": array for i, array in enumerate(inputs)})
    try:
        outputs = iter(tine.run(path, has_inputs=bool(inputs)))
    except (Refusal, Failure) as error:
        if len(cases) == 1:
            return [Result(cases[0], Verdict.FAILED, str(error))]
        half = len(cases) // 2
        return run_together(tine, folder, cases[:half]) + run_together(tine, folder, cases[half:])
    return [judge_outputs(case, [next(outputs) for _ in case.outputs]) for case in cases]


def batches(cases):
    for _, group in itertools.groupby(sorted(cases, key=lambda case: case.opsets), lambda case: case.opsets):
        while batch := list(itertools.islice(group, CASES_PER_MODEL)):
            yield batch


def run_cases(tine, folder, cases, jobs):
    with ThreadPoolExecutor(jobs) as pool:
        screened = list(pool.map(lambda case: screen(tine, folder, case), cases))
        accepted = [case for case, result in zip(cases, screened, strict=True) if not result]
        ran = pool.map(lambda batch: run_together(tine, folder, batch), batches(accepted))
        results = [*filter(None, screened), *itertools.chain.from_iterable(ran)]
    return sorted(results, key=lambda result: result.case.name)


def summarise(title, results):
    counts = Counter(result.verdict for result in results)
    rate = counts[Verdict.PASSED] / max(len(results), 1)
    tally = ", ".join(f"{counts[verdict]} {verdict.value}" for verdict in Verdict)
    print(f"{title}: {len(results)} tests, {tally}; {rate:.1%} pass")
    return rate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_options(parser, "onnx")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: one per processor")
    options = parser.parse_args()
    tine = tine_from_options(parser, options)
    cases = {case.name: case for case in load_cases()}
    chosen = [cases[name] for name in select_names(parser, options.patterns, list(cases))]
    options.work.mkdir(parents=True, exist_ok=True)

    results = run_cases(tine, options.work, chosen, options.jobs)
    operators = tine.claimed_operators()
    claimed = [result for result in results if result.case.operators <= operators]
    for result in results:
        is_claimed = result.case.operators <= operators
        if result.verdict is Verdict.FAILED or (result.verdict is not Verdict.PASSED and is_claimed):
            print(f"{result.verdict.value} {result.case.name}: {' '.join(result.detail.split())}")
    summarise("all operators", results)
    rate = summarise("claimed operators", claimed)
    is_too_low = rate < REQUIRED_RATE and not options.patterns
    if is_too_low:
        print(f"FAILED: at least {REQUIRED_RATE:.0%} must pass")
    sys.exit(is_too_low or any(result.verdict is Verdict.FAILED for result in results))


if __name__ == "__main__":
    main()
