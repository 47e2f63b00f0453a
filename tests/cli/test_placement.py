"""Random graphs that tempt lowering and the memory plan into overwriting something that is still needed.

TINE_RANDOM_GRAPHS=200 runs that many instead of a handful.
"""

import math
import os
import random

import pytest

from graphs import Graph, replaced
from tools import report

GRAPHS = int(os.environ.get("TINE_RANDOM_GRAPHS", 6))
MAX_ELEMENTS = 400


class Island:
    """A small random model with inputs, state and outputs of its own. Many share one graph, and one arena."""

    def __init__(self, graph, seed):
        self.graph, self.random = graph, random.Random(seed)
        self.values, self.unused = [], []

    def build(self):
        graph, pick = self.graph, self.random
        shape = [pick.choice([1, 2, 2, 3, 4, 6, 9]) for _ in range(pick.randint(1, 3))]
        initials = ["zeros", "random(1)", "random(2)"]
        states = [graph.state(*shape, initial=pick.choice(initials)) for _ in range(pick.randint(0, 3))]
        self.values = [*states, *(graph.input(*shape) for _ in range(pick.randint(1, 2)))]
        steps = [self.view, self.join, self.elementwise] * 2 + [self.pad, self.layer, self.layer, self.write]
        for _ in range(pick.randint(2, 12)):
            value = pick.choice(steps)(self.any_value())
            if math.prod(value.shape) <= MAX_ELEMENTS:
                self.values.append(value)
                self.unused.append(value)
        for state in states:
            graph.next(state, self.shaped(state.shape))
        for value in [
            *self.unused,
            *pick.sample(self.values + states, pick.randint(0, 1) or not self.unused),
        ]:
            graph.output(value)

    def use(self, value):
        self.unused = [other for other in self.unused if other != value]
        return value

    def any_value(self):
        return self.use(self.random.choice(self.values[-2:] if self.random.random() < 0.6 else self.values))

    def shaped(self, shape):
        """Mostly a value that has this shape already; else one that is cut or padded to it."""
        matches = [value for value in self.values if value.shape == tuple(shape)]
        if matches and self.random.random() < 0.8:
            return self.use(self.random.choice(matches + matches[-1:]))
        x, count = self.any_value(), math.prod(shape)
        if len(x.shape) != len(shape) or math.prod(x.shape) == count:
            flat = self.graph.reshape(x, [math.prod(x.shape)])
            return self.graph.reshape(self.resized(flat, 0, count), shape)
        for axis, size in enumerate(shape):
            x = self.resized(x, axis, size)
        return x

    def partner(self, x, shape):
        """A second operand for x. Often it is x's own memory, in the same order or another."""
        if tuple(shape) != x.shape or self.random.random() < 0.6:
            return self.shaped(shape)
        axis, size = self.axis_of(x)
        return self.graph.slice(x, axis, size - 1, size, -1) if self.random.random() < 0.6 else x

    def resized(self, x, axis, size):
        spare = x.shape[axis] - size
        if spare >= 0:
            return self.graph.slice(x, axis, self.random.randint(0, spare), size) if spare else x
        none, before = (0,) * len(x.shape), self.random.randint(0, -spare)
        amounts = {"before": replaced(none, axis, before), "after": replaced(none, axis, -spare - before)}
        value = self.random.choice([0, 0.5])
        return self.graph.apply("pad", x, **amounts, value=value, result=replaced(x.shape, axis, size))

    def axis_of(self, x):
        axis = self.random.randrange(len(x.shape))
        return axis, x.shape[axis]

    def view(self, x):
        graph, pick, (axis, size) = self.graph, self.random, self.axis_of(x)
        kind = pick.choice(
            ["transpose", "transpose", "reshape", "reshape", "slice", "flip", "repeat", "frames"]
        )
        if kind == "transpose":
            return graph.transpose(x, pick.sample(range(len(x.shape)), len(x.shape)))
        if kind == "reshape":
            count = math.prod(x.shape)
            first = pick.choice([factor for factor in range(1, count + 1) if count % factor == 0])
            return graph.reshape(x, pick.choice([[first, count // first], x.shape[::-1], [count]]))
        if kind == "flip":
            return graph.slice(x, axis, size - 1, size, -1)
        if kind == "repeat":
            one = graph.slice(x, axis, pick.randrange(size), 1)
            return graph.apply("broadcast", one, shape=x.shape, result=x.shape)
        step, start = pick.randint(1, 2), pick.randrange(size)
        if kind == "frames" and len(x.shape) < 4:
            shape = (*replaced(x.shape, axis, start // step + 1), size - start)
            return graph.apply("frames", x, axis=axis, size=size - start, step=step, result=shape)
        return graph.slice(x, axis, start, (size - start - 1) // step + 1, step)

    def join(self, x):
        axis, size = self.axis_of(x)
        sizes = [self.random.choice([size, size, 1]) for _ in range(self.random.randint(1, 2))]
        parts = [x, *(self.shaped(replaced(x.shape, axis, other)) for other in sizes)]
        return self.graph.concat(self.random.sample(parts, len(parts)), axis)

    def pad(self, x):
        axis, size = self.axis_of(x)
        return self.resized(x, axis, size + self.random.randint(1, 3))

    def elementwise(self, x):
        graph, pick = self.graph, self.random
        kind = pick.choice(["tanh", "abs", "add", "add", "mul", "maximum", "where"])
        if kind in ("tanh", "abs"):
            return graph.apply(kind, x, result=x.shape)
        other = self.partner(x, x.shape if pick.random() < 0.8 else replaced(x.shape, self.axis_of(x)[0], 1))
        if kind == "where":  # the smaller one, so that rounding cannot make it jump
            return graph.apply("where", graph.apply("less", x, other), x, other, result=x.shape)
        return graph.apply(kind, *pick.sample([x, other], 2), result=x.shape)

    def layer(self, x):
        graph, pick, (axis, size), channels = self.graph, self.random, self.axis_of(x), x.shape[-1]
        kind = pick.choice(["dense", "dense", "conv", "softmax", "rms_norm", "sum", "running_sum", "take"])
        if kind == "sum":
            return graph.apply("sum", x, axes=1 << axis, result=replaced(x.shape, axis, 1))
        if kind == "take":
            return graph.apply("take", x, graph.indices(size, size=size), axis=axis, result=x.shape)
        if kind == "rms_norm":
            return graph.apply(kind, x, epsilon=0.1, result=x.shape)
        if kind == "conv" and len(x.shape) == 3:
            groups = pick.choice([1, channels])
            weights = graph.constant(channels, 3, channels // groups)
            window = {"stride": [1], "dilation": [1], "before": [2], "after": [0]}
            y = graph.apply("conv", x, weights, **window, groups=groups, result=x.shape)
        elif kind in ("dense", "conv"):
            y = graph.apply("dense", x, graph.constant(channels, channels), result=x.shape)
        else:
            return graph.apply(kind, x, result=x.shape)
        return graph.apply("add", y, self.partner(x, y.shape), result=y.shape) if pick.random() < 0.5 else y

    def write(self, x):
        graph, pick, (axis, size) = self.graph, self.random, self.axis_of(x)
        updates = self.partner(x, replaced(x.shape, axis, pick.choice([1, size])))
        kind, places = pick.choice([("put", [updates.shape[axis]]), ("scatter", updates.shape)])
        indices = graph.indices(*places, size=size)
        return graph.apply(
            kind, x, indices, updates, axis=axis, accumulate=pick.random() < 0.3, result=x.shape
        )


def archipelago(seed, islands=12):
    graph = Graph(seed, samples=3)
    for island in range(islands):
        Island(graph, f"{seed}/{island}").build()
    return graph


def test_operands_that_are_read_again_are_not_overwritten(verify):
    graph, shape = Graph(samples=3), (40, 40)

    def fresh():
        """In the arena, where its last reader may write over it."""
        return graph.apply("softmax", graph.input(*shape), result=shape)

    def finish(y):
        graph.output(graph.apply("running_sum", y))

    def flipped(x):
        return graph.slice(x, 0, 39, 40, -1)

    for view in (flipped, lambda x: graph.transpose(x, [1, 0]), lambda x: graph.slice(x, 0, 0, 1)):
        finish(graph.apply("sub", x := fresh(), view(x)))
        finish(state := graph.state(*shape, initial="random(1)"))
        graph.next(state, graph.apply("sub", state, view(state)))
    finish(graph.apply("dense", x := fresh(), graph.constant(*shape), None, x))
    finish(graph.apply("dense", graph.input(*shape), x := fresh(), None, x))
    finish(graph.apply("put", x := fresh(), graph.indices(40, size=40), x, axis=0))

    early = graph.apply("neg", x := fresh())  # fused into the product, so x is read only after the norm
    finish(graph.apply("mul", early, graph.apply("rms_norm", x, epsilon=0.1)))

    ring = [graph.state(*shape, initial=f"random({seed})") for seed in range(3)]
    for state, source in zip(ring, [ring[1], flipped(ring[2]), ring[0]], strict=True):
        graph.next(state, source)
        graph.output(state)
    assert "Verified" in verify(graph.text, "--target", "portable", inputs=graph.inputs)


@pytest.mark.parametrize("seed", range(GRAPHS))
def test_random_graph_matches_the_evaluator(verify, seed):
    graph = archipelago(seed)
    options = [[], ["--arena-io"], [], ["--arena-io"], ["-O0"], ["-O0", "--arena-io"]][seed % 6]
    target = "host" if seed % 5 == 0 else "portable"
    assert "Verified" in verify(graph.text, "--target", target, *options, inputs=graph.inputs)


@pytest.mark.parametrize("seed", range(GRAPHS // 2))
def test_quantized_random_graph_matches_the_evaluator(verify, arrays_file, seed):
    graph = archipelago(seed, islands=6)
    options = [
        "--target",
        ["hexagon", "host", "portable"][seed % 3],
        "--calibrate",
        arrays_file(**graph.inputs),
    ]
    options += [
        "--precision",
        ["int8", "int16"][seed % 2],
        *["--io", "quantized", "--arena-io"] * (seed % 4 < 2),
    ]
    assert "Verified" in verify(graph.text, *options, inputs=graph.inputs)


def packed_caches(layers: int, frames: int, channels: int) -> Graph:
    """Convolutions over time, whose pasts share one state."""
    graph = Graph(samples=3)
    packed, x, pasts = (
        graph.state(1, layers * frames, channels, initial="random(1)"),
        graph.input(1, 1, channels),
        [],
    )
    for layer in range(layers):
        parts = graph.slice(packed, 1, layer * frames, frames), x
        seen = graph.apply("concat", *parts, axis=1, result=(1, frames + 1, channels))
        pasts.append(graph.slice(seen, 1, 1, frames))
        window = dict(stride=[1], dilation=[frames], before=[0], after=[0])
        x = graph.apply(
            "conv", seen, graph.constant(channels, 2, channels, bound=0.3), **window, result=x.shape
        )
    graph.next(packed, graph.apply("concat", *pasts, axis=1, result=packed.shape))
    graph.output(x)
    return graph


@pytest.mark.parametrize("precision", ["f32", "f16", "int8"])
def test_packed_caches_are_replaced_one_by_one(
    tine, verify, graph_file, arrays_file, tmp_path, precision: str
) -> None:
    graph = packed_caches(layers=8, frames=32, channels=16)
    options = ["--precision", precision]
    options += ["--calibrate", arrays_file("calibration", **graph.inputs)] if precision == "int8" else []
    verify(graph.text, *options, inputs=graph.inputs)
    costs = report(tine("compile", graph_file(graph.text), "-o", tmp_path / "c", "--json", *options))
    assert costs["arena_bytes"] < costs["state_bytes"] / 2
