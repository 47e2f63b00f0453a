"""Which convolutions go by Winograd's method, and that they give the evaluator's results."""

import numpy as np
import pytest

from networks import Model, Network

# input shape, output channels, padding before and after
LAYERS = [
    ((1, 8, 8, 16), 8, (1, 1)),
    ((1, 9, 13, 17), 21, (1, 1)),
    ((2, 7, 11, 35), 70, (0, 0)),
    ((3, 5, 4, 16), 33, (2, 0)),
    ((1, 6, 7, 80), 48, (3, 4)),
    ((1, 30, 15, 24), 24, (0, 1)),
]


def kernels(tine, tmp_path, network, *options):
    return {layer["kernel"] for layer in Model(tine, tmp_path, network).costs(*options)["layers"]}


@pytest.mark.parametrize("target", ["host", "aarch64"])
def test_edges_remainders_and_endings(tine, verify, tmp_path, target):
    network = Network()
    for shape, channels, padding in LAYERS:
        x = network.input(*shape)
        y = network.conv(x, channels, 3, padding=padding, low=0, high=1)
        residual = network.apply("add", network.conv(x, channels, 3, padding=padding), y, result=y.shape)
        network.output(network.concat([residual, network.conv(x, 9, 3, padding=padding)], 3))
    assert kernels(tine, tmp_path, network, "--target", "aarch64") - {"copy", "loop_f32"} == {"winograd_f32"}
    verify(network.text, "--target", target, "--min-sqnr", 120, inputs=network.inputs)


def test_a_huge_pixel_spoils_only_its_own_windows(tine, tmp_path):
    network = Network(samples=1)
    x = network.input(1, 12, 12, 16)
    network.output(network.conv(x, 16, 3))
    [before] = Model(tine, tmp_path, network).outputs().values()
    network.inputs[x.name][0, 0, 5, 6, 3] = np.inf
    [after] = Model(tine, tmp_path, network).outputs().values()
    changed = (np.frombuffer(before, np.uint32) != np.frombuffer(after, np.uint32)).reshape(12, 12, 16)
    assert np.argwhere(changed.any(2)).tolist() == [[y, x] for y in (4, 5, 6) for x in (5, 6, 7)]


@pytest.mark.parametrize(
    ("shape", "window", "options"),
    [
        ((1, 4, 4, 32), {}, ["--target", "aarch64"]),
        ((1, 16, 16, 3), {}, ["--target", "aarch64"]),
        ((1, 16, 16, 32), {"stride": 2}, ["--target", "aarch64"]),
        ((1, 16, 16, 32), {"dilation": 2}, ["--target", "aarch64"]),
        ((1, 16, 16, 32), {"groups": 2}, ["--target", "aarch64"]),
        ((1, 16, 16, 32), {}, ["--target", "aarch64", "-O0"]),
        ((1, 16, 16, 32), {}, ["--target", "cortex-m55"]),
    ],
)
def test_other_layers_stay_direct(tine, tmp_path, shape, window, options):
    network = Network()
    network.output(network.conv(network.input(*shape), 32, 3, **window))
    assert "conv_f32" in kernels(tine, tmp_path, network, *options)
