"""Times Tine against ExecuTorch, ONNX Runtime and LiteRT on one core; docs/peers.md has the method."""

import argparse
import os
import re
import statistics
import subprocess
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from peers.forms import C_COMPILER, PEERS, halved_answers, peer_forms, tine_form
from peers.race import Result, race
from program import DEFAULT_PROGRAM
from tables import print_headings, print_line, ratio_text, size_text, time_text

RUNTIMES = ["Tine", *PEERS.values()]
PACKAGES = ["executorch", "onnxruntime", "ai-edge-litert"]
AT_THE_PEAK = 0.85  # from this share on, a model has little left to gain, and leaves the mean
MIN_FLOAT_DECIBELS = 60
MIN_NARROW_DECIBELS = 0  # each rounds in its own way, so this only asks for the same model


@dataclass(frozen=True)
class Row:
    name: str
    macs: int
    is_single: bool  # computes in float32, which the peak is measured in
    fastest: dict[str, Result]  # of each runtime's forms
    notes: list[str]

    @property
    def rival(self) -> Result | None:
        peers = [result for runtime, result in self.fastest.items() if runtime != "Tine"]
        return min(peers, key=lambda result: result.seconds, default=None)

    @property
    def ratio(self) -> float | None:
        return self.rival.seconds / self.fastest["Tine"].seconds if self.rival else None


def measure_peak(work: Path) -> float:
    source, flags = Path(__file__).parent / "peers/peak.c", ["-O2", "-march=native", "-ffp-contract=fast"]
    subprocess.run([C_COMPILER, *flags, source, "-o", work / "peak"], check=True)
    return float(subprocess.run([work / "peak"], check=True, stdout=subprocess.PIPE).stdout)


def empty_forms(work: Path) -> dict[str, Path]:
    """A model that does next to nothing, for each peer: its calls show what Python costs."""
    model = work / "empty.pt2"
    if not model.with_suffix(".npz").exists():
        import torch

        from cases import Case, noise, write_case

        write_case(Case(torch.nn.Hardtanh, noise((1, 1)), trained=True), model)
    (work / "empty").mkdir(exist_ok=True)
    forms = peer_forms(model, False, work / "empty")
    if obstacles := [f"{form.runtime} {form.obstacle}" for form in forms if form.obstacle]:
        raise SystemExit("\n".join(obstacles))
    return {form.runtime: form.path for form in forms}


def measure(program: Path, model: Path, precision: str | None, work: Path, empties: dict[str, Path]) -> Row:
    folder, is_int8 = work / model.name, precision == "int8"
    tine, costs = tine_form(program, model, is_int8, folder)
    is_single = costs["float_macs"] == costs["macs"] and precision != "f16"
    results, excuses = race(
        [tine, *(replace(form, empty=empties[form.runtime]) for form in peer_forms(model, is_int8, folder))],
        halved_answers(model, folder) if precision == "f16" else model.with_suffix(".npz"),
        MIN_FLOAT_DECIBELS if is_single else MIN_NARROW_DECIBELS,
    )
    if tine in excuses:
        raise SystemExit(f"{model}: Tine {excuses[tine]}")
    fastest = {each.form.runtime: each for each in sorted(results, key=lambda each: -each.seconds)}
    notes = [f"{form.runtime} ({form.variant}) {why}" for form, why in excuses.items()]
    return Row(model.stem, costs["macs"], is_single, fastest, list(dict.fromkeys(notes)))


def print_speeds(rows: list[Row], peak: float) -> None:
    print_headings("model", [*RUNTIMES, "against the fastest", "of the FMA peak"])
    ratios = []
    for row in rows:
        times = [time_text(row.fastest[name].seconds) if name in row.fastest else "" for name in RUNTIMES]
        share = row.macs / row.fastest["Tine"].seconds / peak if row.is_single else 0
        print_line(
            [row.name, *times, ratio_text(row.ratio) if row.ratio else "", f"{share:.0%}" if share else ""]
        )
        if row.ratio and share < AT_THE_PEAK:
            ratios.append(row.ratio)
    if ratios:
        title = f"geometric mean of {len(ratios)}"
        print_line([title, *[""] * len(RUNTIMES), ratio_text(statistics.geometric_mean(ratios)), ""])


def print_costs(rows: list[Row]) -> None:
    print_headings("model", ["runtime", "form", "dB", "start", "peak memory", "libraries"])
    for row in rows:
        for result in (row.fastest[name] for name in RUNTIMES if name in row.fastest):
            form, facts = result.form, result.facts
            figures = [f"{facts.decibels:.1f}", time_text(facts.start_seconds)]
            sizes = [size_text(facts.peak_bytes), size_text(facts.library_bytes)]
            print_line([row.name, form.runtime, form.variant, *figures, *sizes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK_DIR", help="keeps the converted models")
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL", help="each with its .npz beside it")
    precision = parser.add_mutually_exclusive_group()
    for flag, name, meaning in [
        ("--int8", "int8", "every side quantizes the .pt2 files"),
        ("--half", "f16", "the files were exported in FP16"),
    ]:
        precision.add_argument(flag, dest="precision", action="store_const", const=name, help=meaning)
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_intermixed_args()
    for model in args.models:
        if not model.exists() or not model.with_suffix(".npz").exists():
            parser.error(f"{model} or its .npz of inputs and answers is missing; export.py writes both")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # every process inherits it
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    peak, empties = measure_peak(work), empty_forms(work)
    rows = [measure(args.tine, model, args.precision, work, empties) for model in args.models]

    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["This processor"]
    print(f"{processor[0]}: {peak / 1e9:.0f} GMAC/s.", ", ".join(f"{p} {version(p)}" for p in PACKAGES))
    print()
    print_speeds(rows, peak)
    print()
    print_costs(rows)
    print()
    for row in rows:
        for note in row.notes:
            print(f"- {row.name}: {note}")


if __name__ == "__main__":
    main()
