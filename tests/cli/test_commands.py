"""The commands' contract: exit status, JSON, verdicts, measurements and tools."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from graphs import Graph
from tools import API, output, refusal, report, script

ROOT = Path(__file__).parents[2]
DIGITS = ROOT / "examples" / "digits"
TOTAL, TWICE = API / "total.txt", API / "twice.txt"
COMMANDS = ["compile", "run", "verify", "bench", "inspect", "targets"]
COMMANDS += [
    f"device {name}"
    for name in ("ping", "status", "log", "load", "unload", "infer", "reset", "serve", "sources")
]
COSTS = [
    "macs",
    "weight_bytes",
    "arena_bytes",
    "arena_lower_bound_bytes",
    "state_bytes",
    "ram_bytes",
    "nodes",
    "float_nodes",
    "portable_nodes",
    "casts",
    "partitions",
    "layers",
]
PORTABLE = ["--target", "portable"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compile"], "name the model"),
        (["compile", TWICE], "-o DIR"),
        (["compile", TWICE, "-o"], "-o needs DIR"),
        (["compile", TWICE, TOTAL, "-o", "folder"], "unexpected argument"),
        (["compile", TWICE, "-o", "folder", "--fast"], "no option --fast"),
        (["compile", TWICE, "-o", "folder", "--target", "z80"], "host, portable"),
        (["compile", TWICE, "-o", "folder", "--name", "my-model"], "--name my_model"),
        (["compile", TWICE, "-o", "folder", "--io", "quantized", "--precision", "f32"], "needs --precision"),
        (["run", TWICE, "-o", "outputs.csv"], ".npz, .npy, .bin or .wav"),
        (["verify", TWICE, "--min-sqnr", "loud"], "decibels"),
        (["inspect", TWICE, "--shape", "x=1,2"], "as in audio=1x16000"),
        (["targets", "--json=yes"], "takes no value"),
    ],
)
def test_wrong_usage_exits_with_2(tine, tmp_path, arguments, cause):
    assert cause in refusal(tine(*arguments, cwd=tmp_path), status=2)
    assert list(tmp_path.iterdir()) == []


def test_help_and_version(tine):
    assert (tine().returncode, tine("fly").returncode) == (2, 2)
    assert re.findall(r"^  tine ((?:device )?\w+)", output(tine("--help")), re.MULTILINE) == COMMANDS
    assert re.fullmatch(r"tine \d+\.\d+\.\d+\n", output(tine("--version")))


def test_the_manual_has_every_option(tine):
    helps = "".join(output(tine(*command.split(), "--help")) for command in COMMANDS)
    options = set(re.findall(r"^  (-[\w-]+)", helps, re.MULTILINE))
    assert options == set(
        re.findall(r"^\| `(-[\w-]+)", (ROOT / "docs/commands.md").read_text(), re.MULTILINE)
    )


@pytest.mark.parametrize("command", ["compile", "run", "verify", "bench", "inspect"])
def test_bad_model_files_get_one_line(tine, tmp_path, command):
    whole = (DIGITS / "digits.pt2").read_bytes()
    (tmp_path / "empty.pt2").touch()
    (tmp_path / "cut.pt2").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "folder.pt2").mkdir()
    causes = {"missing": "No such file", "empty": "is empty", "cut": "cut off", "folder": "is a folder"}
    for name, cause in causes.items():
        result = tine(command, f"{name}.pt2", "--json", *["-o", "out"] * (command == "compile"), cwd=tmp_path)
        assert re.search(f"{name}.pt2.*{cause}", refusal(result))
        assert result.stdout == ""
    assert not (tmp_path / "out").exists()


def test_compile_reports_what_the_header_states(tine, tmp_path):
    costs = report(tine("compile", TOTAL, "-o", tmp_path, "--json", *PORTABLE))
    assert set(COSTS) <= set(costs)
    assert (costs["macs"], costs["state_bytes"], costs["casts"], costs["partitions"]) == (16, 16, 0, 0)
    assert costs["nodes"] == costs["float_nodes"] == costs["portable_nodes"] == 2
    assert costs["ram_bytes"] == costs["arena_bytes"] + costs["state_bytes"] + 16 + 8 + 4 + 16
    assert costs["weight_bytes"] == (tmp_path / "total_weights.c.bin").stat().st_size
    stated = dict(re.findall(r"#define TOTAL_(\w+) (\d+)\n", (tmp_path / "total.h").read_text()))
    assert [int(stated[key.upper()]) for key in COSTS[1:3]] == [costs["weight_bytes"], costs["arena_bytes"]]
    assert int(stated["LAYER_COUNT"]) == len(costs["layers"])


def test_a_chain_of_layers_needs_only_its_largest_pair(tine, graph_file, tmp_path):
    graph = Graph()
    x = graph.input(1, 256)
    for width in [64, 128, 32, 96, 16]:
        x = graph.apply("dense", x, graph.constant(width, x.shape[1]), low=0, result=(1, width))
    graph.output(x)
    model = graph_file(graph.text)
    apart = report(tine("compile", model, "-o", tmp_path / "folder", "--json", *PORTABLE))
    inside = report(tine("compile", model, "-o", tmp_path / "folder", "--json", "--arena-io", *PORTABLE))
    assert apart["arena_bytes"] == apart["arena_lower_bound_bytes"] == 4 * (64 + 128)
    assert inside["arena_bytes"] == inside["ram_bytes"] == 4 * (256 + 64)


def test_results_go_straight_to_where_they_are_needed(tine, graph_file, tmp_path):
    graph = Graph()
    x, cache = graph.input(1, 8), graph.state(50, 16)
    halves = [
        graph.apply("dense", x, graph.constant(8, 8), result=(1, 8)),
        graph.apply("tanh", x, result=(1, 8)),
    ]
    row = graph.concat(halves, 1)
    graph.next(cache, updated := graph.apply("put", cache, graph.indices(1, size=50), row, axis=0))
    graph.output(row)
    graph.output(graph.apply("sum", updated, axes=1))
    costs = report(tine("compile", graph_file(graph.text), "-o", tmp_path / "folder", "--json"))
    assert [layer["operation"] for layer in costs["layers"]] == ["dense", "tanh", "put", "sum"]
    assert costs["arena_bytes"] == 0


def test_inspect_lists_ports_and_state(tine):
    model = report(tine("inspect", TOTAL, "--json"))
    assert model["inputs"][1] == {"name": "position", "type": "i64", "shape": [1]}
    assert [port["name"] for port in model["outputs"] + model["state"]] == ["picked", "sum", "total"]
    assert model["problems"] == []
    assert re.search(r"state +total +f32\[1,4\]", output(tine("inspect", TOTAL)))


def test_bench_times_the_host(tine):
    costs = report(tine("bench", TOTAL, "--json", *PORTABLE))
    assert {*COSTS, "median_ms"} <= set(costs) and "instructions" not in costs
    assert costs["code_bytes"] > 0 and "stack_bytes" in costs
    assert all("median_ms" in layer for layer in costs["layers"])


@pytest.fixture
def convolutional(graph_file, arrays_file):
    """The arguments that quantize a small network of the usual int8 layers."""
    graph = Graph(samples=1)
    window = {"stride": [1, 1], "dilation": [1, 1], "before": [1, 1], "after": [1, 1]}
    x = graph.apply("conv", graph.input(1, 8, 8, 32), graph.constant(128, 3, 3, 32), **window, low=0)
    y = graph.apply("conv", x, graph.constant(128, 3, 3, 1), graph.constant(128), **window, groups=128)
    y = graph.apply("add", x, graph.apply("dense", y, graph.constant(128, 128, bound=0.1)))
    graph.output(graph.apply("dense", graph.apply("mean", y, axes=6), graph.constant(37, 128)))
    graph.output(graph.apply("max_pool", y, size=[3, 3], **window))
    data = arrays_file(**graph.inputs)
    return [graph_file(graph.text), "-i", data, "--precision", "int8", "--calibrate", data]


def test_hvx_needs_ten_times_fewer_packets(tine, convolutional):
    tuned = report(tine("bench", *convolutional, "--target", "hexagon", "--json"))
    plain = report(tine("bench", *convolutional, "--target", "hexagon", "--json", "--kernels", "portable"))
    assert 0 < 10 * tuned["instructions"] <= plain["instructions"]
    assert (tuned["portable_nodes"], plain["portable_nodes"]) == (0, plain["nodes"])
    assert (tuned["float_nodes"], tuned["casts"]) == (0, 3)
    assert sum(layer["instructions"] for layer in tuned["layers"]) == pytest.approx(
        tuned["instructions"], rel=0.05
    )
    assert 0 < tuned["stack_bytes"] < 8192 and "median_ms" not in tuned


def test_int8_gives_the_same_bytes_on_every_target(tine, convolutional):
    host, portable, hexagon = (
        report(tine("run", *convolutional, "--io", "quantized", "--target", target, "--json"))["outputs"]
        for target in ["host", "portable", "hexagon"]
    )
    assert host == portable == hexagon
    assert host[1]["type"] == "i8" and len(set(host[1]["values"])) > 50


def test_verify_holds_int8_to_the_quantized_graph_and_the_decibels_asked(tine, convolutional):
    result = tine("verify", *convolutional, "--min-sqnr", 60, "--json", *PORTABLE)
    assert "quantization loses this" in refusal(result)
    outputs = json.loads(result.stdout)["outputs"]
    assert all(each["equals_quantized_graph"] and 25 < each["sqnr_db"] < 60 for each in outputs)


def test_verify_compares_with_the_answers_in_the_file(tine, arrays_file):
    right = arrays_file("right", x=[[1.0, 2.0]], output_0=[[2.0, 4.0]])
    verdict = report(tine("verify", TWICE, "-i", right, "--json", *PORTABLE))
    assert verdict["passed"] and verdict["outputs"][0]["identical"] and "answers" in verdict["reference"]
    near = arrays_file("near", x=[[1.0, 2.0]], output_0=[[2.0, 4.01]])
    assert re.search(
        "y reaches 53.0 dB.* 70 .*check that the answers",
        refusal(tine("verify", TWICE, "-i", near, *PORTABLE)),
    )
    assert "Verified" in output(tine("verify", TWICE, "-i", near, "--min-sqnr", 50, *PORTABLE))


@pytest.mark.parametrize(
    ("answer", "cause"), [([2.0, np.nan], "-inf dB"), ([2.0, 4.0, 6.0], "the shape [3]")]
)
def test_verify_rejects_answers_that_cannot_match(tine, arrays_file, answer, cause):
    assert cause in refusal(
        tine("verify", TWICE, "-i", arrays_file(x=[[1.0, 2.0]], output_0=answer), *PORTABLE)
    )


@pytest.mark.parametrize("options", [[], ["--arena-io"]], ids=["plain", "arena-io"])
def test_verify_names_the_first_wrong_layer(tine, graph_file, tmp_path, options):
    graph = Graph()
    x = graph.apply("dense", graph.input(2, 5), graph.constant(4, 5))
    graph.output(graph.apply("dense", graph.apply("softmax", x), graph.constant(3, 4)))
    spoil = r"""for word; do case $word in */model.c)
        sed -i.old 's|1.0F / tine_sum|1.1F / tine_sum|' "${word%.c}_kernels/softmax_float.h";; esac; done
        exec cc "$@" """
    result = tine(
        "verify", graph_file(graph.text), *PORTABLE, *options, env={"CC": script(tmp_path / "cc", spoil)}
    )
    assert result.returncode == 1
    assert re.search(r"first layer that goes wrong is 1 \(.*softmax", result.stderr)


@pytest.mark.parametrize(
    ("command", "target"), [("run", "hexagon"), ("verify", "portable"), ("bench", "portable")]
)
def test_an_index_out_of_range_is_an_error(tine, arrays_file, command, target):
    inputs = arrays_file(x=np.zeros((3, 1, 4)), position=[[0], [2**32], [1]])
    assert "sample 1: an index is out of range" in refusal(
        tine(command, TOTAL, "-i", inputs, "--target", target)
    )


def test_hexagon_code_may_be_optimised_for_size(tine, graph_file, tmp_path):
    model = graph_file("input x: f32[5]\ny = div(3, x)\noutput y = y\n")
    tools = {"TINE_HEXAGON_CC": script(tmp_path / "cc", 'exec clang-19 "$@" -Os')}
    assert "Verified" in output(tine("verify", model, "--target", "hexagon", env=tools))


def test_missing_tools_are_named_with_their_packages(tine, tmp_path):
    bare = {"PATH": tmp_path, "CC": ""}
    assert refusal(tine("run", TWICE, env=bare)).endswith("apt-get install gcc")
    message = refusal(tine("bench", TWICE, "--target", "hexagon", env=bare))
    assert message.endswith("apt-get install clang-19 lld-19 qemu-user")
    assert "CC names nowhere" in refusal(tine("run", TWICE, env={"CC": "nowhere"}))
    assert not any(target["installed"] for target in report(tine("targets", "--json", env=bare))["targets"])
    assert "Wrote" in output(tine("compile", TWICE, "--target", "hexagon", "-o", tmp_path, env=bare))


def test_targets_say_what_is_installed(tine):
    targets = {target["name"]: target for target in report(tine("targets", "--json"))["targets"]}
    assert all(
        targets[name]["installed"] and targets[name]["tested"] for name in ["host", "portable", "hexagon"]
    )
    assert targets["hexagon"]["emulated"] and not targets["host"]["emulated"]


@pytest.mark.parametrize(
    ("compiler", "status"),
    [('exec cc "$@"', 0), ("exit 3", 1), ("kill -TERM $PPID", -15)],
    ids=["done", "failed", "killed"],
)
def test_no_temporary_folder_is_left(tine, tmp_path, compiler, status):
    (temporary := tmp_path / "some where").mkdir()
    result = tine("run", TWICE, *PORTABLE, env={"TMPDIR": temporary, "CC": script(tmp_path / "cc", compiler)})
    assert result.returncode == status
    assert list(temporary.iterdir()) == []
