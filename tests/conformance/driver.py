"""Drives the tine program as a user would, and the options that the judges take."""

import fnmatch
import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

BUILD_FOLDER = Path(__file__).resolve().parents[2] / "build"
TIMEOUT_SECONDS = 900


class Refusal(Exception):
    """Tine declined to compile the model. The text is its whole message."""


class Failure(Exception):
    """Tine crashed, hung, or compiled the model into something that does not build or run."""


@dataclass(frozen=True)
class Tine:
    program: Path
    target: str
    precision: tuple = ("--precision", "f32")

    def claimed_operators(self):
        listing = self._call("inspect", "--operators", "--json")
        if listing.returncode:
            raise Failure(_describe(listing))
        return set(json.loads(listing.stdout)["operators"])

    def compile(self, model):
        """Raises Refusal or Failure unless the model becomes C."""
        with tempfile.TemporaryDirectory() as scratch:
            compiled = self._call("compile", model, "-o", Path(scratch, "c"), *self._options)
        if compiled.returncode == 1:
            raise Refusal(compiled.stderr.strip())
        if compiled.returncode:
            raise Failure(_describe(compiled))

    def run(self, model, has_inputs=True):
        """Returns the model's outputs for the inputs in the .npz file beside it."""
        inputs = ("-i", model.with_suffix(".npz")) if has_inputs else ()
        with tempfile.TemporaryDirectory() as scratch:
            result = Path(scratch, "out.npz")
            ran = self._call("run", model, *inputs, "-o", result, *self._options)
            if ran.returncode == 0 and result.exists():
                with np.load(result) as arrays:
                    return list(arrays.values())
            # The C compiler and the device also fail with status 1, but `compile` involves neither.
            if ran.returncode == 1:
                self.compile(model)
            raise Failure(_describe(ran))

    @property
    def _options(self):
        return ("--target", self.target, *self.precision)

    def _call(self, *arguments):
        command = [self.program, *arguments]
        try:
            return subprocess.run(command, capture_output=True, errors="replace", timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure(f"no result after {TIMEOUT_SECONDS} s") from None


def _describe(process):
    return f"exit {process.returncode}: {process.stderr.strip()}"


def expected_outputs(model):
    with np.load(model.with_suffix(".npz")) as arrays:
        return [arrays[name] for name in arrays if name.startswith("output_")]


def add_program_options(parser, cache_name):
    parser.add_argument("patterns", nargs="*", metavar="NAME", help="names or shell patterns (default: all)")
    parser.add_argument("--tine", type=Path, default=BUILD_FOLDER / "tine", help="default: build/tine")
    parser.add_argument("--target", default="host")
    parser.add_argument(
        "--work",
        type=Path,
        default=BUILD_FOLDER / "conformance" / cache_name,
        metavar="DIR",
        help=f"where exported models are kept for the next run (default: build/conformance/{cache_name})",
    )
    parser.set_defaults(export_only=False)


def add_common_options(parser, cache_name):
    add_program_options(parser, cache_name)
    parser.add_argument("--decompose", action="store_true", help="test graphs after run_decompositions()")
    parser.add_argument("--export-only", action="store_true", help="fill the work folder and stop")


def tine_from_options(parser, options):
    if not options.export_only and not shutil.which(options.tine):
        parser.error(f"{options.tine} is not a program: build it, or give --tine")
    return Tine(options.tine, options.target)


def select_names(parser, patterns, names):
    """The names that match any pattern, in their own order. A pattern without a match is a usage error."""
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            parser.error(f"nothing is called {pattern}")
    return [name for name in names if any(fnmatch.fnmatch(name, pattern) for pattern in patterns or ["*"])]
