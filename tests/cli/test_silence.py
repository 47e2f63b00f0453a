"""In silence a float state reaches zero, not the slow subnormal numbers, and the caller keeps its mode."""

import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tools import API, CROSS_COMPILERS, STRICT, call, output

FLUSHED, KEPT = 0, 1
BARE = ["-nostdlib", "-static", "--ld-path=ld.lld-19", "-fno-builtin"]
ON_X86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86's control register")
MACHINES = [
    pytest.param("host", ["gcc"], [], id="gcc", marks=ON_X86),
    pytest.param("portable", ["clang-19"], [], id="clang", marks=ON_X86),
    pytest.param("aarch64", [*CROSS_COMPILERS["aarch64"], *BARE], ["qemu-aarch64"], id="aarch64"),
    pytest.param("cortex-m4", [*CROSS_COMPILERS["m4-clang"], *BARE], ["qemu-arm"], id="cortex-m4"),
]

# Its cell halves the hidden state at each step.
FORGETFUL = """
input gates: f32[140,1,3]
input first: f32[1,1]
const w: f32[3,1] = zeros
const b: f32[3] = zeros
y = gru(gates, first, w, b)
output y = y
"""


@pytest.mark.parametrize(("flags", "outcome"), [([], FLUSHED), (["-DTINE_KEEP_SUBNORMALS"], KEPT)])
@pytest.mark.parametrize(("target", "compiler", "emulator"), MACHINES)
def test_an_echo_dies_and_the_callers_mode_stays(
    tine,
    tmp_path: Path,
    target: str,
    compiler: list[str],
    emulator: list[str],
    flags: list[str],
    outcome: int,
) -> None:
    folder = tmp_path / "fading"
    output(tine("compile", API / "fading.txt", "--target", target, "-o", folder))
    sources = [API / "fading.c", *folder.glob("*.c")]
    call(*compiler, *STRICT, "-O2", *flags, f"-I{folder}", *sources, cwd=tmp_path)
    assert subprocess.run([*emulator, tmp_path / "a.out"]).returncode == outcome


@pytest.mark.parametrize("target", ["host", "aarch64", "cortex-m4", "cortex-m55"])
def test_a_recurrent_layer_flushes_within_a_call(
    tine, graph_file, arrays_file, tmp_path: Path, target: str
) -> None:
    inputs = arrays_file(gates=np.zeros((140, 1, 3), np.float32), first=np.ones((1, 1), np.float32))
    output(tine("run", graph_file(FORGETFUL), "-i", inputs, "-o", tmp_path / "y.npy", "--target", target))
    halves = 0.5 ** np.arange(1, 141)
    want = np.where(halves < np.finfo(np.float32).tiny, 0, halves)
    np.testing.assert_allclose(np.load(tmp_path / "y.npy").ravel(), want, rtol=1e-4)


def test_a_model_that_remembers_nothing_keeps_its_subnormals(
    tine, graph_file, arrays_file, tmp_path: Path
) -> None:
    model = graph_file("input x: f32[1]\ny = mul(x, 0.5)\noutput y = y")
    output(tine("run", model, "-i", arrays_file(x=np.float32([2**-130])), "-o", tmp_path / "y.npy"))
    assert np.load(tmp_path / "y.npy") == np.float32(2**-131)
