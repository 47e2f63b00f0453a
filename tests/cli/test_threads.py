"""--threads: the same bytes for any number of them, and the ports that run the parts."""

import re

import pytest

from networks import Model, Network
from tools import API, STRICT, call, output, refusal


def images():
    """Layers that divide by lines, by tiles, by pixels and by columns, with sizes that leave remainders."""
    network = Network(samples=1)
    x = network.conv(network.transpose(network.input(1, 3, 61, 83), (0, 2, 3, 1)), 32, 3, low=0)
    x = network.pool(
        "max_pool", network.apply("mul", x, network.apply("sigmoid", x, result=x.shape), result=x.shape), 3, 2
    )
    x = network.apply("add", x, network.conv(network.conv(x, 32, 3, groups=32, low=0), 32, 3), result=x.shape)
    x = network.conv(network.conv(x, 70, 1, low=0), 64, 3, 2)
    network.output(x)
    x = network.conv(network.pool("max_pool", x, 3, 8), 384, 3, low=0)
    network.output(network.conv(network.mean(x), 768))
    return network


def tokens():
    network = Network(samples=1)
    x = network.input(2, 4, 67, 96)
    x = network.apply("attention", x, x, network.input(*x.shape), scale=0.1, result=x.shape)
    x = network.apply("layer_norm", x, epsilon=1e-5, result=x.shape)
    x = network.apply("matmul", x, network.input(2, 4, 96, 90), result=(2, 4, 67, 90))
    network.output(network.apply("softmax", x, result=x.shape))
    return network


def divided_kernels(model):
    source = (model.folder / "out/network.c").read_text()
    tasks = re.findall(r"static void task_\d+\(.*?(\w+)\(\s*(?:TINE_SHARED|\(tine_rows\))", source, re.DOTALL)
    return {re.sub(r"^tine_|_\d+$", "", name) for name in tasks}


@pytest.mark.parametrize("network", [images, tokens])
@pytest.mark.parametrize("precision", ["f32", "f16", "w8", "int8", "int16"])
@pytest.mark.parametrize("target", ["host", "aarch64"])
def test_threads_change_no_byte(tine, tmp_path, network, precision, target):
    model = Model(tine, tmp_path, network(), "--target", target)
    model.options += ["--precision", precision, *(["--calibrate", model.data] if "int" in precision else [])]
    threads = 3 if precision in ("f32", "int8") else 2
    assert model.outputs("--threads", threads) == model.outputs()
    model.costs("--threads", threads)
    assert divided_kernels(model)


@pytest.mark.parametrize("options", [["--target", "portable"], ["--weights", "file"], ["-O0"]], ids=" ".join)
def test_other_builds_divide_alike(tine, tmp_path, options):
    model = Model(tine, tmp_path, images(), *options)
    assert model.outputs("--threads", 5) == model.outputs()


@pytest.mark.parametrize(
    ("network", "kernels"),
    [
        (images, {"conv_f32", "dense_f32", "winograd_f32", "depthwise_conv_f32", "max_pool_f32", "loop"}),
        (tokens, {"attention_f32", "norm_f32", "matmul_f32", "softmax_f32"}),
    ],
)
def test_the_large_layers_are_divided(tine, tmp_path, network, kernels):
    model = Model(tine, tmp_path, network(), "--target", "x86-avx2")
    model.costs("--threads", 2)
    assert divided_kernels(model) >= kernels


@pytest.mark.parametrize(
    "compiler", [["gcc", "-O1", "-fsanitize=address,undefined"], ["clang-19", "-O2"]], ids=str
)
def test_any_port_runs_the_parts(tine, tmp_path, compiler):
    output(tine("compile", API / "shared.txt", "-o", tmp_path, "--threads", 3, "--target", "portable"))
    call(
        *compiler,
        *STRICT,
        "-pthread",
        "-I.",
        API / "threads.c",
        *tmp_path.glob("*.c"),
        "-o",
        "program",
        cwd=tmp_path,
    )
    assert call(tmp_path / "program") == "3 parts\n"


@pytest.mark.parametrize("options", [[], ["--threads", 4]], ids=["without", "with"])
def test_the_model_links_no_threads_itself(tine, tmp_path, options):
    output(tine("compile", API / "shared.txt", "-o", tmp_path, "--target", "portable", *options))
    call("gcc", "-c", "shared.c", cwd=tmp_path)
    assert "pthread" not in call("nm", tmp_path / "shared.o")
    assert (tmp_path / "shared_kernels/parallel.h").exists() == bool(options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *[(["--threads", count], "takes a number from 1 to 64") for count in ("0", "65", "2x", "")],
        (["--threads", 2, "--target", "cortex-m4"], "cortex-m4 is none; leave it out"),
        (["--threads", 2, "--ram", "1M"], "does not work with --ram"),
        (["--threads", 2, "--pool", "fast=1M"], "does not work with --pool"),
        (["--threads", 2, "--delegate", "xnnpack"], "does not work with --delegate"),
        (["--threads", 2, "--module"], "does not work with --module"),
    ],
)
def test_refusals(tine, tmp_path, options, message):
    assert message in refusal(tine("compile", API / "shared.txt", "-o", tmp_path / "out", *options), 2)
