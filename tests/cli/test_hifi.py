"""The HiFi targets, through the stand-in for Cadence's NN library."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import float_cases
import hifi_cases
from graphs import Graph
from networks import Model, Network, random_network
from steps import EXACTLY
from tools import API, STRICT, call, output, refusal, report, script

STAND_IN = Path(__file__).parents[2] / "runtime" / "stand_ins" / "hifi"
INT8 = ("--precision", "int8")
PRECISIONS = {"f32": ("--min-sqnr", 100), "int8": INT8, "int16": ("--precision", "int16")}
PLACES = {"hifi4": ["hifi4"], "hifi5": ["hifi5"], "xtensa": ["hifi4", "--xtensa"]}


@pytest.fixture
def model(tine, tmp_path):
    return lambda network, *options: Model(tine, tmp_path, network, *options)


def verified(subject, *options, env=None):
    return subject.tine("verify", subject.path, "-i", subject.data, *subject.options, *options, env=env)


def kernels(costs):
    return {layer["kernel"] for layer in costs["layers"]}


def built(*cases):
    graph = Graph()
    for add_cases in cases:
        add_cases(graph)
    return graph


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("precision", PRECISIONS)
def test_layers_equal_the_evaluator(model, precision, place):
    subject = model(hifi_cases.layers(), "--target", *PLACES[place], *PRECISIONS[precision])
    assert "stand-in" in output(verified(subject))


@pytest.mark.parametrize("target", ["hifi1", "hifi5"])
@pytest.mark.parametrize(
    ("precision", "suffix", "more"),
    [
        ((), "f32", {"patches_f32", "dilated_depthwise_f32", "softmax_f32"}),
        (INT8, "s8", {"patches_s8", "dilated_depthwise_s8", "total_s8", "greatest_s8", "quantize"}),
        (("--precision", "int16"), "s16", {"patches_wide", "total_s16", "greatest_s16", "dequantize_s16"}),
    ],
)
def test_each_layer_gets_the_library_s_own_form(model, target, precision, suffix, more):
    costs = model(hifi_cases.layers(), "--target", target, *precision).costs()
    forms = {f"{name}_{suffix}" for name in ["dense", "conv", "depthwise", "max_pool", "average_pool"]}
    assert kernels(costs) >= {f"hifi_{name}" for name in forms | more}
    left = [layer for layer in costs["layers"] if layer["macs"] and "why_not_library" in layer]
    assert costs["tuned_macs"] == costs["macs"] - sum(layer["macs"] for layer in left)
    assert [layer["why_not_library"] for layer in left] == (
        ["it has no dilated depthwise form for int16"] if suffix == "s16" else []
    )


@pytest.mark.parametrize("place", PLACES)
def test_integer_elements_and_ties_are_exact(verify, place):
    graph = built(hifi_cases.integer_elements, hifi_cases.ties)
    verify(graph.text, "--target", *PLACES[place], *EXACTLY, inputs=graph.inputs)


def test_elements_are_in_the_library(model):
    graph = built(hifi_cases.integer_elements, hifi_cases.float_elements)
    both = {
        f"{name}_{bits}" for name in ["add", "sub", "mul", "clamp", "requantize"] for bits in ["s8", "s16"]
    }
    both |= {
        f"{name}_f32" for name in ["add", "sub", "mul", "div", "clamp", "sigmoid", "tanh", "sqrt", "rsqrt"]
    }
    both |= {"minimum_s8", "maximum_s8", "narrow_s16", "softmax_s8", "matmul_int", "broadcast_sub_f32"}
    both |= {"copy", "transpose_8", "transpose_16"}
    extras = {"minimum_f32", "maximum_f32", "transpose_32", "broadcast_add_f32", "broadcast_div_f32"}
    older, newer = (kernels(model(graph, "--target", target).costs()) for target in ["hifi4", "hifi5"])
    assert older >= {f"hifi_{name}" for name in both}
    assert newer - older >= {f"hifi_{name}" for name in extras}


FLOAT_FAMILIES = {
    "layers": [
        float_cases.dense_layers,
        float_cases.matrix_products,
        float_cases.convolutions,
        float_cases.pools,
    ],
    "sequences": [float_cases.attention, float_cases.recurrent_layers],
    "elements": [hifi_cases.float_elements, float_cases.numbers_that_are_not_finite],
}


@pytest.mark.parametrize("family", FLOAT_FAMILIES)
@pytest.mark.parametrize("place", ["hifi5", "xtensa"])
def test_floats_match_the_evaluator(verify, family, place):
    graph = built(*FLOAT_FAMILIES[family])
    verify(graph.text, "--target", *PLACES[place], "--min-sqnr", 90, inputs=graph.inputs)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TINE_BUDGET_SEEDS", "6"))))
def test_random_networks_in_bands_or_tiles_match_the_evaluator(model, seed):
    network = random_network(seed)
    precision = [INT8, ("--precision", "int16"), ()][seed % 3]
    subject = model(network, "--target", network.pick("hifi4", "hifi5"), *precision)
    tiled = ["--dma", "--pool", "fast=6K", "--pool", "slow=4M"]
    output(verified(subject, *(tiled if seed % 2 else ["--ram", subject.least_ram()])))


@pytest.fixture
def small(model):
    network = Network()
    x = network.conv(network.input(1, 6, 6, 4), 8, 3, low=0)
    network.output(network.apply("tanh", network.conv(x, 2), result=(1, 6, 6, 2)))
    return model(network, "--target", "hifi4", *INT8)


def test_the_report_says_why_a_layer_is_not_in_the_library(tine, small):
    text = output(tine("compile", small.path, "-o", small.folder / "out", *small.options))
    assert "Cadence's NN library runs 4 of 5 layers and casts, with all of the MACs." in text
    assert re.search(r"lookup +1 +\S+ +a table gives", text)
    plain = small.costs("--kernels", "portable")
    assert plain["tuned_macs"] == 0 and not any(name.startswith("hifi") for name in kernels(plain))


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("-DTFLITE_SINGLE_ROUNDING=1", "init failed: the NN library was built with single rounding"),
        ("-DSTAND_IN_EXTRA_SCRATCH=128", "init failed: the NN library wants more scratch than was planned"),
    ],
)
def test_init_refuses_another_build_of_the_library(small, flag, message):
    assert message in refusal(verified(small, env={"TINE_CFLAGS": flag}))


@pytest.mark.parametrize("options", [[], ["--dma", "--pool", "fast=2K", "--pool", "slow=1M"]])
def test_a_refused_call_is_an_error(small, tmp_path, options):
    header = "#include_next <xa_nnlib_api.h>\n#define xa_nn_matmul_per_chan_sym8sxasym8s_asym8s(...) -1\n"
    (tmp_path / "xa_nnlib_api.h").write_text(header)
    result = verified(small, *options, env={"TINE_CFLAGS": f"-I{tmp_path}"})
    assert "sample 0: the NN library refused a call" in refusal(result)


@pytest.mark.parametrize("version", [4, 5])
def test_the_stand_in_checks_its_arguments_and_dirties_its_scratch(tmp_path, version):
    program = tmp_path / "checks"
    call("cc", *STRICT, f"-DSTAND_IN_HIFI={version}", f"-I{STAND_IN}", API / "nnlib_checks.c", "-o", program)
    call(program)


def test_the_commands_say_what_runs(tine, small):
    ran = tine("run", small.path, "-i", small.data, *small.options)
    assert "no hifi4 is involved: the model runs on this machine, through Tine's stand-in" in ran.stderr
    assert "says nothing about the DSP" in refusal(tine("bench", small.path, *small.options))
    assert "--xtensa needs --target hifi" in refusal(tine("run", small.path, "--xtensa"), status=2)
    targets = {target["name"]: target for target in report(tine("targets", "--json"))["targets"]}
    for name in ["hifi1", "hifi4", "hifi5"]:
        assert "stand-in" in targets[name]["stand_in"] and "never with the library" in targets[name]["tested"]
    assert targets["host"]["stand_in"] is None


@pytest.mark.parametrize("board", ["rt685", "rt700"])
def test_a_board_has_the_core_and_its_memories(model, board):
    subject = model(hifi_cases.layers(), "--board", board, *INT8)
    costs = subject.costs()
    assert costs["target"] == "hifi4" and [pool["name"] for pool in costs["pools"]] == ["dtcm", "sram"]


@pytest.mark.parametrize("compiler", ["cc", "clang-19"])
@pytest.mark.parametrize("precision", ["f32", "int16"])
def test_the_folder_has_no_warnings(model, compiler, precision):
    graph = hifi_cases.layers()
    if precision == "f32":
        for add_cases in [hifi_cases.integer_elements, *FLOAT_FAMILIES["sequences"]]:
            add_cases(graph)
    subject = model(graph, "--target", "hifi5", "--name", "net", "--precision", precision)
    subject.costs()
    call(compiler, *STRICT, "-fsyntax-only", f"-I{STAND_IN}", subject.folder / "out" / "net.c")


def test_cmake_finds_xt_clang_and_the_library(small, tmp_path):
    """With cc in the place of the one, and the stand-in of the other."""
    small.costs()
    tools, library, folder = tmp_path / "tools" / "bin", tmp_path / "xa_nnlib", tmp_path / "out"
    for path in [tools, library / "include", library / "lib"]:
        path.mkdir(parents=True)
    (library / "include" / "nnlib").symlink_to(STAND_IN)
    call("ar", "rc", library / "lib" / "xa_nnlib.a")
    script(
        tools / "xt-clang",
        f'echo "$@" >> {tmp_path}/calls\nexec cc $(echo "$@" | sed "s/-mlongcalls -mcoproc//")',
    )

    def configure(name, *options, **environment):
        words = [
            "cmake",
            "-S",
            folder,
            "-B",
            tmp_path / name,
            f"-DCMAKE_TOOLCHAIN_FILE={folder}/xt-clang.cmake",
        ]
        return subprocess.run(
            [*words, *options], env=os.environ | environment, capture_output=True, text=True
        )

    found = {"XTENSA_TOOLS_DIR": str(tools.parent), "XTENSA_CORE": "a_core"}
    assert "xt-clang was not found" in configure("a").stderr
    assert "XTENSA_CORE is not set" in configure("b", XTENSA_TOOLS_DIR=str(tools.parent)).stderr
    assert "XA_NNLIB_DIR" in configure("c", **found).stderr
    output(configure("d", f"-DXA_NNLIB_DIR={library}", **found))
    call("cmake", "--build", tmp_path / "d")
    assert re.search(r"-mlongcalls .* -c \S*network\.c", (tmp_path / "calls").read_text())
