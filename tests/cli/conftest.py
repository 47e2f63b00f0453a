"""Fixtures that run the program named by $TINE, as a user would."""

import json
import os
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("TINE", ROOT / "build" / "tine")).resolve()
SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all -O0"  # optimising the checks is slow
SANITIZER_EXIT = "exitcode=99"  # their default of 1 would pass for a refusal


# Most of the time goes to the C compiler, and most of that to these files' many combinations.
SWEEPING = """
c_api calibration device dma emulation external fixed_fft float_kernels folder front_ends half hifi import
integer_normalize integer_products integer_recurrent integer_rows integer_spectra narrow_linear onnx_layers
pcm placement quantize ram_budget random_graphs selftest sound stream stream_random texas_instruments tflite
threads weights_file wide_linear xnnpack
"""


def pytest_collection_modifyitems(items):
    """Of each test there, `make test` has the first case and a fifth of the rest; `make sweep` the others."""
    seen = set()
    for item in items:
        test = item.path, item.originalname
        if (
            item.path.stem.removeprefix("test_") in SWEEPING.split()
            and test in seen
            and zlib.crc32(item.name.encode()) % 5
        ):
            item.add_marker("sweep")
        seen.add(test)


@pytest.fixture(scope="session")
def environment():
    """In which the program builds sanitized code if it is sanitized itself."""
    variables = {**os.environ, "ASAN_OPTIONS": SANITIZER_EXIT, "UBSAN_OPTIONS": SANITIZER_EXIT}
    variables.setdefault("TINE_CACHE", str(ROOT / "build" / "cache"))
    if b"__asan_init" in PROGRAM.read_bytes():
        variables.setdefault("TINE_CFLAGS", SANITIZERS)
    return variables


@pytest.fixture(scope="session")
def tine(environment):
    """tine(*arguments, cwd=None, env={}) returns the finished process; `env` adds to the environment."""

    def run(*arguments, cwd=None, env=None):
        return subprocess.run(
            [PROGRAM, *map(str, arguments)],
            capture_output=True,
            text=True,
            errors="replace",
            cwd=cwd,
            env=environment | {name: str(value) for name, value in (env or {}).items()},
        )

    return run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """An installation of that program's build, which has moved since."""
    root = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", root / "first"], check=True)
    return (root / "first").rename(root / "my tools")


@pytest.fixture
def graph_file(tmp_path):
    """graph_file(text, name) writes a text graph (docs/passes.md) and returns its path."""

    def write(text, name="model"):
        path = tmp_path / f"{name}.txt"
        path.write_text(text)
        return path

    return write


@pytest.fixture
def arrays_file(tmp_path):
    """arrays_file(x=..., y=...) writes an .npz and returns its path."""

    def write(file_name="inputs", /, **arrays):
        path = tmp_path / f"{file_name}.npz"
        np.savez(path, **arrays)
        return path

    return write


@pytest.fixture
def verify(tine, graph_file, arrays_file):
    """verify(text, *options, inputs={name: array}) demands that a text graph passes; noise is the default."""

    def check(text, *options, inputs=None, env=None):
        data = ("-i", arrays_file(**inputs)) if inputs else ()
        result = tine("verify", graph_file(text), *data, *options, env=env)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return check


@pytest.fixture
def quantized(tine, verify, graph_file, arrays_file):
    """quantized(text, precision, decibels, inputs) demands that accuracy, and returns the summary."""

    def check(text, precision, decibels, inputs):
        options = ["--precision", precision]
        options += [] if precision == "w8" else ["--calibrate", arrays_file("calibration", **inputs)]
        verify(text, *options, "--min-sqnr", decibels, inputs=inputs)
        model = graph_file(text)
        return json.loads(tine("compile", model, "-o", model.with_name("out"), *options, "--json").stdout)

    return check


@pytest.fixture
def heard(tine, graph_file):
    """heard(type, *arguments) runs a model that returns its input, and gives that and the process."""

    def run(input_type, *arguments):
        model = graph_file(f"input x: {input_type}\noutput y = x\n", "echo")
        process = tine("run", model, "--target", "portable", "--json", "-i", *arguments)
        if process.returncode:
            return None, process
        [port] = json.loads(process.stdout)["outputs"]
        return np.array(port["values"], float).reshape(port["shape"]), process

    return run
