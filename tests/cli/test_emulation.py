"""Models on emulated cores: the boards, the compilers, and programs that go wrong there."""

import subprocess

import numpy as np
import pytest

from graphs import Graph
from tools import API, ARM_CLANG, ARM_GCC, call, output, refusal, report, script

TWICE = API / "twice.txt"
CORES = ["cortex-m4", "cortex-m7", "cortex-m33", "cortex-m55"]


@pytest.fixture
def network(graph_file, arrays_file):
    """The words of a command that give it a small int8 network."""
    graph = Graph()
    window = {"stride": [1, 1], "dilation": [1, 1], "before": [1, 1], "after": [1, 1]}
    x = graph.apply("conv", graph.input(1, 9, 7, 3), graph.constant(12, 3, 3, 3), **window, low=0)
    x = graph.apply("conv", x, graph.constant(12, 3, 3, 1), **window, groups=12, low=0)
    x = graph.apply("dense", graph.apply("mean", x, axes=6), graph.constant(5, 12))
    graph.output(graph.apply("softmax", x))
    data = arrays_file(**graph.inputs)
    return [graph_file(graph.text), "-i", data, "--precision", "int8", "--calibrate", data]


@pytest.mark.parametrize("compiler", ["clang-19", "arm-none-eabi-gcc"])
@pytest.mark.parametrize("core", CORES)
def test_every_core_gives_the_quantized_graphs_answers(tine, network, core, compiler):
    size = ["--optimize", "size"] if core == "cortex-m7" else []
    result = tine("verify", *network, "--target", core, *size, "--json", env={"TINE_CORTEX_M_CC": compiler})
    assert report(result)["outputs"][0]["equals_quantized_graph"]


@pytest.mark.parametrize("core", ["cortex-m4", "cortex-m55"])
def test_optimising_for_size_gives_less_code(tine, network, core):
    fast, small = (
        report(tine("bench", *network, "--target", core, "--optimize", goal, "--json"))
        for goal in ["speed", "size"]
    )
    assert 0 < small["code_bytes"] < 0.8 * fast["code_bytes"]
    for costs in fast, small:
        assert 0 < costs["stack_bytes"] <= 2048
        layers = sum(layer["instructions"] for layer in costs["layers"])
        assert layers == pytest.approx(costs["instructions"], rel=0.05)


