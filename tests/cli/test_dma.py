"""--dma: layers in tiles through the fastest pool. Integer results must not change by a bit."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from networks import Model, Network, random_network, resnet18

SEEDS = int(os.environ.get("TINE_DMA_SEEDS", "8"))
HERE = Path(__file__).parent
INT8 = ("--precision", "int8")


def pools(fast):
    return ["--dma", "--pool", f"fast={fast}", "--pool", "slow=16M"]


@pytest.fixture
def model(tine, tmp_path):
    return lambda network, *options: Model(tine, tmp_path, network, *options)


def small_network():
    """At 8K, the first layers need bands, and the last ones slices with one left over."""
    network = Network(samples=1)
    x = network.conv(network.input(1, 32, 16, 3), 16, 3, low=0)
    x = network.apply("add", x, network.conv(x, 16, 3), result=x.shape)
    x = network.conv(network.conv(x, 40, 3, 2, low=0), 75, 3, 2, low=0)
    network.output(network.conv(network.mean(x), 201))
    return network


def test_resnet18_at_224_computes_in_256k_and_hides_its_transfers(model):
    subject = model(resnet18(224), *INT8)
    costs = subject.costs(*pools("256K"), "--target", "x86-avx2")  # the host's panels vary with the machine
    convolutions = [layer for layer in costs["layers"] if layer["macs"]]
    assert len(convolutions) >= 21 and all(layer["only_fast_memory"] for layer in convolutions)
    assert costs["dma"]["bytes"] > 11e6  # the weights alone
    assert costs["dma"]["overlapped_bytes"] >= 0.8 * costs["dma"]["bytes"]
    assert sum(layer["tiles"] for layer in costs["layers"]) > 5 * len(costs["layers"])
    assert len(costs["layers"]) < 45
    assert subject.outputs(*pools("256K")) == subject.outputs()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_networks_in_random_pools_match_the_evaluator(tine, model, seed):
    network = random_network(seed)
    target = ["host", "cortex-m55", "hexagon", "cortex-m4", "portable"][seed % 5]
    precision = network.pick(INT8, INT8, ("--precision", "int16"), ())
    subject = model(network, "--target", target, *precision)
    options = [*pools(network.pick("3K", "6K", "12K", "24K,align=64")), *network.pick([], [], ["--arena-io"])]
    result = tine("verify", subject.path, "-i", subject.data, *subject.options, *options)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("target", "precision", "fast"),
    [("cortex-m4", INT8, "8K"), ("cortex-m55", INT8, "8K"), ("hexagon", INT8, "24K"), ("host", (), "32K")],
)
def test_every_packing_runs_in_slices(model, target, precision, fast):
    subject = model(small_network(), "--target", target, *precision)
    whole, tiled = subject.costs(), subject.costs(*pools(fast))
    assert "dma" not in whole and tiled["macs"] == whole["macs"]
    assert tiled["dma"]["stage_bytes"] < 75 * 9 * 40 * (1 if precision else 4)
    assert all(layer["only_fast_memory"] for layer in tiled["layers"] if layer["macs"])
    if precision:
        assert subject.outputs(*pools(fast)) == subject.outputs()


@pytest.mark.parametrize("target", ["host", "cortex-m55"])
def test_a_float_residual_is_sliced_with_the_result(verify, target):
    network = Network()
    x = network.conv(network.input(1, 9, 5, 3), 50, 1)
    network.output(
        network.conv(network.apply("add", x, network.conv(network.conv(x, 30), 50, 3), result=x.shape), 2)
    )
    verify(network.text, *pools("20K"), "--target", target, inputs=network.inputs)


def test_only_a_transfer_around_a_kernel_counts_as_overlapped(model):
    network = Network(samples=1)
    network.output(network.apply("tanh", network.input(4, 8)))
    assert model(network).costs(*pools("64K"))["dma"] | {"stage_bytes": 0} == {
        "bytes": 256,
        "overlapped_bytes": 0,
        "transfers": 2,
        "stage_bytes": 0,
        "slow_layers": 0,
    }


def test_a_layer_without_room_runs_in_place_and_is_reported(tine, model):
    subject = model(small_network(), *INT8)
    assert subject.costs(*pools(256))["dma"]["slow_layers"] > 0
    result = tine("verify", subject.path, "-i", subject.data, *subject.options, *pools(256))
    assert result.returncode == 0, result.stderr
    text = tine("compile", subject.path, "-o", subject.folder / "out", *subject.options, *pools(256)).stdout
    assert "memory outside the pool fast" in text


def test_bench_counts_each_tiled_layer_once(tine, model):
    subject = model(small_network(), *INT8, "--target", "cortex-m55")
    result = tine("bench", subject.path, "-i", subject.data, *subject.options, *pools("8K"), "--json")
    costs = json.loads(result.stdout)
    total = sum(layer["instructions"] for layer in costs["layers"])
    assert total == pytest.approx(costs["instructions"], rel=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--dma"], "name both"),
        (["--dma", "--pool", "fast=1M"], "name both"),
        ([*pools("8K"), "--ram", "1M"], "do not combine"),
        (["--dma", "--pool", "fast=1K", "--pool", "slow=1K"], "the least that works"),
    ],
)
def test_refusals(model, options, cause):
    result = model(small_network()).compile(*options)
    assert result.returncode == 1 and cause in result.stderr


def test_the_port_gives_the_results_of_plain_copies_unless_a_wait_is_dropped(model):
    subject = model(small_network(), *INT8, "--target", "portable", "--name", "net")
    subject.costs(*pools("8K"))
    folder = subject.folder / "out"

    def run():
        includes = [
            f"-I{path}" for path in (folder, folder / "net_kernels", HERE.parents[1] / "runtime/platform")
        ]
        sources = [HERE / "api/tiled.c", folder / "net.c", folder / "net_weights.c"]
        strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
        subprocess.run(["cc", *strict, *includes, *sources, "-o", folder / "tiled"], check=True)
        return subprocess.run([folder / "tiled"], capture_output=True, text=True, check=True).stdout

    assert run() == "same results, in order\n"
    tiler = folder / "net_kernels/tiler.h"
    text = tiler.read_text()
    for wait in (
        "if (tine_is_fetched(&tiling->routes[i])) tine_await_route(tiler, &tiling->routes[i]);",
        "if (!next || !tine_is_doubled(route)) tine_await_route(tiler, route);",
    ):
        assert text.count(wait) == 1
        tiler.write_text(text.replace(wait, "{}"))
        assert run().startswith("other results")
