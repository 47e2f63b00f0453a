"""ONNX's node tests as models that an exporter could have written, and their merging into larger ones."""

import warnings
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import compose, helper, numpy_helper
from onnx.backend.test.loader import load_model_tests

REDUCTIONS = ["L1", "L2", "LogSum", "LogSumExp", "Max", "Mean", "Min", "Prod", "Sum", "SumSquare"]

# The inputs, by position, that fix an operator's shapes, axes, scales or branch.
FIXING_INPUTS = {
    **{f"Reduce{name}": [1] for name in REDUCTIONS},
    **{name: [0] for name in ("BlackmanWindow", "ConstantOfShape", "HammingWindow", "HannWindow", "If")},
    **{name: [1] for name in ("AffineGrid", "CenterCropPad", "CumProd", "CumSum", "Expand", "OneHot")},
    **{name: [1] for name in ("Reshape", "Split", "Squeeze", "Tile", "TopK", "Unsqueeze", "Upsample")},
    **{name: [1, 2] for name in ("Col2Im", "DequantizeLinear", "DFT", "Dropout", "QuantizeLinear")},
    **{name: [1, 2, 4, 5, 6, 7] for name in ("QLinearConv", "QLinearMatMul")},
    **{name: [4] for name in ("GRU", "LSTM", "RNN")},
    "Compress": [1],
    "MaxUnpool": [2],
    "MelWeightMatrix": [0, 1, 2, 3, 4],
    "NonZero": [0],
    "Pad": [1, 3],
    "Range": [0, 1, 2],
    "Resize": [1, 2, 3],
    "Slice": [1, 2, 3, 4],
    "SplitToSequence": [1],
    "STFT": [1, 3],
}


@dataclass(frozen=True)
class Case:
    name: str
    model: onnx.ModelProto
    inputs: list
    outputs: list
    rtol: float
    atol: float

    @property
    def operators(self):
        return {f"{node.domain or 'onnx'}.{node.op_type}" for node in _all_nodes(self.model.graph)}

    @property
    def opsets(self):
        return tuple(sorted((entry.domain, entry.version) for entry in self.model.opset_import))


def load_cases():
    with warnings.catch_warnings(action="ignore"):  # the tests overflow on purpose
        return [_with_initializers(test) for test in load_model_tests(kind="node")]


def merged_model(cases):
    """Cases of the same opsets side by side. Their inputs and outputs keep their order."""
    graph = onnx.GraphProto()
    for number, case in enumerate(cases):
        prefix = f"case{number}_"
        seen_by_branches = {tensor.name: prefix + tensor.name for tensor in case.model.graph.initializer}
        graph.MergeFrom(compose.add_prefix_graph(case.model.graph, prefix, name_map=seen_by_branches))
    return helper.make_model(graph, opset_imports=cases[0].model.opset_import)


def _all_nodes(graph):
    for node in graph.node:
        for attribute in node.attribute:
            yield from _all_nodes(attribute.g)
        yield node


def _fixing_names(graph):
    names = set()
    for node in reversed(list(_all_nodes(graph))):
        if names.intersection(node.output) and node.op_type not in ("Shape", "Size"):
            names.update(node.input[:1] if node.op_type == "CastLike" else node.input)
            names.update(port.name for attribute in node.attribute for port in attribute.g.output)
        names.update(name for i, name in enumerate(node.input) if i in FIXING_INPUTS.get(node.op_type, []))
    return names


def _as_array(value):
    """Sequences and absent optional values stay as they are."""
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value


def _with_initializers(test):
    [(inputs, outputs)] = test.data_sets
    graph = test.model.graph
    fixing = _fixing_names(graph)
    arrays = []
    for port, value in zip(list(graph.input), map(_as_array, inputs), strict=True):
        if port.name in fixing and isinstance(value, np.ndarray):
            graph.initializer.append(numpy_helper.from_array(value, port.name))
            graph.input.remove(port)
        else:
            arrays.append(value)
    name = test.name.removeprefix("test_")
    return Case(name, test.model, arrays, [_as_array(value) for value in outputs], test.rtol, test.atol)
