"""A client of the resident service, written from docs/formats.md, and a virtual board for it to talk to."""

import mmap
import os
import select
import struct
import subprocess
import tty
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

import numpy as np

CHUNK_BYTES = 448
IN_FRAME = 0xFFFFFFFF
REPLY = 0x8000
PATIENCE_SECONDS = 120
ELEMENTS = ["float32", "int8", "uint8", "int16", "int32", "int64", "bool", "float16"]


class Request(IntEnum):
    PING, STATUS, LOG, BEGIN, WRITE, READ, LOAD, UNLOAD, MODEL, PORT, INFER, FINISH, RESET = range(1, 14)


class Refusal(Exception):
    """Its argument is the reply's status."""


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def frame(kind: int, body: bytes = b"", sequence: int = 0, version: int = 1) -> bytes:
    rest = struct.pack("<4HI", version, kind, 16 + len(body), 0, sequence) + body
    return words(zlib.crc32(rest)) + rest


def status_of(reply: bytes) -> int:
    return int.from_bytes(reply[10:12], "little")


def on_the_line(data: bytes) -> bytes:
    return b"\xc0" + data.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


@contextmanager
def virtual_board(
    tine: Path, port: Path, *options: object, env: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    command = [str(word) for word in (tine, "device", "serve", "--device", port, *options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        try:
            assert process.stdout and process.stdout.readline(), "the firmware did not start"
            yield process
        finally:
            process.terminate()


class Client:
    def __init__(self, port: Path, shared_memory: Path | None = None) -> None:
        self.line = open(os.open(port, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0)  # noqa: SIM115
        tty.setraw(self.line)
        self.pending = b""
        self.shared = None
        if shared_memory:
            with shared_memory.open("r+b") as file:
                self.shared = mmap.mmap(file.fileno(), 0)

    def receive(self) -> bytes:
        while b"\xc0" not in self.pending.lstrip(b"\xc0"):
            assert select.select([self.line], [], [], PATIENCE_SECONDS)[0], "the device does not answer"
            self.pending += self.line.read(4096)
        reply, _, self.pending = self.pending.lstrip(b"\xc0").partition(b"\xc0")
        reply = reply.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")
        assert reply[:4] == words(zlib.crc32(reply[4:]))
        return reply

    def exchange(self, request: bytes) -> bytes:
        self.line.write(on_the_line(request))
        return self.receive()

    def ask(self, kind: Request, *numbers: int, data: bytes = b"") -> bytes:
        reply = self.exchange(frame(kind, words(*numbers) + data))
        if status_of(reply):
            raise Refusal(status_of(reply))
        return reply[16:]

    def ask_words(self, kind: Request, *numbers: int) -> list[int]:
        return [word for (word,) in struct.iter_unpack("<I", self.ask(kind, *numbers))]

    def write(self, handle: int, port: int, data: bytes) -> None:
        step = len(self.shared) if self.shared else CHUNK_BYTES
        for offset in range(0, len(data), step):
            part = data[offset : offset + step]
            if self.shared:
                self.shared[: len(part)] = part
                self.ask(Request.WRITE, handle, port, offset, len(part), 0)
            else:
                self.ask(Request.WRITE, handle, port, offset, len(part), IN_FRAME, data=part)

    def read(self, model: int, port: int, size: int) -> bytes:
        return b"".join(
            self.ask(Request.READ, model, port, offset, min(CHUNK_BYTES, size - offset), IN_FRAME)
            for offset in range(0, size, CHUNK_BYTES)
        )

    def load(self, file: bytes, model: int = 0, temporary: bool = False) -> int:
        [transfer] = self.ask_words(Request.BEGIN, len(file))
        self.write(transfer, 0, file)
        return self.ask_words(Request.LOAD, transfer, model, temporary)[0]

    def ports(self, model: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Zeros of the type and shape of each input, and of each output."""
        inputs, outputs = self.ask_words(Request.MODEL, model)[4:6]
        reports = [self.ask_words(Request.PORT, model, port) for port in range(inputs + outputs)]
        arrays = [np.zeros(shape[:rank], ELEMENTS[element]) for element, rank, _, *shape in reports]
        return arrays[:inputs], arrays[inputs:]

    def infer(self, model: int, *inputs: np.ndarray) -> list[np.ndarray]:
        _, outputs = self.ports(model)
        for port, array in enumerate(inputs):
            self.write(model, port, array.tobytes())
        self.ask(Request.INFER, model)
        return [
            np.frombuffer(self.read(model, port, like.nbytes), like.dtype).reshape(like.shape)
            for port, like in enumerate(outputs, len(inputs))
        ]

    def used_bytes(self) -> int:
        _, fast, _, _, main, *_ = self.ask_words(Request.STATUS)
        return fast + main
