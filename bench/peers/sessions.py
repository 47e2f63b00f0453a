"""A model, loaded in one runtime on one thread. Each keeps its inputs, so that a call does nothing else."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import numpy as np

Arrays = list[np.ndarray]


class Session(Protocol):
    def feed(self, inputs: Arrays) -> None: ...

    def run(self, calls: int) -> None: ...

    def outputs(self) -> Arrays: ...


def addresses(arrays: Arrays) -> "ctypes.Array[ctypes.c_void_p]":
    return (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))


class Tine:
    def __init__(self, path: Path, answers: Arrays) -> None:
        self.library = ctypes.CDLL(str(path))
        self.results = [np.zeros_like(answer) for answer in answers]
        self.check(self.library.open_model())

    @staticmethod
    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(f"status {status}")

    def feed(self, inputs: Arrays) -> None:
        self.inputs = [array for array in inputs if array.ndim]  # scalars were compiled in
        self.ports = addresses(self.inputs), addresses(self.results)

    def run(self, calls: int) -> None:
        self.check(self.library.call_model(*self.ports, calls))

    def outputs(self) -> Arrays:
        return [result.copy() for result in self.results]


class ExecuTorch:
    def __init__(self, path: Path, _: Arrays) -> None:
        from executorch.extension.pybindings import portable_lib

        portable_lib._unsafe_reset_threadpool(1)
        self.program = portable_lib._load_program(str(path))
        self.method = self.program.load_method("forward")

    def feed(self, inputs: Arrays) -> None:
        import torch

        self.inputs = [torch.as_tensor(array) for array in inputs]

    def run(self, calls: int) -> None:
        for _ in range(calls):
            self.method.set_inputs(self.inputs)  # their memory is reused during a call
            self.method.execute()

    def outputs(self) -> Arrays:
        return [tensor.numpy() for tensor in self.method.get_outputs() if tensor is not None]


class OnnxRuntime:
    def __init__(self, path: Path, _: Arrays) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def feed(self, inputs: Arrays) -> None:
        self.binding = self.session.io_binding()
        for port, array in zip(self.session.get_inputs(), inputs, strict=True):
            self.binding.bind_cpu_input(port.name, array)
        for port in self.session.get_outputs():
            self.binding.bind_output(port.name)

    def run(self, calls: int) -> None:
        for _ in range(calls):
            self.session.run_with_iobinding(self.binding)

    def outputs(self) -> Arrays:
        return list(self.binding.copy_outputs_to_cpu())


class LiteRt:
    """Where its quantizer made a float port an integer one, the conversion is left out of the time."""

    def __init__(self, path: Path, answers: Arrays) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self.interpreter = Interpreter(str(path), num_threads=1)  # XNNPACK is its default delegate
        self.interpreter.allocate_tensors()
        self.types = [answer.dtype for answer in answers]

    def feed(self, inputs: Arrays) -> None:
        for port, array in zip(self.interpreter.get_input_details(), inputs, strict=True):
            if array.dtype != port["dtype"] and array.dtype.kind == "f":
                (scale, zero_point), limits = port["quantization"], np.iinfo(port["dtype"])
                array = np.clip(np.rint(array / scale) + zero_point, limits.min, limits.max)
            self.interpreter.set_tensor(port["index"], array.astype(port["dtype"]))

    def run(self, calls: int) -> None:
        for _ in range(calls):
            self.interpreter.invoke()

    def outputs(self) -> Arrays:
        results = []
        for port, wanted in zip(self.interpreter.get_output_details(), self.types, strict=True):
            array, (scale, zero_point) = self.interpreter.get_tensor(port["index"]), port["quantization"]
            is_real = array.dtype != wanted and scale != 0
            results.append((array.astype(wanted) - zero_point) * scale if is_real else array)
        return results


SESSIONS: dict[str, Callable[[Path, Arrays], Session]] = {
    "Tine": Tine,
    "ExecuTorch": ExecuTorch,
    "ONNX Runtime": OnnxRuntime,
    "LiteRT": LiteRt,
}

MODULES = {
    "ExecuTorch": "executorch.extension.pybindings.portable_lib",
    "ONNX Runtime": "onnxruntime",
    "LiteRT": "ai_edge_litert.interpreter",
}
