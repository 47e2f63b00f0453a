"""How a graph is cut into partitions, and what the report says of it."""

import pytest

from tools import output, report

XNNPACK = ["--delegate", "xnnpack"]
START = "input x: f32[2,8]\nconst w: f32[8,8] = random(1)\n"


@pytest.fixture
def delegated(tine, verify, graph_file):
    """delegated(text, *options) demands that the graph verifies, and returns its costs."""

    def check(text, *options):
        verify(text, *XNNPACK, *options)
        model = graph_file(text)
        return report(tine("compile", model, "-o", model.with_name("out"), *XNNPACK, *options, "--json"))

    return check


def sizes(costs):
    return [partition["nodes"] for partition in costs["delegate"]["partitions"]]


def boundaries(costs):
    return [(node["operation"], node.get("holds_up")) for node in costs["delegate"]["refusals"]]


def test_a_path_that_leaves_and_returns_splits_a_group(delegated):
    costs = delegated(START + "a = dense(x, w)\nb = tanh(a)\nc = mul(a, b)\noutput c = c\n")
    assert sizes(costs) == [1, 1] and boundaries(costs) == [("tanh", 1)]
    assert costs["partitions"] == 2 and costs["macs"] == costs["float_macs"] == 128


def test_nodes_beside_the_path_split_nothing(delegated):
    costs = delegated(
        START + "a = dense(x, w)\nside = tanh(a)\nearly = cos(x)\nb = mul(a, early)\nc = sigmoid(b)\n"
        "output side = side\noutput c = c\n"
    )
    assert sizes(costs) == [3] and boundaries(costs) == [("cos", None), ("tanh", None)]


def test_branches_share_their_partitions(delegated):
    branches = "".join(
        f"a{i} = {first}(x)\nb{i} = tanh(a{i})\nc{i} = dense(b{i}, w)\noutput c{i} = c{i}\n"
        for i, first in enumerate(["abs", "sigmoid", "floor"])
    )
    costs = delegated(START + branches + "aside = cos(a0)\noutput aside = aside\n")
    assert sizes(costs) == [3, 3] and boundaries(costs) == [("tanh", 1)] * 3 + [("cos", None)]
    assert costs["weight_bytes"] < 2 * 256, "shared weights are stored once"


def test_a_reshape_is_taken_only_between_delegated_nodes(delegated):
    costs = delegated(
        "input x: f32[16]\nconst w: f32[8,8] = random(1)\na = reshape(x) shape=[2,8]\nb = dense(a, w)\n"
        "c = reshape(b) shape=[4,4]\nd = softmax(c)\ne = reshape(d) shape=[16]\noutput e = e\n"
    )
    assert sizes(costs) == [3]
    assert {"operation": "reshape", "delegated": 1, "other": 2} in costs["delegate"]["operators"]


@pytest.mark.parametrize("options", [[], ["--arena-io"], ["-O0"], ["--target", "portable"]], ids=" ".join)
def test_state_and_outputs_that_are_read_again(delegated, options):
    text = START + (
        "state h: f32[2,8] = random(2)\na = dense(h, w)\nb = add(a, x)\nc = sigmoid(b)\nnext h = c\n"
        "both = concat(b, c) axis=0\noutput a = a\noutput again = a\noutput both = both\noutput old = h\n"
    )
    assert delegated(text, *options)["partitions"] == 1


def test_a_conversion_alone_is_no_partition(delegated):
    costs = delegated(
        "input x: f32[8,2]\na = quantize(x) output=(0.01,0)\nb = transpose(a) order=[1,0]\n"
        "c = integer_add(b, b) output=(0.02,0)\nd = dequantize(c)\noutput d = d\n",
        "-O0",
    )
    assert sizes(costs) == [2] and costs["casts"] == 1
    assert "only converts" in costs["delegate"]["refusals"][0]["reason"]


def test_a_delegate_may_take_nothing(tine, delegated, tmp_path):
    assert delegated("input x: f32[4]\ny = tanh(x)\noutput y = y\n")["partitions"] == 0
    assert "model_release" in (tmp_path / "out/model.h").read_text()


def test_the_text_names_partitions_boundaries_and_reasons(tine, graph_file, tmp_path):
    model = graph_file(START + "a = dense(x, w)\nb = concat(a, x) axis=0\nc = softmax(b)\noutput c = c\n")
    rows = [line.split() for line in output(tine("bench", model, *XNNPACK)).splitlines()]
    assert ["1", "1", "c", "f32", "concat"] in rows
    assert ["concat", "0", "1"] in rows and ["dense", "1", "0"] in rows
    assert ["concat", "1", "b", "this", "XNNPACK", "cannot", "concatenate"] in rows
