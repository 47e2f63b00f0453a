"""Quantized values in text graphs, and how far an integer operator's results are from the real ones."""

from typing import NamedTuple

import numpy as np

TARGETS = ["host", "portable", "hexagon", "cortex-m55", "hifi4"]
EXACTLY = ("--min-sqnr", 1000)


class Encoding(NamedTuple):
    bits: int
    scale: float
    zero_point: int = 0

    @classmethod
    def holding(cls, real, bits):
        low, high = min(np.min(real), 0), max(np.max(real), 1e-30)
        if bits == 16:
            return cls(16, float(np.float32(max(-low, high) / 32767)))
        scale = float(np.float32((high - low) / 255))
        return cls(8, scale, round(-128 - low / scale))

    @property
    def text(self):
        return f"i{self.bits}({self.scale!r},{self.zero_point})"

    def clip(self, stored):
        return np.clip(stored, -(2 ** (self.bits - 1)), 2 ** (self.bits - 1) - 1)

    def store(self, real):
        return self.clip(np.rint(real / self.scale) + self.zero_point)

    def real(self, stored):
        return (stored - np.float64(self.zero_point)) * self.scale


class Cases:
    """Outputs of a graph with one sample, each with the real numbers that it should stand for."""

    def __init__(self, graph):
        self.graph = graph
        self.expected = []

    def input(self, stored, encoding):
        value = self.graph.given(np.asarray(stored).astype(f"int{encoding.bits}"))
        self.graph.lines[-1] += f"({encoding.scale!r},{encoding.zero_point})"
        return value

    def constant(self, array, kind="f32"):
        shape, numbers = list(array.shape), array.ravel().tolist()
        return self.graph.define(shape, f"const {{}}: {kind}{shape} = {numbers}")

    def expect(self, value, encoding, real, steps):
        """`steps` is the error allowed beyond the output's own rounding."""
        self.graph.output(value)
        self.expected.append((encoding.clip(real / encoding.scale + encoding.zero_point), steps))

    def check_accuracy(self, tine, graph_file, arrays_file):
        model, inputs = graph_file(self.graph.text), arrays_file(**self.graph.inputs)
        path = model.with_name("results.npz")
        result = tine("run", model, "-i", inputs, "-o", path)
        assert result.returncode == 0, result.stderr
        with np.load(path) as results:
            for index, (stored, steps) in enumerate(self.expected):
                assert np.abs(results[f"output_{index}"] - stored).max() <= 0.5 + steps, f"output {index}"
