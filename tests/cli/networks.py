"""Convolutional networks as text graphs: random ones, and two with well-known shapes."""

import json
import math
import re

import numpy as np

from graphs import Graph


class Network(Graph):
    """Tensors are channels-last, with one or two spatial axes."""

    def pick(self, *choices):
        return choices[self.numbers.integers(len(choices))]

    def window(self, x, size, stride, dilation, before, after):
        reach = (size - 1) * dilation + 1
        sizes = [(length + before + after - reach) // stride + 1 for length in x.shape[1:-1]]
        lists = {"stride": stride, "dilation": dilation, "before": before, "after": after}
        return sizes, {name: [number] * len(sizes) for name, number in lists.items()}

    def conv(self, x, channels, size=1, stride=1, dilation=1, groups=1, padding=None, **clamp):
        same = (size - 1) * dilation // 2
        sizes, window = self.window(x, size, stride, dilation, *(padding or (same, same)))
        depth = size ** len(sizes) * x.shape[-1] // groups
        weights = self.constant(
            channels, *[size] * len(sizes), x.shape[-1] // groups, bound=2 / math.sqrt(depth)
        )
        result = (x.shape[0], *sizes, channels)
        bias = self.constant(channels, bound=0.2)
        return self.apply("conv", x, weights, bias, groups=groups, result=result, **window, **clamp)

    def pool(self, operator, x, size, stride):
        sizes, window = self.window(x, size, stride, 1, size // 2, (size - 1) // 2)
        return self.apply(
            operator, x, size=[size] * len(sizes), result=(x.shape[0], *sizes, x.shape[-1]), **window
        )

    def mean(self, x):
        spatial = len(x.shape) - 2
        result = (x.shape[0], *[1] * spatial, x.shape[-1])
        return self.apply("mean", x, axes=2 ** (spatial + 1) - 2, result=result)

    def global_pool(self, x):
        _, window = self.window(x, 1, 1, 1, 0, 0)
        result = (x.shape[0], *[1] * (len(x.shape) - 2), x.shape[-1])
        return self.apply("average_pool", x, size=x.shape[1:-1], result=result, **window)

    def same_size_layer(self, x, channels):
        depthwise = self.pick(False, True) and channels == x.shape[-1]
        clamp = self.pick({}, {"low": 0})
        return self.conv(
            x, channels, self.pick(1, 3, 3, 5), 1, self.pick(1, 1, 2), channels if depthwise else 1, **clamp
        )

    def random_block(self, x):
        channels, own = self.pick(4, 8, 13, 24), x.shape[-1]
        kind = self.pick(
            "plain", "plain", "strided", "residual", "concat", "gate", "table", "pool", "pad", "excite"
        )
        if kind == "plain" or min(x.shape[1:-1]) < 6:
            return self.same_size_layer(x, self.pick(channels, own))
        if kind == "strided":
            return self.conv(
                x, channels, self.pick(1, 2, 3), 2, padding=self.pick((0, 0), (0, 1), (2, 1)), low=0
            )
        if kind == "residual":
            return self.apply(
                "add", x, self.same_size_layer(self.same_size_layer(x, channels), own), result=x.shape
            )
        if kind == "concat":
            return self.concat(
                [self.same_size_layer(x, channels), self.same_size_layer(x, 4)], len(x.shape) - 1
            )
        if kind in ("gate", "excite"):
            gate = self.conv(self.mean(x) if kind == "excite" else x, own)
            return self.apply("mul", x, self.apply("sigmoid", gate, result=gate.shape), result=x.shape)
        if kind == "table":
            return self.apply("tanh", x, result=x.shape)
        if kind == "pad":
            margin = [0, 1, *[0] * (len(x.shape) - 2)]
            result = (x.shape[0], x.shape[1] + 2, *x.shape[2:])
            return self.apply("pad", x, before=margin, after=margin, value=0.5, result=result)
        return self.pool(self.pick("max_pool", "average_pool"), x, self.pick(2, 3), self.pick(1, 2))


def random_network(seed):
    network = Network(seed)
    sizes = network.pick((24, 14), (33, 9), (17, 20), (150,))
    if network.pick(False, True):
        x = network.input(1, *sizes, 3)
    else:
        x = network.transpose(network.input(1, 2, *sizes), (0, *range(2, len(sizes) + 2), 1))
    x = network.conv(x, 16, 3, low=0)
    for _ in range(network.numbers.integers(2, 7)):
        x = network.random_block(x)
        if network.numbers.random() < 0.1:
            network.output(network.conv(x, 1))
    network.output(network.conv(network.pick(network.mean, network.global_pool, lambda same: same)(x), 2))
    return network


def mobilenet_v2(size):
    """Channels-first, as PyTorch's takes its input."""
    network = Network(samples=1)
    x = network.conv(
        network.transpose(network.input(1, 3, size, size), (0, 2, 3, 1)), 32, 3, 2, low=0, high=6
    )
    stages = [
        (1, 16, 1, 1),
        (6, 24, 2, 2),
        (6, 32, 3, 2),
        (6, 64, 4, 2),
        (6, 96, 3, 1),
        (6, 160, 3, 2),
        (6, 320, 1, 1),
    ]
    for expansion, channels, repeats, stride in stages:
        for repeat in range(repeats):
            wide = x.shape[-1] * expansion
            y = network.conv(x, wide, low=0, high=6) if expansion > 1 else x
            y = network.conv(
                network.conv(y, wide, 3, 1 if repeat else stride, groups=wide, low=0, high=6), channels
            )
            x = network.apply("add", x, y, result=x.shape) if repeat else y
    network.output(network.conv(network.mean(network.conv(x, 1280, low=0, high=6)), 1000))
    return network


def resnet18(size):
    network = Network(samples=1)
    x = network.conv(network.transpose(network.input(1, 3, size, size), (0, 2, 3, 1)), 64, 7, 2, low=0)
    x = network.pool("max_pool", x, 3, 2)
    for channels in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = channels // x.shape[-1]
        y = network.conv(network.conv(x, channels, 3, stride, low=0), channels, 3)
        y = network.apply("add", y, x if stride == 1 else network.conv(x, channels, 1, 2), result=y.shape)
        x = network.apply("clamp", y, 0, 1000, result=y.shape)
    network.output(network.conv(network.mean(x), 1000))
    return network


class Model:
    """A network in a folder, and the commands on it."""

    def __init__(self, tine, folder, network, *options):
        self.tine, self.folder = tine, folder
        self.path, self.data = folder / "network.txt", folder / "data.npz"
        self.path.write_text(network.text)
        np.savez(self.data, **network.inputs)
        self.options = [*options, *(["--calibrate", self.data] if "--precision" in options else [])]

    def compile(self, *options):
        return self.tine("compile", self.path, "-o", self.folder / "out", "--json", *self.options, *options)

    def costs(self, *options):
        result = self.compile(*options)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def least_ram(self, *options):
        return int(
            re.search(r"least that works is --ram (\d+)", self.compile("--ram", 1, *options).stderr)[1]
        )

    def outputs(self, *options):
        path = self.folder / "results.npz"
        result = self.tine("run", self.path, "-i", self.data, "-o", path, *self.options, *options)
        assert result.returncode == 0, result.stderr
        return {name: array.tobytes() for name, array in np.load(path).items()}