@pytest.mark.parametrize("compiler", ["clang-19", "arm-none-eabi-gcc"])
def test_the_helpers_for_64_bit_integers_are_exact(tine, graph_file, arrays_file, tmp_path, compiler):
    graph = Graph(samples=1)
    numbers = graph.numbers.integers(-(2**62), 2**62, (2, 500)) >> graph.numbers.integers(0, 62, (2, 500))
    numbers[0, :2] = 2**40 + 2**16, 2**40 + 2**16 + 1  # a tie between two floats, and just above it
    a, b = numbers[0], numbers[1] | 1
    x, y = graph.given(a), graph.given(b)
    rounded = graph.apply("cast", x, to="f32")
    graph.output(graph.apply("div", x, y))
    graph.output(graph.apply("remainder", x, y))
    graph.output(graph.apply("cast", rounded, to="i64"))
    command = ["run", graph_file(graph.text), "-i", arrays_file(**graph.inputs), "--target", "cortex-m4"]
    results = tmp_path / "results.npz"
    output(tine(*command, "-o", results, env={"TINE_CORTEX_M_CC": compiler}))
    answers = [(a - np.fmod(a, b)) // b, a % b, a.astype(np.float32).astype(np.int64)]
    for got, want in zip(np.load(results).values(), answers, strict=True):
        np.testing.assert_array_equal(got.ravel(), want)


def test_strided_copies_survive_clang_on_helium(verify):
    """Vectorised, this loop gathers from the wrong addresses."""
    graph = Graph()
    graph.output(graph.transpose(graph.input(99, 8), [1, 0]))
    assert "identical" in verify(graph.text, "--target", "cortex-m55", inputs=graph.inputs)


def test_a_model_that_outgrows_its_board_moves_to_a_larger_one(tine, graph_file, arrays_file):
    model = graph_file("input x: f32[600000]\ny = sum(x) axes=1\noutput y = y\n")
    result = tine("run", model, "-i", arrays_file(x=np.ones(600000)), "--target", "cortex-m4", "--json")
    assert report(result)["outputs"][0]["values"] == [600000]
    assert "runs on mps3-an547" in result.stderr


def test_a_model_that_outgrows_every_board_is_refused(tine, graph_file):
    model = graph_file("input x: f32[1,9000]\ninput y: f32[9000,1]\nz = mul(x, y)\noutput z = z\n")
    assert "does not fit" in refusal(tine("run", model, "--target", "cortex-m4"))


WILD_WRITE = "*(volatile int *)0xf0000000 = 1"
SPIN = 'for (;;) __asm__ volatile("")'
OVERFLOW = "for (;;) *(volatile char *)__builtin_alloca(1000) = 0"
LOCK_UP = '__asm__ volatile("cpsid f"); __builtin_trap()'


@pytest.mark.parametrize(
    ("target", "statement", "message"),
    [
        *((core, OVERFLOW, "a stack overflow") for core in CORES),
        ("cortex-m4", WILD_WRITE, "an access outside its memory, at 0x21"),
        ("cortex-m55", "__builtin_trap()", "an instruction that it does not have"),
        (
            "cortex-m4",
            '__asm__ volatile("movs r0, 1; ldm r0, {r0, r1}" ::: "r0", "r1")',
            "a misaligned access",
        ),
        ("cortex-m4", LOCK_UP, "Lockup"),
        ("cortex-m4", SPIN, "seems to hang"),
        ("cortex-m55", 'for (;;) __asm__ volatile("wfi")', "seems to hang"),
        ("hexagon", WILD_WRITE, "Segmentation fault"),
        ("hexagon", OVERFLOW, "Segmentation fault"),
        ("hexagon", SPIN, "seems to hang"),
    ],
)
def test_a_program_that_goes_wrong_ends_in_a_message(tine, tmp_path, target, statement, message):
    spoil = f"""for word; do case $word in */model.c)
        sed -i.old 's|TINE_LAYERS_BEGIN()|{statement}|' "$word";; esac; done
        exec clang-19 "$@" """
    compiler = script(tmp_path / "cc", spoil)
    settings = {"TINE_CORTEX_M_CC": compiler, "TINE_HEXAGON_CC": compiler}
    if "wfi" in statement:  # a sleeper is given ten times as long
        settings["TINE_PATIENCE"] = 0.3
    result = tine("run", TWICE, "--target", target, env=settings, cwd=tmp_path)
    assert result.returncode == 1 and message in result.stderr and "warning" not in result.stderr


def test_the_patience_must_be_a_number(tine):
    assert "TINE_PATIENCE" in refusal(
        tine("run", TWICE, "--target", "hexagon", env={"TINE_PATIENCE": "long"})
    )


@pytest.mark.parametrize(
    ("target", "compiler", "message"),
    [
        ("cortex-m4", ["gcc"], "need a Cortex-M with the DSP extension"),
        ("cortex-m4", [*ARM_GCC, "-mcpu=cortex-m3"], "need a Cortex-M with the DSP extension"),
        ("cortex-m55", [*ARM_CLANG, "-mcpu=cortex-m4"], "need Helium"),
        ("cortex-m55", [*ARM_GCC, "-mcpu=cortex-m55", "-mfloat-abi=soft"], "need Helium"),
        ("x86-avx2", [*ARM_GCC, "-mcpu=cortex-m4"], "the --target of your core"),
    ],
)
def test_a_folder_for_another_core_says_so_first(tine, tmp_path, target, compiler, message):
    output(tine("compile", TWICE, "--target", target, "-o", tmp_path))
    result = subprocess.run(
        [*compiler, "-fsyntax-only", tmp_path / "twice.c"], capture_output=True, text=True
    )
    assert message in next(line for line in result.stderr.splitlines() if "error" in line)


@pytest.mark.parametrize(
    ("core", "abi", "goal", "level"),
    [("cortex-m4", "soft", "size", "-Os"), ("cortex-m55", "softfp", "speed", "-O2")],
)
def test_cmake_leaves_the_core_and_the_float_abi_to_the_firmware(
    tine, network, tmp_path, core, abi, goal, level
):
    model, _, _, *quantizing = network
    output(
        tine("compile", model, *quantizing, "--target", core, "--optimize", goal, "-o", tmp_path / "model")
    )
    firmware = {
        "SYSTEM_NAME": "Generic",
        "TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "C_COMPILER": "arm-none-eabi-gcc",
        "C_FLAGS": f"-mcpu={core} -mfloat-abi={abi} -ffreestanding",
    }
    settings = [f"-DCMAKE_{name}={value}" for name, value in firmware.items()]
    call("cmake", "-S", tmp_path / "model", "-B", tmp_path / "build", *settings)
    assert f" {level} " in call("cmake", "--build", tmp_path / "build", "--verbose")
    attributes = call("readelf", "-A", tmp_path / "build" / "libmodel_model.a")
    assert "Microcontroller" in attributes and "VFP registers" not in attributes
