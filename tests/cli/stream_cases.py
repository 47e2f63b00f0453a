"""Whole-signal models in ONNX's text form. Each takes x, of shape [1, 4, time], and gives y."""

from dataclasses import dataclass, field

import numpy as np

from onnx_text import noise, parse


@dataclass
class Case:
    body: str
    hop: int = 1
    delay: int = 0
    weights: dict = field(default_factory=dict)
    step: int = 1  # of the lengths that the model accepts

    def model(self, length):
        graph = f"(float[1,4,{length}] x) => (y) {{ {self.body} }}"
        model = parse(
            graph, **{name: array for name, array in (CONSTANTS | self.weights).items() if name in graph}
        )
        model.graph.output[0].type.tensor_type.elem_type = 1
        return model


CONSTANTS = {
    "taps3": noise(4, 4, 3) / 3,
    "taps4": noise(4, 4, 4) / 3,
    "taps5": noise(4, 4, 5) / 4,
    "matrix": noise(4, 3),
    "zero": [0],
    "one": [1],
    "two": [2],
    "last": [-1],
    "end": [10**6],
    "gain": np.float32(0.97),
}


def recurrent(kind, gates, direction="forward", variant=""):
    count = 2 if direction == "bidirectional" else 1
    body = f"""
        a = Conv<pads=[1,1]>(x, taps3)
        b = Transpose<perm=[2,0,1]>(a)
        y = {kind}<hidden_size=3, direction="{direction}"{variant}>(b, inward, onward, bias)
    """
    shapes = {"inward": (3 * gates, 4), "onward": (3 * gates, 3), "bias": (6 * gates,)}
    return Case(body, delay=1, weights={name: noise(count, *shape) / 2 for name, shape in shapes.items()})


def padded(mode, delay):
    body = f'a = Pad<mode="{mode}">(x, margins)\n y = Conv(a, taps5)'
    return Case(body, delay=delay, weights={"margins": [0, 0, 2, 0, 0, 2]})


SIGNALS = {
    "causal": Case("a = Conv<pads=[8,0], dilations=[4]>(x, taps3)\n b = Relu(a)\n y = Add(b, x)"),
    "uneven_branches": Case(
        "a = Conv<pads=[2,2]>(x, taps5)\n b = Conv<pads=[3,3], dilations=[3]>(x, taps3)\n y = Sum(a, b, x)",
        delay=3,
    ),
    "strided": Case("a = Conv<strides=[2]>(x, taps5)\n y = Conv<strides=[3], pads=[1,1]>(a, taps3)", 6, 1),
    "down_and_up": Case(
        """a = Conv<strides=[2], pads=[1,1]>(x, taps4)
        b = ConvTranspose<strides=[2], pads=[1,1]>(a, taps4)
        y = Concat<axis=1>(x, b)""",
        hop=2,
        delay=3,
        step=2,
    ),
    "nearest": Case(
        'a = Resize<mode="nearest", nearest_mode="floor", coordinate_transformation_mode="asymmetric">'
        "(x, , scales)\n y = Conv<pads=[1,1]>(a, taps3)",
        delay=1,
        weights={"scales": np.float32([1, 1, 3])},
    ),
    "mirrored": padded("reflect", 2),
    "repeated": padded("edge", 2),
    "max_pool": Case("y = MaxPool<kernel_shape=[3], strides=[2], pads=[1,1]>(x)", 2),
    "average_pool": Case("y = AveragePool<kernel_shape=[5], pads=[2,2]>(x)", delay=2),
    "image": Case(
        "a = Unsqueeze(x, one)\n b = Conv<pads=[1,1,1,1]>(a, square)\n y = MaxPool<kernel_shape=[2,2]>(b)",
        delay=2,
        weights={"square": noise(3, 1, 3, 3)},
    ),
    "emphasis": Case(
        """first = Slice(x, zero, one, two)
        later = Slice(x, one, end, two)
        earlier = Slice(x, zero, last, two)
        echo = Mul(earlier, gain)
        rest = Sub(later, echo)
        y = Concat<axis=2>(first, rest)"""
    ),
    "frame_by_frame": Case("a = Transpose<perm=[0,2,1]>(x)\n b = MatMul(a, matrix)\n y = Softmax(b)"),
    "gru": recurrent("GRU", 3, variant=", linear_before_reset=1"),
    "lstm": recurrent("LSTM", 4),
}

HEADS = {
    "mean": Case("a = Conv(x, taps3)\n b = ReduceMean<keepdims=0>(a, two)\n y = MatMul(b, matrix)"),
    "dense": Case(
        "a = Conv<strides=[2]>(x, taps4)\n b = Flatten(a)\n y = MatMul(b, head)",
        hop=2,
        weights={"head": noise(4 * 23, 3)},
    ),
    "deviation": Case(
        """a = Conv(x, taps3)
        mean = ReduceMean(a, two)
        apart = Sub(a, mean)
        squares = Mul(apart, apart)
        y = ReduceMean(squares, two)"""
    ),
    "attention": Case(
        "a = Conv(x, taps3)\n shares = Softmax<axis=2>(a)\n b = Mul(a, shares)\n y = ReduceSum(b, two)"
    ),
}

# With what the refusal must say.
REFUSED = {
    "backwards in time": recurrent("LSTM", 4, "bidirectional"),
    "unrolled loop": recurrent("GRU", 3),
    "as a norm over time does": Case("mean = ReduceMean(x, two)\n a = Sub(x, mean)\n y = Conv(a, taps3)"),
    "works along the time axis": Case("y = Softmax<axis=2>(x)"),
    "positional encoding": Case("y = Add(x, positions)", weights={"positions": noise(1, 4, 48)}),
    "joins tensors along time": Case("a = Relu(x)\n y = Concat<axis=2>(x, a)"),
}
