"""The c66x and c7x targets. No tool of TI's runs here: mock_ti_compiler.py plays their compilers."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphs import Graph
from test_folder import every_kernel
from tools import API, STRICT, call, contents, output, report, script

ROOT = Path(__file__).parents[2]
EMULATION = ROOT / "runtime/stand_ins/c66x"
MODEL = API / "layers.txt"
POOLS = ["--pool", "l2=1K", "--pool", "l3=1M,align=128"]
COMPILERS = {"c66x": ("6x", "TI_CGT_C6000_PATH"), "c7x": ("7x", "TI_CGT_C7000_PATH")}
COUNTER = "static inline unsigned *mock_counter(void) { static unsigned now; now += 10; return &now; }\n"

both_targets = pytest.mark.parametrize("target", COMPILERS)


def cmake(*words, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TI_CGT")}
    command = ["cmake", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=environment | variables)


@pytest.fixture
def mock_tools(tmp_path, target):
    """A folder that is laid out as TI's compiler is."""
    home, suffix = tmp_path / "ti tools", COMPILERS[target][0]
    shutil.copytree(EMULATION, home / "include")
    with (home / "include/c6x.h").open("a") as header:
        header.write(f"#pragma once\n{COUNTER}")
    (home / "include/c7x.h").write_text(f"{COUNTER}#define __TSC (*mock_counter() + (1ULL << 32))\n")
    (home / "include/math.h").write_text("#define INFINITY (1.0f / 0.0f)\n#define NAN (0.0f / 0.0f)\n")
    (home / "bin").mkdir()
    mock = Path(__file__).with_name("mock_ti_compiler.py")
    script(home / f"bin/cl{suffix}", f'exec "{sys.executable}" "{mock}" "$0" "$@"')
    script(home / f"bin/ar{suffix}", 'shift; exec ar rcs "$@"')
    return home


@pytest.fixture
def build_with_mock(tmp_path, target, mock_tools):
    def build(source, toolchains, *options):
        suffix, variable = COMPILERS[target]
        toolchain = f"-DCMAKE_TOOLCHAIN_FILE={toolchains}/cl{suffix}.cmake"
        output(
            cmake("-S", source, "-B", tmp_path / "build", toolchain, *options, **{variable: str(mock_tools)})
        )
        output(cmake("--build", tmp_path / "build"))
        return tmp_path / "build"

    return build


@pytest.fixture
def all_kernels(graph_file, arrays_file):
    """all_kernels(precision) gives a model, its inputs, and the options for that precision."""

    def write(precision):
        graph = every_kernel()
        data = arrays_file(**graph.inputs)
        calibration = ["--calibrate", data] if precision.startswith("int") else []
        return graph_file(graph.text, "all"), data, ["--precision", precision, *calibration]

    return write


@pytest.mark.parametrize(("target", "precision"), [("c66x", "int8"), ("c66x", "f16"), ("c7x", "int16")])
def test_every_kernel_verifies_and_says_where_it_ran(tine, all_kernels, target, precision):
    model, data, options = all_kernels(precision)
    result = tine("verify", model, "-i", data, *options, "--target", target)
    assert "Verified" in output(result) and f"no {target} is involved" in result.stderr


@both_targets
@pytest.mark.parametrize("precision", ["f32", "int8", "int16"])
def test_the_products_are_not_reported_as_portable(
    tine, graph_file, arrays_file, tmp_path, target, precision
):
    graph = Graph()
    scores = graph.apply("dense", graph.input(5, 12), graph.constant(7, 12))
    graph.output(graph.apply("matmul", scores, graph.input(7, 3)))
    calibration = ["--calibrate", arrays_file(**graph.inputs)] if precision != "f32" else []
    command = ["compile", graph_file(graph.text), "-o", tmp_path / "out", "--json", "--target", target]
    command += ["--precision", precision, *calibration]
    assert report(tine(*command))["portable_nodes"] == 0
    assert report(tine(*command, "--kernels", "portable"))["portable_nodes"] == 2


@both_targets
def test_the_folder_suits_their_compilers(tine, all_kernels, build_with_mock, mock_tools, tmp_path, target):
    model, _, options = all_kernels("int16")
    output(tine("compile", model, "-o", tmp_path / "all", *options, "--target", target, *POOLS, "--dma"))
    assert (build_with_mock(tmp_path / "all", tmp_path / "all") / "liball_model.a").exists()
    [line] = [line for line in (mock_tools / "calls.txt").read_text().splitlines() if "/all.c " in line]
    assert {"--c99", "--fp_mode=strict", "--opt_level=3"} <= set(line.split())
    assert f"--silicon_version={6600 if target == 'c66x' else 7524}" in line


@pytest.mark.parametrize("target", ["c66x"])
@pytest.mark.parametrize("code", ["int far;", "long x;", "int f(void) { return __builtin_clz(1); }"])
def test_the_mock_refuses_what_they_lack(mock_tools, tmp_path, code):
    (tmp_path / "a.c").write_text(code)
    command = [mock_tools / "bin/cl6x", "--c99", "--compile_only", "--c_file=a.c"]
    assert "would refuse" in subprocess.run(command, capture_output=True, text=True, cwd=tmp_path).stderr


@both_targets
def test_their_counters_time_the_layers(tine, build_with_mock, tmp_path, target):
    output(tine("compile", MODEL, "-o", tmp_path / "app/model", "--target", target))
    (tmp_path / "app/CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(app C)\n"
        "add_compile_definitions(TINE_PROFILE)\nadd_subdirectory(model)\n"
        f"add_executable(app {API / 'profiled.c'})\ntarget_link_libraries(app tine::layers)\n"
    )
    program = build_with_mock(tmp_path / "app", tmp_path / "app/model") / "app"
    assert call(program) == "10 scores: dense\n10 y: softmax\n"


