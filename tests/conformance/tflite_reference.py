"""LiteRT's answers. As a script, it records those that `make test` compares with."""

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from tflite_cases import QUICK_MODELS, RECORDING, excerpt
from tflite_samples import draw

# LiteRT's ordinary kernels judge these. Its reference kernels lack them, or in SUM's case do not rescale.
WITHOUT_REFERENCE = {"CEIL", "CUMSUM", "ELU", "ROUND", "SUM"}


def sample_outputs(case, number):
    drawn = draw([(case, number)])
    kernels = OpResolverType.BUILTIN_REF
    if case.operator in WITHOUT_REFERENCE:
        kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(model_content=drawn.model.serialize(), experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    calls = []
    for arrays in zip(*drawn.inputs, strict=True):
        for tensor, array in zip(drawn.model.main.inputs, arrays, strict=True):
            interpreter.set_tensor(tensor.index, array)
        interpreter.invoke()
        calls.append([interpreter.get_tensor(tensor.index) for tensor in drawn.model.main.outputs])
    return [np.stack(arrays) for arrays in zip(*calls, strict=True)]


def reference_outputs(samples):
    """For the model that `draw` makes of them, each with a leading axis of calls."""
    return [array for sample in samples for array in sample_outputs(*sample)]


if __name__ == "__main__":
    recorded = {
        f"{name}_{i}": excerpt(array)
        for name, samples in QUICK_MODELS.items()
        for i, array in enumerate(reference_outputs(samples))
    }
    np.savez_compressed(RECORDING, **recorded)
