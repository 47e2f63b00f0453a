"""Calling a compiled model: in this process where it can be loaded, and else through the worker."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tine._data import Array, to_array
from tine._worker import Error, Worker

_TYPES = {
    "f32": "f4",
    "f16": "f2",
    "i8": "i1",
    "u8": "u1",
    "i16": "i2",
    "i32": "i4",
    "i64": "i8",
    "bool": "?",
}


class Port:
    def __init__(self, description: dict[str, Any]) -> None:
        self.name: str = description["name"]
        self.dtype = np.dtype(_TYPES[description["type"]])
        self.shape: tuple[int, ...] = tuple(description["shape"])
        self.is_quantized = "scale" in description
        self.size = math.prod(self.shape) * self.dtype.itemsize

    def fit(self, value: Any) -> Array:
        """Floats may be rounded. Anything else must keep its exact value."""
        array = to_array(value)
        if array.shape != self.shape:
            raise Error(
                f"the input {self.name} has the shape {array.shape}, and was compiled for {self.shape}"
            )
        if array.dtype == self.dtype:
            return array
        if self.is_quantized and array.dtype.kind == "f":
            raise Error(f"the input {self.name} is quantized; give {self.dtype}, by its scale in `costs`")
        with np.errstate(all="ignore"):
            fitted = array.astype(self.dtype)
        is_rounded = array.dtype.kind == self.dtype.kind == "f"
        if not (
            np.array_equal(np.isinf(fitted), np.isinf(array)) if is_rounded else np.array_equal(fitted, array)
        ):
            raise Error(
                f"the input {self.name} is {self.dtype}, which cannot hold these values; convert them"
            )
        return fitted

    def view(self, memory: Any) -> Array:
        return np.frombuffer(memory, self.dtype).reshape(self.shape)


class Library:
    """runtime/platform/library.c has its functions."""

    def __init__(self, path: str, inputs: Sequence[Port], outputs: Sequence[Port]) -> None:
        self._library = library = ctypes.CDLL(path)
        library.tine_start.restype = library.tine_call.restype = ctypes.c_char_p
        library.tine_input.restype = library.tine_output.restype = ctypes.c_void_p
        self._inputs = [self._buffer(library.tine_input(i), port) for i, port in enumerate(inputs)]
        self._outputs = [self._buffer(library.tine_output(i), port) for i, port in enumerate(outputs)]
        if reason := library.tine_start():
            self.close()
            raise Error(f"the model's init failed: {reason.decode()}")

    @staticmethod
    def _buffer(address: int, port: Port) -> Array:
        return port.view((ctypes.c_char * port.size).from_address(address))

    def call(self, inputs: Sequence[Array], ending: int) -> list[Array]:
        for buffer, array in zip(self._inputs, inputs, strict=True):
            buffer[...] = array
        if reason := self._library.tine_call(ending):
            raise Error(f"the model stopped: {reason.decode()}; check its inputs")
        return [buffer.copy() for buffer in self._outputs]

    def close(self) -> None:
        self._library.tine_stop()
        self._inputs = self._outputs = []  # their memory goes with the library
        ctypes.CDLL(None).dlclose(ctypes.c_void_p(self._library._handle))


class Remote:
    def __init__(self, worker: Worker, outputs: Sequence[Port]) -> None:
        self._worker, self._outputs = worker, outputs

    def call(self, inputs: Sequence[Array], ending: int) -> list[Array]:
        if not self._worker.is_alive:
            raise Error("the emulator was interrupted; call reset(), and start again")
        sizes = [port.size for port in self._outputs]
        _, pieces = self._worker.ask(["call", str(ending)], (array.tobytes() for array in inputs), sizes)
        return [port.view(piece).copy() for port, piece in zip(self._outputs, pieces, strict=True)]

    def close(self) -> None:
        """The worker ends the run when it starts the next."""


def start_engine(worker: Worker, inputs: Sequence[Port], outputs: Sequence[Port]) -> Library | Remote:
    path = worker.ask(["start"])[0]["library"]
    return Library(path, inputs, outputs) if path else Remote(worker, outputs)