@pytest.mark.parametrize("target", ["c66x"])
def test_the_kernel_checker_builds_as_an_image(build_with_mock, mock_tools, tmp_path):
    (tmp_path / "board.cmd").touch()
    memory_map = f"-DTINE_MEMORY_MAP={tmp_path / 'board.cmd'}"
    build = build_with_mock(ROOT / "tests/kernels/board", ROOT / "runtime/toolchains", memory_map)
    assert "conv_s8: ok" in call(build / "kernels.out")
    assert re.search(r"--run_linker.*kernels\.out.*board\.cmd", (mock_tools / "calls.txt").read_text())


@both_targets
def test_a_toolchain_file_says_what_to_set(tine, tmp_path, target):
    suffix, variable = COMPILERS[target]
    output(tine("compile", MODEL, "-o", tmp_path, "--target", target))
    command = [
        "-S",
        tmp_path,
        "-B",
        tmp_path / "build",
        f"-DCMAKE_TOOLCHAIN_FILE={tmp_path}/cl{suffix}.cmake",
    ]
    unset, wrong = cmake(*command), cmake(*command, **{variable: "/nowhere"})
    assert unset.returncode and f"Set {variable} to" in unset.stderr
    assert wrong.returncode and f"{variable} is /nowhere" in wrong.stderr


@both_targets
def test_the_weights_are_an_array_that_verifies(tine, tmp_path, target):
    output(tine("compile", MODEL, "-o", tmp_path, "--target", target))
    assert "incbin" not in (tmp_path / "layers_weights.c").read_text() and not list(tmp_path.glob("*.bin"))
    assert "Verified" in output(tine("verify", MODEL, "--target", target, "--weights", "c-array"))


def test_a_folder_keeps_only_the_files_of_its_target(tine, tmp_path):
    def extras(target):
        output(tine("compile", MODEL, "-o", tmp_path, "--target", target, *POOLS))
        return {name for name in contents(tmp_path) if name.endswith((".ld", ".cmd", ".cmake", ".bin"))}

    assert extras("portable") == {"layers.ld", "layers_weights.c.bin"}
    assert extras("c66x") == {"layers.cmd", "cl6x.cmake"}
    assert ".layers_l3_pool : { *(.l3_pool) } > L3, align = 128, type = NOINIT" in (
        (tmp_path / "layers.cmd").read_text()
    )
    assert extras("c7x") == {"layers.cmd", "cl7x.cmake"}
    assert extras("portable") == {"layers.ld", "layers_weights.c.bin"}


def test_a_port_is_not_named_after_their_keywords(tine, graph_file, tmp_path):
    model = graph_file("input near: f32[4]\ninput far: f32[4]\ny = sub(near, far)\noutput y = y\n")
    output(tine("compile", model, "-o", tmp_path / "out", "--target", "c66x"))
    assert not re.search(r"\*(near|far)\b", (tmp_path / "out/model.h").read_text())


def test_c7x_guards_the_ends_of_pools_weights_and_state(tine, graph_file, tmp_path):
    """Each tensor takes 512 bytes, so the first pool would hold two of them but for its guard."""
    model = graph_file(
        "input x: f32[1,128]\nstate s: f32[1,128] = random(2)\nconst w: f32[128,128] = random(1)\n"
        "a = dense(x, w)\nb = dense(a, w)\nc = dense(b, w)\nd = dense(c, w)\n"
        "y = mul(d, s)\nnext s = d\noutput y = y\n"
    )
    output(tine("compile", model, "-o", tmp_path / "out", "--target", "c7x", *POOLS))
    sizes = dict(re.findall(r"#define MODEL_(\w+)_BYTES (\d+)", (tmp_path / "out/model.h").read_text()))
    expected = {"L2_POOL": 512, "L3_POOL": 512, "STATE": 512, "WEIGHT": 128 * 512 + 512}
    assert {name: int(sizes[name]) - 128 for name in expected} == expected


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("count = (int)_amem8_const(bytes + 4);", "a misaligned access of 8 bytes in main"),
        ("_amem8(bytes + count) = 0;", "a misaligned access of 8 bytes in main"),
        ("_nassert(count > 1);", "the claim count > 1 is false in main"),
        ("TINE_FOR(i, count, 2) bytes[i] = 0;", "the claim (count) >= (2) is false in main"),
        ("_ddotp4h(_dup32_128(0x80008000), _dup32_128(0x80008000));", "a sum beyond 32 bits"),
        ("_dspint(_ftof2(0, 0x1p31F));", "a float beyond 32 bits"),
    ],
)
def test_the_emulation_stops_where_the_core_would_go_wrong(tmp_path, statement, complaint):
    (tmp_path / "fault.c").write_text(
        '#include "counted_loops.h"\nchar bytes[16] __attribute__((aligned(8)));\n'
        f"int count = 1;\nint main(void) {{ {statement} }}\n"
    )
    includes = [f"-I{path}" for path in [EMULATION, ROOT / "runtime/isa/c66x", ROOT / "runtime/kernels"]]
    call("gcc", *STRICT, *includes, "fault.c", cwd=tmp_path)
    result = subprocess.run(tmp_path / "a.out", capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode != 0 and complaint in result.stderr


def test_every_emulated_intrinsic_is_tested_and_used():
    def names(*paths):
        return set(re.findall(r"\b(_[a-z]\w+)\(", "".join(path.read_text() for path in paths)))

    emulated = names(*EMULATION.iterdir())
    assert emulated == names(*(ROOT / "runtime/isa/c66x").iterdir())
    assert emulated == names(ROOT / "tests/kernels/c66x/intrinsics.c") | {"_nassert"}
