"""One C program, and one in C++, drive seven different models through their descriptors on each machine."""

import struct
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import IO, Any

import numpy as np
import pytest
from numpy.typing import ArrayLike, NDArray

from freestanding import MACHINES, RUNTIME, STRICT_CPP, Machine, run
from tools import API, ARM_GCC, call, output

Tine = Callable[..., subprocess.CompletedProcess[str]]

# As api/generic.c numbers them.
NAMES = ["total", "smooth", "pooled", "net", "twice", "halved", "swapped"]
Command = IntEnum("Command", "DESCRIBE LOAD RUN FINISH RESET RELEASE QUANTIZATION TRANSFERS", start=0)

ELEMENTS = ["float32", "int8", "uint8", "int16", "int32", "int64", "bool", "float16"]
NULL, INDEX, FRAMES, WEIGHTS_CUT, WEIGHTS_DAMAGED = 1, 4, 10, 12, 13
MATRIX = np.random.default_rng(1).integers(1, 9, (128, 32))  # four times the fast pool


@dataclass
class Build:
    machine: Machine
    root: Path
    objects: list[Path]

    def program(self, source: Path) -> list[str]:
        includes = [*(self.root / name for name in NAMES), RUNTIME / "device"]
        main = self.machine.compile([source], includes, self.root)
        return self.machine.link(main + self.objects, self.root / source.stem)

    def weights(self, name: str) -> bytes:
        return (self.root / name / "weights.bin").read_bytes()


@pytest.fixture(scope="module", params=MACHINES, ids=lambda machine: machine.target)
def build(request: pytest.FixtureRequest, tine: Tine, tmp_path_factory: pytest.TempPathFactory) -> Build:
    machine, root = request.param, tmp_path_factory.mktemp("descriptors")
    np.save(root / "typical.npy", np.array([[-1, 1]], np.float32))
    (root / "thrice.txt").write_text((API / "twice.txt").read_text().replace("2,0, 0,2", "3,0, 0,3"))
    (root / "net.txt").write_text(
        f"input x: f32[1,32]\nconst w: f32[128,32] = {MATRIX.ravel().tolist()}\n"
        "y = dense(x, w)\noutput y = y\n"
    )
    int8 = ["--precision", "int8", "--calibrate", root / "typical.npy", "--io", "quantized"]
    swappable = [*int8, "--weights", "file", "--name", "swapped"]
    for folder, model, options in [
        ("total", API / "total.txt", []),
        ("smooth", API / "smooth.txt", ["--stream", "1:4"]),
        ("pooled", API / "total.txt", ["--name", "pooled", "--pool", "fast=1K", "--pool", "slow=1K"]),
        ("net", root / "net.txt", ["--dma", "--pool", "fast=12K", "--pool", "slow=1M"]),
        ("twice", API / "twice.txt", int8),
        ("halved", API / "halved.txt", []),
        ("swapped", API / "twice.txt", swappable),
        ("retrained", root / "thrice.txt", swappable),
    ]:
        output(tine("compile", model, "-o", root / folder, "--target", machine.target, *options))
    sources = [source for name in NAMES for source in (root / name).glob("*.c")]
    objects = machine.compile([*sources, RUNTIME / "device/allocator.c"], [], root)
    return Build(machine, root, objects + machine.compile_platform(root))


@dataclass
class Port:
    name: str
    dtype: str
    shape: tuple[int, ...]
    delay: int = 0


class Remote:
    """A model in api/generic.c, of which this knows only what its descriptor says."""

    def __init__(self, commands: IO[bytes], answers: IO[bytes], name: str) -> None:
        self.commands, self.answers, self.number = commands, answers, NAMES.index(name)
        self.send(Command.DESCRIBE)
        self.name, self.target = self.text(), self.text()
        self.hop, self.flush_calls = self.word(), self.word()
        self.inputs = [self.port() for _ in range(self.word())]
        self.outputs = [self.port() for _ in range(self.word())]
        assert self.word() == 0

    def send(self, command: int, argument: int = 0, data: bytes = b"") -> None:
        self.commands.write(struct.pack("<3i", command, self.number, argument) + data)
        self.commands.flush()

    def word(self) -> int:
        return struct.unpack("<i", self.answers.read(4))[0]

    def text(self) -> str:
        return b"".join(iter(lambda: self.answers.read(1) or b"\0", b"\0")).decode()

    def port(self) -> Port:
        name, dtype = self.text(), ELEMENTS[self.word()]
        return Port(name, dtype, tuple(self.word() for _ in range(self.word())), self.word())

    def status(self, command: int, argument: int = 0, data: bytes = b"") -> int:
        self.send(command, argument, data)
        return self.word()

    def load(self, weights: bytes = b"") -> int:
        return self.status(Command.LOAD, len(weights), weights)

    def ask(self, command: int, layout: str, argument: int = 0) -> tuple[Any, ...]:
        self.send(command, argument)
        answer = struct.unpack(layout, self.answers.read(struct.calcsize(layout)))
        assert self.word() == 0
        return answer

    def run(self, *inputs: ArrayLike, status: int = 0) -> list[NDArray[Any]]:
        arrays = [np.reshape(x, p.shape).astype(p.dtype) for x, p in zip(inputs, self.inputs, strict=True)]
        self.send(Command.RUN, data=b"".join(array.tobytes() for array in arrays))
        empty = [np.empty(port.shape, port.dtype) for port in self.outputs]
        results = [np.frombuffer(self.answers.read(array.nbytes), array.dtype) for array in empty]
        assert self.word() == status
        return results

    def run_quantized(self, x: list[float]) -> NDArray[Any]:
        (scale, zero), (y_scale, y_zero) = (self.ask(Command.QUANTIZATION, "<fi", port) for port in (0, 1))
        [y] = self.run(np.round(np.divide(x, scale)) + zero)
        return y_scale * (y.astype(int) - y_zero)


