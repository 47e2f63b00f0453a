"""Random stacks of layers, streamed on another length than the exported one, against the whole model."""

import os

import numpy as np
import pytest

from tools import output, report

SEEDS = range(int(os.environ.get("TINE_STREAM_SEEDS", 12)))
CHANNELS = 2


class Stack:
    """Its text has the same layers for any length, given the same seed."""

    def __init__(self, seed, length):
        self.numbers = np.random.default_rng(seed)
        self.lines = [f"input x: f32[1,{length},{CHANNELS}]"]
        self.length = length
        x = "x"
        for _ in range(self.pick(2, 6)):
            layers = [
                self.conv,
                self.conv,
                self.pool,
                self.pad,
                self.crop,
                self.residual,
                self.mirror,
                self.rnn,
            ]
            x = layers[self.pick(0, len(layers) - 1)](x)
        self.text = "\n".join([*self.lines, f"output y = {x}"])

    def pick(self, low, high):
        return int(self.numbers.integers(low, high + 1))

    def define(self, statement):
        self.lines.append(f"v{len(self.lines)} = {statement}")
        return f"v{len(self.lines) - 1}"

    def constant(self, *shape):
        self.lines.append(f"const v{len(self.lines)}: f32{list(shape)} = random({len(self.lines)})")
        return f"v{len(self.lines) - 1}"

    def window(self, size, stride, dilation, before, after):
        self.length = (self.length + before + after - (size - 1) * dilation - 1) // stride + 1
        return f"stride=[{stride}] dilation=[{dilation}] before=[{before}] after=[{after}]"

    def conv(self, x):
        size = self.pick(1, 4)
        window = self.window(size, self.pick(1, 2), self.pick(1, 3), self.pick(0, 5), self.pick(0, 5))
        return self.define(
            f"conv({x}, {self.constant(CHANNELS, size, CHANNELS)}, {self.constant(CHANNELS)}) {window}"
        )

    def pool(self, x):
        size = self.pick(2, 4)
        window = self.window(size, self.pick(1, 3), 1, self.pick(0, size - 1), self.pick(0, size - 1))
        return self.define(f"{['max', 'average'][self.pick(0, 1)]}_pool({x}) size=[{size}] {window}")

    def pad(self, x):
        before, after = self.pick(0, 4), self.pick(0, 4)
        self.length += before + after
        return self.define(f"pad({x}) before=[0,{before},0] after=[0,{after},0] value={self.pick(0, 1)}")

    def crop(self, x):
        start = self.pick(0, 3)
        self.length -= start + self.pick(0, 3)
        return self.define(f"slice({x}) axis=1 start={start} count={self.length}")

    def residual(self, x):
        size, dilation = self.pick(2, 4), self.pick(1, 3)
        before = self.pick(0, (size - 1) * dilation)
        window = self.window(size, 1, dilation, before, (size - 1) * dilation - before)
        return self.define(
            f"add({x}, {self.define(f'conv({x}, {self.constant(CHANNELS, size, CHANNELS)}) {window}')})"
        )

    def mirror(self, x):
        if any("concat" in line for line in self.lines):  # two may be merged into what is no padding
            return self.conv(x)
        before, after = self.pick(1, 3), self.pick(1, 3)
        head = self.define(f"slice({x}) axis=1 start={before} count={before} step=-1")
        tail = self.define(f"slice({x}) axis=1 start={self.length - 2} count={after} step=-1")
        self.length += before + after
        return self.define(f"concat({head}, {x}, {tail}) axis=1")

    def rnn(self, x):
        steps = self.define(f"transpose({x}) order=[1,0,2]")
        hidden = self.define(
            f"rnn({steps}, {self.constant(1, CHANNELS)}, {self.constant(CHANNELS, CHANNELS)})"
        )
        return self.define(f"transpose({hidden}) order=[1,0,2]")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_stack(tine, graph_file, arrays_file, tmp_path, seed):
    numbers = np.random.default_rng([seed, 1])
    exported, length = 1500, int(numbers.integers(1000, 1100))
    model = graph_file(Stack(seed, exported).text, "exported")
    compiled = tine("compile", model, "--stream", 1, "-o", tmp_path / "c", "--json")
    hop = report(compiled)["stream"]["hop"]
    if "by whole hops" in compiled.stderr:
        length += (exported - length) % hop
    inputs = arrays_file(x=numbers.standard_normal((1, length, CHANNELS), np.float32))
    frames = f"1:{hop * numbers.choice([1, 1, 2, 7])}"
    output(tine("run", model, "--stream", frames, "-i", inputs, "-o", tmp_path / "streamed.npy"))
    output(tine("run", graph_file(Stack(seed, length).text), "-i", inputs, "-o", tmp_path / "whole.npy"))
    streamed, whole = np.load(tmp_path / "streamed.npy"), np.load(tmp_path / "whole.npy")
    assert streamed.shape == whole.shape
    np.testing.assert_allclose(streamed, whole, atol=1e-3, rtol=1e-4)
