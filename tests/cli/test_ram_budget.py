"""--ram: chains of layers in bands of rows. Integer results must not change by a bit."""

import json
import os
import re

import pytest

from networks import Model, Network, mobilenet_v2, random_network

SEEDS = int(os.environ.get("TINE_BUDGET_SEEDS", "12"))


@pytest.fixture
def model(tine, tmp_path):
    return lambda network, *options: Model(tine, tmp_path, network, *options)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_networks_under_random_budgets_and_pools_match_the_evaluator(tine, model, seed):
    network = random_network(seed)
    target = ["host", "cortex-m55", "portable", "cortex-m4", "host", "hexagon"][seed % 6]
    precision = network.pick(["--precision", "int8"], ["--precision", "int8"], ["--precision", "int16"], [])
    subject = model(network, "--target", target, *precision)
    most = subject.costs("--arena-io")["ram_bytes"]
    pools = network.pick([], [], ["--pool", f"fast={most // 8}", "--pool", f"slow={2 * most}"])
    least = subject.least_ram(*pools)
    options = ["--ram", int(least + max(most - least, 0) * network.pick(0, 0.1, 0.4, 0.8)), *pools]
    assert subject.costs(*options)["ram_bytes"] <= options[1]
    result = tine("verify", subject.path, "-i", subject.data, *subject.options, *options)
    assert result.returncode == 0, result.stderr


def residual_network():
    network = Network()
    x = network.conv(network.input(1, 32, 16, 1), 24, 3, low=0)
    x = network.apply("add", x, network.conv(network.conv(x, 24, 3, groups=24, low=0), 24), result=x.shape)
    network.output(network.conv(network.global_pool(x), 5))
    return network


def test_a_chain_takes_in_a_residual_and_the_pooling_without_recomputing(model):
    subject = model(residual_network(), "--precision", "int8", "--io", "quantized", "--target", "portable")
    whole, banded = subject.costs(), subject.costs("--ram", "6K")
    assert banded["ram_bytes"] <= 6 * 1024 < 32 * 16 * 24
    assert banded["macs"] == whole["macs"]
    assert [layer.get("chain") for layer in banded["layers"][:5]] == [0] * 5
    assert subject.outputs("--ram", "6K") == subject.outputs()


def test_only_as_much_changes_as_the_budget_needs(model):
    subject = model(residual_network(), "--precision", "int8")
    plain, inside = subject.costs(), subject.costs("--arena-io")
    assert inside["ram_bytes"] < plain["ram_bytes"]
    assert subject.costs("--ram", plain["ram_bytes"]) == plain
    assert subject.costs("--ram", inside["ram_bytes"]) == inside
    assert "--arena-io" in subject.compile("--ram", inside["ram_bytes"]).stderr


def test_a_refusal_names_the_least_size_and_what_fills_it(model):
    subject = model(residual_network(), "--precision", "int8", "--io", "quantized")
    least = subject.least_ram()
    assert subject.costs("--ram", least)["ram_bytes"] <= least
    refusal = subject.compile("--ram", least - 1)
    assert refusal.returncode == 1
    assert re.search(rf"--ram {least}:.*the result of v\d+ \(\d+ bytes\)", refusal.stderr)


def test_bench_adds_up_the_bands_of_each_layer(tine, model):
    subject = model(residual_network(), "--precision", "int8", "--target", "cortex-m55")
    result = tine("bench", subject.path, "-i", subject.data, *subject.options, "--ram", "8K", "--json")
    costs = json.loads(result.stdout)
    assert any("chain" in layer for layer in costs["layers"])
    assert sum(layer["instructions"] for layer in costs["layers"]) == pytest.approx(
        costs["instructions"], rel=0.1
    )


def test_mobilenet_v2_at_224_fits_in_320k(model):
    subject = model(mobilenet_v2(224), "--precision", "int8", "--io", "quantized", "--target", "cortex-m55")
    assert subject.costs("--ram", "320K")["ram_bytes"] <= 320 * 1024