@pytest.fixture(scope="module")
def driver(build: Build) -> list[str]:
    return build.program(API / "generic.c")


@pytest.fixture
def models(driver: list[str]) -> Iterator[dict[str, Remote]]:
    """All of them in one process, and loaded unless they need a weights file."""
    with subprocess.Popen(driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        remotes = {name: Remote(process.stdin, process.stdout, name) for name in NAMES}
        assert [remote.load() for remote in remotes.values()] == [0] * 6 + [NULL]
        yield remotes
        assert [remote.status(Command.RELEASE) for remote in remotes.values()] == [0] * 7
    assert process.returncode == 0


def test_descriptors_describe(build: Build, models: dict[str, Remote]) -> None:
    assert [(model.name, model.target) for model in models.values()] == [
        (name, build.machine.target) for name in NAMES
    ]
    assert models["total"].inputs == [Port("x", "float32", (1, 4)), Port("position", "int64", (1,))]
    assert models["total"].outputs == [Port("picked", "float32", (1, 1)), Port("sum", "float32", (1, 4))]
    assert models["smooth"].outputs == [Port("y", "float32", (1, 4, 1), delay=1)]
    assert (models["total"].hop, models["smooth"].hop) == (0, 4)


def test_models_take_turns_and_keep_their_own_state(models: dict[str, Remote]) -> None:
    total, pooled = models["total"], models["pooled"]
    for calls in (1, 2):
        assert total.run([1, 2, 3, 4], 0)[0] == 40 + 4 * calls
        assert pooled.run([5, 0, 0, 0], 3)[1].tolist() == [10 + 5 * calls, 20, 30, 40]
        assert models["halved"].run([3, calls])[0].tolist() == [1.5, calls / 2]
        assert models["twice"].run_quantized([0.5, -0.25]) == pytest.approx([1, -0.5], abs=0.03)
    total.run([0, 0, 0, 0], 4, status=INDEX)
    assert total.status(Command.RESET) == 0
    assert total.run([1, 2, 3, 4], 0)[0] == 44


def test_tiles_go_through_the_dma_port(models: dict[str, Remote]) -> None:
    x = np.arange(32) - 9
    assert np.array_equal(models["net"].run(x)[0], MATRIX @ x)
    assert models["net"].ask(Command.TRANSFERS, "<i")[0] > 1


@pytest.mark.parametrize("length", [6, 8])
def test_a_stream_equals_the_whole_signal(models: dict[str, Remote], length: int) -> None:
    smooth, signal = models["smooth"], np.arange(1, 17)
    results = []
    for at in range(0, length + smooth.flush_calls * smooth.hop, smooth.hop):
        if length - at < smooth.hop:
            assert smooth.status(Command.FINISH, max(length - at, 0)) == 0
        results += smooth.run(signal[at : at + smooth.hop], 10)[0].tolist()
    expected = 10 * np.convolve(signal[:length], [1, 1, 1], "same")
    assert results[smooth.outputs[0].delay :][:length] == expected.tolist()
    assert smooth.status(Command.FINISH, 5) == models["total"].status(Command.FINISH, 0) == FRAMES


def test_weights_files_bring_their_own_scales(build: Build, models: dict[str, Remote]) -> None:
    model, weights = models["swapped"], build.weights("swapped")
    assert model.load(weights[:-1]) == WEIGHTS_CUT
    assert model.load(weights[:-1] + bytes([weights[-1] ^ 1])) == WEIGHTS_DAMAGED
    for factor, file in [(2, weights), (3, build.weights("retrained"))]:
        assert model.load(file) == 0
        assert model.run_quantized([0.5, -1]) == pytest.approx([factor / 2, -factor], abs=0.04)


def test_the_cpp_interface_works(build: Build) -> None:
    weights = build.weights("swapped") + build.weights("retrained")
    assert run(build.program(API / "model.cpp"), weights) == b"passed\n"


def test_cpp_on_the_callers_memory_links_no_allocator_or_library(tine: Tine, tmp_path: Path) -> None:
    output(tine("compile", API / "twice.txt", "-o", tmp_path, "--target", "cortex-m4"))
    (tmp_path / "user.cpp").write_text(
        '#include "twice.h"\n#include "twice_kernels/tine.hpp"\n'
        "tine::Error twice(const float (&x)[2], float (&y)[2]) {\n"
        "    static twice_state state;\n    static twice_arena arena;\n    tine::Model model;\n"
        "    model.load(twice_descriptor, tine::memory(state), tine::memory(arena));\n"
        "    return model.run(x, y);\n}\n"
    )
    call(*ARM_GCC, "-mcpu=cortex-m4", *STRICT_CPP, "-c", "user.cpp", cwd=tmp_path)
    needed = call("arm-none-eabi-nm", "--undefined-only", "--just-symbols", tmp_path / "user.o").split()
    assert set(needed) - {"memcpy", "memset"} == {"twice_descriptor"}
