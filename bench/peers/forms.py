"""The files in which each runtime gets a model."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from program import Build

PEERS = {".pte": "ExecuTorch", ".onnx": "ONNX Runtime", ".tflite": "LiteRT"}
C_COMPILER = os.environ.get("CC", "cc")
CONVERSION_SECONDS = 900


@dataclass(frozen=True)
class Form:
    runtime: str
    variant: str
    path: Path
    obstacle: str = ""  # why there is no such file
    empty: Path | None = None  # a model of one float, whose time is taken off each call


def port_options(model: Path) -> list[str]:
    """Fixes what an ONNX file leaves open: the inputs' shapes, and scalars such as a sample rate."""
    if model.suffix != ".onnx":
        return []
    inputs = {name: each[0] for name, each in np.load(model.with_suffix(".npz")).items() if "input" in name}
    return [
        f"--shape={name}={'x'.join(map(str, array.shape))}" if array.ndim else f"--const={name}={array}"
        for name, array in inputs.items()
    ]


def halved_answers(model: Path, folder: Path) -> Path:
    """An FP16 model's ports are halves, and the file beside it has singles."""
    halves = {name: array.astype(np.float16) for name, array in np.load(model.with_suffix(".npz")).items()}
    np.savez(folder / "halves.npz", allow_pickle=False, **halves)
    return folder / "halves.npz"


def tine_form(
    program: Path, model: Path, is_int8: bool, folder: Path, threads: int = 1
) -> tuple[Form, dict[str, int]]:
    """A shared library of the generated folder, built as by `tine bench`, and the compiler's report."""
    options: list[str | Path] = [*port_options(model), "--name", "raced"]
    folder.mkdir(parents=True, exist_ok=True)
    if threads > 1:
        options += ["--threads", str(threads)]
    if is_int8 and model.suffix == ".pt2":
        first = {name: samples[:1] for name, samples in np.load(model.with_suffix(".npz")).items()}
        np.savez(folder / "calibration.npz", allow_pickle=False, **first)
        options += ["--precision", "int8", "--calibrate", folder / "calibration.npz"]
    sources, library = folder / "tine", folder / f"tine_{threads}.so"
    costs = Build(program, model, tuple(options)).report("compile", "-o", sources)
    files = [*sources.glob("*.c"), Path(__file__).with_name("calls.c")]
    subprocess.run(
        [
            C_COMPILER,
            "-std=c99",
            "-O2",
            "-s",
            "-shared",
            "-fPIC",
            "-pthread",
            f"-I{sources}",
            *files,
            "-o",
            library,
        ],
        check=True,
    )
    return Form("Tine", "plain", library), costs


def convert(model: Path, variant: str, suffix: str, folder: Path) -> Form:
    """Results are kept, since some take minutes, and so are the logs of failures."""
    path, log = folder / f"{variant}{suffix}", folder / f"{variant}{suffix}.log"
    if not log.exists() or log.stat().st_mtime < model.stat().st_mtime:
        words: list[str | Path] = [
            sys.executable,
            "-m",
            "peers.conversions",
            path.name,
            model.resolve(),
            path.resolve(),
        ]
        try:
            result = subprocess.run(
                words,
                cwd=Path(__file__).parents[1],
                capture_output=True,
                text=True,
                timeout=CONVERSION_SECONDS,
            )
            failure = f"exit status {result.returncode}\n{result.stderr}" if result.returncode else ""
        except subprocess.TimeoutExpired:
            failure = f"no result in {CONVERSION_SECONDS} s"
        log.write_text(failure)
    lines = log.read_text().splitlines()
    causes = [line for line in lines if "Error:" in line or "Exception:" in line] or lines[:1]
    return Form(PEERS[suffix], variant, path, f"did not convert: {causes[-1][:160]}" if causes else "")


def peer_forms(model: Path, is_int8: bool, folder: Path) -> list[Form]:
    """A peer has two kinds of int8: fixed activation ranges, and ranges found at each call."""
    if model.suffix == ".pt2":
        plain = [convert(model, "plain", suffix, folder) for suffix in PEERS]
        if not is_int8:
            return plain
        return [
            form if form.obstacle else convert(model, variant, form.path.suffix, folder)
            for form in plain
            for variant in ("static", "dynamic")
        ]
    return [
        Form(runtime, "plain", model, "" if suffix == model.suffix else f"reads no {model.suffix} files")
        for suffix, runtime in PEERS.items()
    ]
