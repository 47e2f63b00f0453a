"""A random text graph as a list of values, which can be cut down again."""

import math
import random
from dataclasses import dataclass, field, replace

import numpy as np

from graphs import spell

SAMPLES = 4
SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 13, 16, 17, 31, 32, 33]
MOST_ELEMENTS = 3000


@dataclass(frozen=True, eq=False)
class Value:
    name: str
    shape: tuple
    statement: str
    operands: tuple = ()  # by name
    bound: float = 1  # roughly, on its magnitude
    is_exact: bool = False  # the same bits on any target, so that rounding or comparing it is a fair test
    data: np.ndarray | None = None  # of an input

    @property
    def count(self):
        return math.prod(self.shape)


def noise(name, shape):
    """In steps that FP16 holds too."""
    numbers = np.random.default_rng(list(name.encode())).integers(-32, 33, (SAMPLES, *shape))
    return Value(
        name, shape, f"input {name}: f32{spell(shape)}", is_exact=True, data=(numbers / 32).astype(np.float32)
    )


@dataclass
class Case:
    values: list = field(default_factory=list)
    outputs: list = field(default_factory=list)
    updates: dict = field(default_factory=dict)  # each state's next value

    def needed(self):
        by_name = {value.name: value for value in self.values}
        names, pending = set(), list(self.outputs)
        while pending:
            if (name := pending.pop()) not in names:
                names.add(name)
                pending += [*by_name[name].operands, *filter(None, [self.updates.get(name)])]
        return [value for value in self.values if value.name in names]

    @property
    def text(self):
        values = self.needed()
        lines = [value.statement for value in values]
        lines += [
            f"next {value.name} = {self.updates[value.name]}"
            for value in values
            if value.name in self.updates
        ]
        return "\n".join(lines + [f"output y{i} = {name}" for i, name in enumerate(self.outputs)]) + "\n"

    @property
    def inputs(self):
        return {value.name: value.data for value in self.needed() if value.data is not None}

    def __add__(self, other):
        return Case(self.values + other.values, self.outputs + other.outputs, self.updates | other.updates)

    def smaller(self):
        """Cases with fewer or earlier outputs, without a state's update, or with an input for a value."""
        half = len(self.outputs) // 2
        for outputs in [self.outputs[:half], self.outputs[half:]] if half > 1 else []:
            yield replace(self, outputs=outputs)
        floats = {value.name: value for value in self.needed() if value.bound}
        for i, name in enumerate(self.outputs):
            earlier = (
                [operand for operand in floats[name].operands if operand in floats] if name in floats else []
            )
            for instead in [[]] * (len(self.outputs) > 1) + [[operand] for operand in earlier]:
                yield replace(self, outputs=self.outputs[:i] + instead + self.outputs[i + 1 :])
        for state in self.updates.keys() & floats.keys():
            yield replace(self, updates={name: new for name, new in self.updates.items() if name != state})
        for value in reversed(floats.values()):
            if value.operands and value.name not in self.outputs:
                yield replace(
                    self, values=[noise(old.name, old.shape) if old is value else old for old in self.values]
                )


class Builder(random.Random):
    """With a `length`, every value is a signal [1, time, ...], and the graph can be streamed along axis 1."""

    def __new__(cls, *_):
        return super().__new__(cls)

    def __init__(self, seed, length):
        super().__init__(seed)
        self.prefix, self.length, self.case, self.pool = f"g{seed}_", length, Case(), []
        self.first_free_axis = 2 if length else 0

    def name(self):
        return f"{self.prefix}{len(self.case.values)}"

    def define(self, value):
        self.case.values.append(value)
        return value

    def size(self, most=33):
        return self.choice([size for size in SIZES if size <= most])

    def maybe(self, make, chance=0.5):
        return make() if self.random() < chance else None

    def input(self, shape=None):
        if shape is None and self.length:
            shape = (1, self.length, self.size(17))
        while shape is None or (math.prod(shape) > MOST_ELEMENTS // 3 and not self.pool and not self.length):
            shape = tuple(self.size() for _ in range(self.randint(1, 4)))
        return self.define(noise(self.name(), shape))

    def stored(self, kind, shape, elements, bound=0, keyword="const"):
        """A bound of 0 marks what is not a float."""
        name = self.name()
        return self.define(
            Value(name, tuple(shape), f"{keyword} {name}: {kind}{spell(shape)} = {elements}", bound=bound)
        )

    def constant(self, *shape, bound=1, low=None):
        return self.stored(
            "f32", shape, f"random({self.randrange(999)}, {-bound if low is None else low}, {bound})", bound
        )

    def indices(self, *shape, size):
        if self.length or self.random() < 0.5:
            return self.stored("i64", shape, f"random({self.randrange(999)}, 0, {size - 1})")
        name, data = (
            self.name(),
            np.random.default_rng(self.randrange(999)).integers(0, size, (SAMPLES, *shape)),
        )
        return self.define(Value(name, shape, f"input {name}: i64{spell(shape)}", bound=0, data=data))

    def apply(self, operator, *operands, shape=None, bound=None, keeps_bits=False, **attributes):
        """The result is like the first operand, unless it is told otherwise."""
        values = [operand for operand in operands if isinstance(operand, Value)]
        words = ", ".join(
            operand.name if isinstance(operand, Value) else spell(operand) for operand in operands
        )
        if operator in ("reshape", "broadcast"):
            attributes["shape"] = shape
        settings = "".join(f" {key}={spell(setting)}" for key, setting in attributes.items())
        return self.define(
            Value(
                name := self.name(),
                tuple(values[0].shape if shape is None else shape),
                f"{name} = {operator}({words}){settings}",
                tuple(value.name for value in values),
                max(value.bound for value in values) if bound is None else bound,
                keeps_bits and all(value.is_exact or not value.bound for value in values),
            )
        )

    def move(self, operator, *operands, **rest):
        return self.apply(operator, *operands, keeps_bits=True, **rest)

    def with_rank(self, x, rank):
        """Axes of 1 come and go first; then the last ones merge."""
        shape, first = list(x.shape), self.first_free_axis
        while len(shape) < rank:
            shape.insert(self.randint(min(first, len(shape)), len(shape)), 1)
        while len(shape) > rank:
            shape[-2:] = [shape[-2] * shape[-1]]
        return x if tuple(shape) == x.shape else self.move("reshape", x, shape=shape)

    def like(self, x, may_broadcast=False):
        """Mostly a value that is in use already, so that many are shared."""
        peers = [value for value in self.pool if value.shape == x.shape and value is not x]
        if peers and self.random() < 0.7:
            return self.choice(peers)
        if self.length:
            return self.constant(1, 1, *x.shape[2:]) if may_broadcast else self.apply("tanh", x, bound=1)
        shape = tuple(1 if may_broadcast and self.random() < 0.4 else size for size in x.shape)
        return self.constant(*shape) if self.random() < 0.5 else self.input(shape)
