"""How the samples of TFLite's operators are declared, and drawn in each number format."""

import math
import zlib
from dataclasses import dataclass, field

import numpy as np

from tflite_writer import Model

CALLS = 6

# A form says how a file stores its numbers: (activations, weights).
FORMS = {
    "float32": ("float32", "float32"),
    "float16": ("float32", "float16"),
    "hybrid": ("float32", "int8"),
    "int8": ("int8", "int8"),
    "uint8": ("uint8", "uint8"),
    "16x8": ("int16", "int8"),
    "int32": ("int32", None),
    "bool": ("bool", None),
}
QUANTIZED = ("int8", "uint8", "16x8")

CASES = {}


@dataclass(frozen=True)
class Case:
    """An operator in one form. `write(sample, **variant)` adds one sample of it to a model."""

    operator: str
    form: str
    write: object
    variants: tuple

    @property
    def name(self):
        return f"{self.operator}.{self.form}"


@dataclass
class Drawn:
    """A model, its inputs for a sequence of calls, and for each output the (case, number) behind it."""

    model: Model = field(default_factory=Model)
    inputs: list = field(default_factory=list)
    owners: list = field(default_factory=list)

    @property
    def named_inputs(self):
        return {f"input_{i}": array for i, array in enumerate(self.inputs)}


def draw(samples):
    """Puts samples, each a case and the number of a variant, side by side in one model."""
    drawn = Drawn()
    for case, number in samples:
        case.write(Sample(case, number, drawn), **case.variants[number])
        drawn.owners += [(case, number)] * (len(drawn.model.main.outputs) - len(drawn.owners))
    return drawn


def case(operators, forms, *variants):
    """Declares a function's samples. The operators and the forms are lists of words."""

    def register(write):
        for operator in operators.split():
            for form in forms.split():
                new = Case(operator, form, write, variants or ({},))
                CASES[new.name] = new
        return write

    return register


def stored(real, dtype, scale, zero_point):
    if scale is None:
        return np.asarray(real > 0 if dtype == "bool" else real).astype(dtype)
    limits = np.iinfo(dtype)
    return np.clip(np.round(real / scale) + zero_point, limits.min, limits.max).astype(dtype)


class Sample:
    """Makes tensors from ranges of real numbers. What it draws does not depend on the other samples."""

    def __init__(self, case, number, drawn):
        self.operator, self.form = case.operator, case.form
        self.dtype, self.weight_dtype = FORMS[case.form]
        self.is_quantized = case.form in QUANTIZED
        self.name = f"{case.name}.{number}"
        self.random = np.random.default_rng([zlib.crc32(case.name.encode()), number])
        self.model, self.graph, self.inputs = drawn.model, drawn.model.main, drawn.inputs

    def encoding(self, low=-4, high=4, dtype=None):
        """(type, scale, zero point) for a little more than the range, so that no two are alike."""
        dtype = dtype or self.dtype
        if dtype not in ("int8", "uint8", "int16"):
            return dtype, None, 0
        low, high = np.array([min(low, 0), max(high, 0)]) * self.random.uniform(1, 1.3, 2)
        if dtype == "int16":
            return dtype, np.float32(max(-low, high) / 32767), 0
        scale = np.float32((high - low) / 255)
        return dtype, scale, np.iinfo(dtype).min + round(-low / scale)

    def fixed_encoding(self, low, high):
        """What TFLite prescribes for a result with known bounds."""
        if not self.is_quantized:
            return self.dtype, None, 0
        if self.dtype == "int16":
            return self.dtype, max(-low, high) / 32768, 0
        scale = (high - low) / 256
        return self.dtype, scale, np.iinfo(self.dtype).min + round(-low / scale)

    def input(self, shape, low=-4, high=4, encoding=None):
        encoding = encoding or self.encoding(low, high)
        self.inputs.append(stored(self.random.uniform(low, high, (CALLS, *shape)), *encoding))
        return self.graph.input(shape, *encoding)

    def constant(self, shape, low=-4, high=4, encoding=None):
        encoding = encoding or self.encoding(low, high)
        return self.graph.constant(stored(self.random.uniform(low, high, shape), *encoding), *encoding)

    def integers(self, numbers):
        return self.graph.constant(numbers, "int32")

    def weights(self, shape, depth, axis=None):
        """Weights that keep a sum of `depth` products as large as its inputs. Scales run along `axis`."""
        real = self.random.normal(0, 1 / math.sqrt(depth), shape)
        if self.weight_dtype == "uint8":
            encoding = self.encoding(real.min(), real.max())
            return self.graph.constant(stored(real, *encoding), *encoding)
        if self.weight_dtype != "int8":
            return self._floats(real)
        peaks = np.abs(real).max(tuple(i for i in range(len(shape)) if i != axis), keepdims=True)
        scales = (peaks / 127).astype(np.float32)
        return self.graph.constant(np.round(real / scales), "int8", scales.ravel(), axis=axis or 0)

    def bias(self, count, x, weights, dtype=None):
        real = self.random.uniform(-1, 1, count)
        if not self.is_quantized:
            return self._floats(real)
        scales = np.float32(x.scale) * weights.scale
        dtype = dtype or ("int64" if self.dtype == "int16" else "int32")
        return self.graph.constant(np.round(real / scales), dtype, scales)

    def apply(self, inputs, shape, encoding, **options):
        """Applies the sample's operator, and makes its result an output."""
        self.graph.apply(self.operator, inputs, [self.graph.output(shape, *encoding)], **options)

    def _floats(self, real):
        if self.weight_dtype != "float16":
            return self.graph.constant(real, "float32")
        result = self.graph.tensor(real.shape)
        self.graph.apply("DEQUANTIZE", [self.graph.constant(real, "float16")], [result])
        return result


def encoding_of(tensor):
    return tensor.dtype, tensor.scale, tensor.zero_point
