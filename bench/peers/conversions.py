"""An exported PyTorch model in each peer's format, by that peer's own tools.

`python -m peers.conversions FORM MODEL.pt2 OUT` makes one. Each imports only its own converter.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np


def first_inputs(model: Path) -> list[np.ndarray]:
    """What every side calibrates on."""
    return [samples[0] for name, samples in np.load(model.with_suffix(".npz")).items() if "input" in name]


def load_program(model: Path) -> tuple[Any, tuple[Any, ...]]:
    import torch

    program = torch.export.load(model)
    return program, tuple(program.example_inputs[0])


def to_executorch(quantization: str | None, model: Path, out: Path) -> None:
    import torch
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.backends.xnnpack.quantizer import xnnpack_quantizer as xnnpack
    from executorch.backends.xnnpack.utils.configs import get_transform_passes
    from executorch.exir import EdgeCompileConfig, ExecutorchBackendConfig, to_edge_transform_and_lower
    from executorch.exir.passes.init_mutable_pass import InitializedMutableBufferPass
    from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

    program, example = load_program(model)
    if quantization:
        config = xnnpack.get_symmetric_quantization_config(
            is_per_channel=True, is_dynamic=quantization == "dynamic"
        )
        observed = prepare_pt2e(program.module(), xnnpack.XNNPACKQuantizer().set_global(config))
        observed(*map(torch.as_tensor, first_inputs(model)))
        program = torch.export.export(convert_pt2e(observed), example)
    lowered = to_edge_transform_and_lower(
        program,
        transform_passes=get_transform_passes(),
        partitioner=[XnnpackPartitioner()],
        compile_config=EdgeCompileConfig(_check_ir_validity=False, _skip_dim_order=True),
    )
    keep_initial_state = InitializedMutableBufferPass([""])
    out.write_bytes(lowered.to_executorch(ExecutorchBackendConfig(passes=[keep_initial_state])).buffer)


def to_onnx(model: Path, out: Path) -> None:
    import torch

    torch.onnx.export(*load_program(model), out, external_data=False, verbose=False)


def quantize_onnx(quantization: str, model: Path, out: Path) -> None:
    import onnx
    from onnxruntime import quantization as tools

    tools.quant_pre_process(out.with_stem("plain"), out, skip_symbolic_shape=True)
    if quantization == "dynamic":
        tools.quantize_dynamic(out, out, per_channel=True, op_types_to_quantize=["MatMul", "Gemm", "LSTM"])
        return
    names = [port.name for port in onnx.load(out).graph.input]
    batches = iter([dict(zip(names, first_inputs(model), strict=True))])

    class Reader(tools.CalibrationDataReader):
        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(batches, None)

    # Unsigned activations with signed weights are what x86's dot products take.
    tools.quantize_static(out, out, Reader(), per_channel=True, activation_type=tools.QuantType.QUInt8)


def to_litert(model: Path, out: Path) -> None:
    import litert_torch

    program, example = load_program(model)
    module = program.module()
    module.training = False  # an exported module refuses eval()
    litert_torch.convert(module, example).export(str(out))


def quantize_litert(quantization: str, model: Path, out: Path) -> None:
    from ai_edge_quantizer import Quantizer, recipe

    is_static = quantization == "static"
    rules = recipe.static_wi8_ai8() if is_static else recipe.dynamic_wi8_afp32()
    quantizer = Quantizer(str(out.with_stem("plain")), rules)
    # Its converter narrows 64-bit indices.
    inputs = [each.astype(np.int32) if each.dtype == np.int64 else each for each in first_inputs(model)]
    sample = {f"args_{i}": array for i, array in enumerate(inputs)}
    ranges = quantizer.calibrate({"serving_default": [sample]}) if is_static else None
    out.write_bytes(bytes(quantizer.quantize(ranges).quantized_model))


QUANTIZERS: dict[str, Callable[[str, Path, Path], None]] = {
    "pte": to_executorch,
    "onnx": quantize_onnx,
    "tflite": quantize_litert,
}

# By the name of the file that each writes. Quantizers may read the plain file beside it.
CONVERSIONS: dict[str, Callable[[Path, Path], None]] = {
    "plain.pte": partial(to_executorch, None),
    "plain.onnx": to_onnx,
    "plain.tflite": to_litert,
    **{
        f"{quantization}.{suffix}": partial(quantize, quantization)
        for suffix, quantize in QUANTIZERS.items()
        for quantization in ("static", "dynamic")
    },
}

if __name__ == "__main__":
    CONVERSIONS[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
