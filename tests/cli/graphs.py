"""Builds text graphs (docs/passes.md) together with inputs for them."""

from typing import NamedTuple

import numpy as np

TYPES = {
    "float32": "f32",
    "float16": "f16",
    "int8": "i8",
    "uint8": "u8",
    "int16": "i16",
    "int32": "i32",
    "int64": "i64",
}


class Value(NamedTuple):
    name: str
    shape: tuple[int, ...]


def spell(item):
    if isinstance(item, Value):
        return item.name
    if isinstance(item, list | tuple | range):
        return f"[{','.join(map(spell, item))}]"
    return "_" if item is None else str(item).lower()


def replaced(shape, axis, size):
    return (*shape[:axis], size, *shape[axis + 1 :])


class Graph:
    def __init__(self, seed=0, samples=2, floats="f32"):
        self.floats = floats
        self.numbers = np.random.default_rng(seed)
        self.samples = samples
        self.lines = []
        self.inputs = {}

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def define(self, shape, statement):
        """`statement` has {} for the new value's name."""
        value = Value(f"v{len(self.lines)}", tuple(shape))
        self.lines.append(statement.format(value.name))
        return value

    def given(self, array):
        """An input that is this array in every sample."""
        return self.sampled(np.stack([array] * self.samples))

    def sampled(self, array):
        if array.dtype == np.float32 and self.floats == "f16":
            array = array.astype(np.float16)
        kind = TYPES.get(array.dtype.name, array.dtype.name)
        value = self.define(array.shape[1:], f"input {{}}: {kind}{spell(array.shape[1:])}")
        self.inputs[value.name] = array
        return value

    def input(self, *shape, low=-1, high=1):
        return self.sampled(self.numbers.uniform(low, high, (self.samples, *shape)).astype(np.float32))

    def indices(self, *shape, size):
        return self.sampled(self.numbers.integers(0, size, (self.samples, *shape), np.int64))

    def constant(self, *shape, bound=1):
        return self.define(
            shape, f"const {{}}: {self.floats}{spell(shape)} = random({len(self.lines)}, {-bound}, {bound})"
        )

    def state(self, *shape, initial="zeros"):
        return self.define(shape, f"state {{}}: {self.floats}{spell(shape)} = {initial}")

    def apply(self, operator, *operands, result=(), **attributes):
        """`result` is the result's shape, for callers that go on to use it."""
        settings = "".join(f" {name}={spell(setting)}" for name, setting in attributes.items())
        return self.define(result, f"{{}} = {operator}({', '.join(map(spell, operands))}){settings}")

    def apply_with_two_results(self, operator, *operands, **attributes):
        first = self.apply(operator, *operands, **attributes)
        second = Value(f"{first.name}_second", ())
        self.lines[-1] = self.lines[-1].replace(" =", f", {second.name} =", 1)
        return first, second

    def reshape(self, x, shape):
        return self.apply("reshape", x, shape=shape, result=shape)

    def transpose(self, x, order):
        return self.apply("transpose", x, order=order, result=[x.shape[axis] for axis in order])

    def slice(self, x, axis, start, count, step=1):
        shape = replaced(x.shape, axis, count)
        return self.apply("slice", x, axis=axis, start=start, count=count, step=step, result=shape)

    def concat(self, parts, axis):
        size = sum(part.shape[axis] for part in parts)
        return self.apply("concat", *parts, axis=axis, result=replaced(parts[0].shape, axis, size))

    def output(self, value, name=None):
        self.lines.append(f"output {name or 'out'}_{len(self.lines)} = {value.name}")

    def next(self, state, value):
        self.lines.append(f"next {state.name} = {value.name}")
