"""Writes .tflite files. It checks nothing, so that tests can write wrong ones too."""

from dataclasses import dataclass, field

import flatbuffers
import numpy as np
import tflite

SCHEMA_VERSION = 3
BUFFER_ALIGNMENT = 16
LAST_ONE_BYTE_CODE = 127

# An operator's options are in the table named after it, except for these.
OPTION_TABLES = {
    **dict.fromkeys(["AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D"], "Pool2D"),
    **dict.fromkeys(["MEAN", "SUM", "REDUCE_ALL", "REDUCE_ANY", "REDUCE_MAX", "REDUCE_MIN"], "Reducer"),
    "L2_NORMALIZATION": "L2Norm",
}
FIRST_VERSIONS = {"BROADCAST_TO": 2}
ENUMERATIONS = {
    "fused_activation_function": tflite.ActivationFunctionType,
    "mode": tflite.MirrorPadMode,
    "out_type": tflite.TensorType,
    "output_type": tflite.TensorType,
    "padding": tflite.Padding,
}


@dataclass
class Tensor:
    """A list of scales runs along `axis`."""

    shape: tuple
    dtype: str
    scale: object = None
    zero_point: int = 0
    axis: int = 0
    data: np.ndarray = None
    is_variable: bool = False
    name: str = None
    index: int = None


@dataclass
class Operator:
    """A name that is no builtin's makes a custom operator. An input of None is absent."""

    name: str
    inputs: list
    outputs: list
    options: dict
    intermediates: list


@dataclass
class Subgraph:
    tensors: list = field(default_factory=list)
    operators: list = field(default_factory=list)
    inputs: list = field(default_factory=list)
    outputs: list = field(default_factory=list)

    def tensor(self, shape, dtype="float32", *encoding, **fields):
        self.tensors.append(Tensor(tuple(shape), dtype, *encoding, **fields, index=len(self.tensors)))
        return self.tensors[-1]

    def input(self, *description, **fields):
        self.inputs.append(self.tensor(*description, **fields))
        return self.inputs[-1]

    def output(self, *description, **fields):
        self.outputs.append(self.tensor(*description, **fields))
        return self.outputs[-1]

    def constant(self, data, dtype="int32", *encoding, **fields):
        data = np.asarray(data, dtype)
        return self.tensor(data.shape, dtype, *encoding, data=data, **fields)

    def apply(self, name, inputs, outputs, intermediates=(), **options):
        """Options have the schema's field names, and an enumeration's value is given by name."""
        self.operators.append(Operator(name, list(inputs), list(outputs), options, list(intermediates)))


@dataclass
class Model:
    subgraphs: list = field(default_factory=lambda: [Subgraph()])

    @property
    def main(self):
        return self.subgraphs[0]

    def add_subgraph(self):
        """Returns the subgraph and its index."""
        self.subgraphs.append(Subgraph())
        return self.subgraphs[-1], len(self.subgraphs) - 1

    def serialize(self):
        return _Writer().model(self)

    def save(self, path):
        path.write_bytes(self.serialize())
        return path


def _plain(name):
    return name.replace("_", "").lower()


_SCHEMA = {_plain(name): getattr(tflite, name) for name in dir(tflite)}
_OPTION_TYPES = {_plain(name): code for name, code in vars(tflite.BuiltinOptions).items()}


class _Writer:
    def __init__(self):
        self.builder = flatbuffers.Builder()
        self.buffers = [self.table("Buffer")]  # the first is empty by convention
        self.codes = []

    def model(self, model):
        subgraphs = self.tables([self.subgraph(subgraph) for subgraph in model.subgraphs])
        root = self.table(
            "Model",
            version=SCHEMA_VERSION,
            subgraphs=subgraphs,
            operator_codes=self.tables([self.operator_code(name) for name in self.codes]),
            buffers=self.tables(self.buffers),
        )
        self.builder.Finish(root, b"TFL3")
        return bytes(self.builder.Output())

    def subgraph(self, subgraph):
        return self.table(
            "SubGraph",
            tensors=self.tables([self.tensor(tensor) for tensor in subgraph.tensors]),
            operators=self.tables([self.operator(operator) for operator in subgraph.operators]),
            inputs=self.indices(subgraph.inputs),
            outputs=self.indices(subgraph.outputs),
        )

    def tensor(self, tensor):
        return self.table(
            "Tensor",
            name=tensor.name or f"t{tensor.index}",
            shape=np.array(tensor.shape, np.int32),
            type=getattr(tflite.TensorType, tensor.dtype.upper()),
            buffer=0 if tensor.data is None else self.buffer(tensor.data.tobytes()),
            quantization=None if tensor.scale is None else self.quantization(tensor),
            is_variable=tensor.is_variable,
        )

    def quantization(self, tensor):
        scales = np.array(tensor.scale, np.float32, ndmin=1)
        return self.table(
            "QuantizationParameters",
            scale=scales,
            zero_point=np.full(len(scales), tensor.zero_point, np.int64),
            quantized_dimension=tensor.axis,
        )

    def buffer(self, data):
        self.builder.Prep(BUFFER_ALIGNMENT, len(data))
        self.buffers.append(self.table("Buffer", data=self.builder.CreateByteVector(data)))
        return len(self.buffers) - 1

    def operator(self, operator):
        if operator.name not in self.codes:
            self.codes.append(operator.name)
        return self.table(
            "Operator",
            opcode_index=self.codes.index(operator.name),
            inputs=self.indices(operator.inputs),
            outputs=self.indices(operator.outputs),
            intermediates=self.indices(operator.intermediates) if operator.intermediates else None,
            **self.options(operator),
        )

    def options(self, operator):
        if not operator.options:
            return {}
        table = OPTION_TABLES.get(operator.name, operator.name) + "Options"
        fields = {
            name: getattr(ENUMERATIONS[name], value) if name in ENUMERATIONS else value
            for name, value in operator.options.items()
        }
        return {
            "builtin_options_type": _OPTION_TYPES[_plain(table)],
            "builtin_options": self.table(table, **fields),
        }

    def operator_code(self, name):
        code = getattr(tflite.BuiltinOperator, name, tflite.BuiltinOperator.CUSTOM)
        return self.table(
            "OperatorCode",
            builtin_code=code,
            version=FIRST_VERSIONS.get(name, 1),
            deprecated_builtin_code=min(code, LAST_ONE_BYTE_CODE),
            custom_code=name if code == tflite.BuiltinOperator.CUSTOM else None,
        )

    def table(self, table, /, **fields):
        values = {name: self.field(value) for name, value in fields.items() if value is not None}
        _SCHEMA[_plain(f"{table}Start")](self.builder)
        for name, value in values.items():
            _SCHEMA[_plain(f"{table}Add{name}")](self.builder, value)
        return self.builder.EndObject()

    def field(self, value):
        if isinstance(value, str):
            return self.builder.CreateString(value)
        if isinstance(value, list | tuple):
            value = np.array(value, np.int32)
        return self.builder.CreateNumpyVector(value) if isinstance(value, np.ndarray) else value

    def tables(self, offsets):
        self.builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            self.builder.PrependUOffsetTRelative(offset)
        return self.builder.EndVector()

    @staticmethod
    def indices(tensors):
        return [-1 if tensor is None else tensor.index for tensor in tensors]
