"""The folder that `tine compile` writes: that it builds anywhere, what it needs, and what it replaces."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from graphs import Graph
from tools import API, CROSS_COMPILERS, HEXAGON, STRICT, call, contents, output, refusal

KERNELS = Path(__file__).parents[2] / "runtime" / "kernels"
DIGITS = Path(__file__).parents[2] / "examples" / "digits"
TOTAL, TWICE = API / "total.txt", API / "twice.txt"
HELPERS = "__hexagon_(memcpy|u?div|u?mod)|__aeabi_(mem|u?ldivmod|u?l2f|f2u?lz|unwind_cpp_pr)"


def every_kernel():
    graph = Graph()
    x, image, places = graph.input(3, 10), graph.input(1, 6, 6, 4), graph.indices(3, size=3)
    window = {"stride": [1, 1], "dilation": [1, 1], "before": [1, 1], "after": [1, 1]}
    heads, hidden = graph.input(1, 2, 3, 5), graph.state(3, 2, initial="random(1)")
    sources = graph.define((2, 2), "const {}: i32[2,2] = [0,1, 1,2]")
    maps = graph.apply("conv", image, graph.constant(4, 3, 3, 4), **window, low=0)
    deep = graph.apply("conv", maps, graph.constant(4, 3, 3, 1), **window, groups=4)
    maps = graph.apply("mul", graph.apply("add", maps, graph.apply("sigmoid", deep)), deep)
    for operator in ["max_pool", "average_pool"]:
        maps = graph.apply(operator, maps, size=[3, 3], **window)
    scores = graph.apply("dense", graph.apply("mean", maps, axes=6), graph.constant(5, 4))
    sequence = graph.apply("gru", graph.input(1, 3, 6), hidden, graph.constant(6, 2))
    graph.next(hidden, graph.reshape(sequence, hidden.shape))
    for result in [
        sequence,
        graph.apply("softmax", graph.apply("layer_norm", scores, epsilon=0.1)),
        graph.apply("matmul", x, graph.input(10, 3)),
        graph.apply("attention", heads, heads, heads, scale=1),
        graph.apply("irfft", graph.apply("fft", graph.apply("rfft", x)), length=10),
        graph.apply("resample", x, sources, graph.constant(2, 2), axis=0),
        graph.apply("put", x, places, graph.apply("take", x, places, axis=0), axis=0, accumulate=True),
        graph.apply("sum", graph.apply("add", graph.apply("top_k", x, count=2), 1), axes=1),
        graph.apply("running_sum", graph.apply("sum", graph.apply("log_softmax", x), axes=1)),
        graph.apply(
            "pow", graph.apply("sqrt", graph.apply("abs", x)), graph.apply("atan2", graph.apply("sin", x), x)
        ),
        graph.apply("cast", graph.apply("erf", graph.apply("pad", x, before=[1, 0], after=[0, 2])), to="i64"),
    ]:
        graph.output(result)
    return graph


@pytest.fixture
def moved_folder(tine, graph_file, arrays_file, tmp_path):
    def compile_and_move(precision, *options):
        graph = every_kernel()
        data = ["--calibrate", arrays_file(**graph.inputs)] if precision not in ("f32", "f16") else []
        model = graph_file(graph.text, "all")
        output(tine("compile", model, "-o", tmp_path / "first", "--precision", precision, *data, *options))
        return (tmp_path / "first").rename(tmp_path / "some where")

    return compile_and_move


@pytest.mark.parametrize(
    ("compiler", "level", "target", "precision", "weights"),
    [
        ("gcc", "-O0", "host", "int8", "incbin"),
        ("gcc", "-O2", "host", "f32", "c-array"),
        ("gcc", "-O2", "portable", "int8", "incbin"),
        ("gcc", "-Os", "portable", "int16", "incbin"),
        ("clang-19", "-O0", "portable", "f32", "incbin"),
        ("clang-19", "-O0", "host", "int16", "c-array"),
        ("clang-19", "-O2", "portable", "w8", "incbin"),
        ("clang-19", "-O2", "host", "int8", "incbin"),
        ("hexagon", "-O2", "hexagon", "int8", "incbin"),
        ("gcc", "-O2", "host", "f16", "incbin"),
        ("aarch64", "-O2", "aarch64", "f16", "incbin"),
        ("aarch64", "-O0", "aarch64", "int8", "incbin"),
        ("m55-gcc", "-O0", "cortex-m55", "f16", "incbin"),
        ("m4-gcc", "-O2", "cortex-m4", "int8", "incbin"),
        ("m4-clang", "-O0", "cortex-m4", "int16", "incbin"),
        ("m55-gcc", "-O0", "cortex-m55", "int8", "incbin"),
        ("m55-clang", "-O2", "cortex-m55", "int8", "incbin"),
    ],
)
def test_builds_cleanly_and_needs_no_library(
    moved_folder, tmp_path, compiler, level, target, precision, weights
):
    folder = moved_folder(precision, "--target", target, "--weights", weights)
    place = folder if level == "-O0" else tmp_path
    sources = [path.relative_to(place) for path in folder.glob("*.c")]
    program = CROSS_COMPILERS.get(compiler, [compiler])
    flags = [level, "-Wshadow", "-Wdouble-promotion", "-Wvla", "-fno-pic", "-fno-stack-protector"]
    call(*program, *STRICT, *flags, "-c", *sources, cwd=place)

    symbols = re.findall(r" (\w) ([^$\s]\S*)$", call("nm", *place.glob("*.o")), re.MULTILINE)
    needed = {name for kind, name in symbols if kind == "U" and not re.match(HELPERS, name)}
    assert needed - {name for kind, name in symbols if kind != "U"} <= {"memcpy", "memset"}
    assert {kind for kind, _ in symbols} <= set("TtRrU"), "only code and constants"
    assert [name for kind, name in symbols if kind in "TR" and not name.startswith("all_")] == []


@pytest.mark.parametrize(
    ("isa", "compiler"),
    [
        ("portable", ["gcc"]),
        ("avx2", ["clang-19", "--target=x86_64-linux-gnu", "-ffreestanding"]),
        ("avx2 avx512", ["clang-19", "--target=x86_64-linux-gnu", "-ffreestanding"]),
        ("neon", ["clang-19", "--target=aarch64-linux-gnu", "-ffreestanding"]),
        ("neon neon82", CROSS_COMPILERS["aarch64"]),
        ("hvx", HEXAGON),
        ("c66x", ["gcc", f"-I{KERNELS.parent / 'stand_ins/c66x'}"]),
        ("c7x", ["gcc"]),
        ("dsp", CROSS_COMPILERS["m4-gcc"]),
        ("helium", CROSS_COMPILERS["m55-clang"]),
    ],
)
def test_any_kernels_can_be_in_one_model(tmp_path, isa, compiler):
    """Laid out as in a folder. A model is one translation unit, so no two kernels may share a name."""
    runtime = KERNELS.parent
    for folder in (runtime, KERNELS, *(runtime / "isa" / name for name in ["portable", *isa.split()])):
        for header in folder.glob("*.h"):
            shutil.copy(header, tmp_path)
    microkernels = "".join(path.read_text() for path in runtime.glob("isa/*/*.h"))
    names = sorted(path.name for path in KERNELS.glob("*.h") if f'"{path.name}"' not in microkernels)
    (tmp_path / "all.c").write_text("".join(f'#include "{name}"\n' for name in names))
    assert (
        call(*compiler, *STRICT, "-Wshadow", "-Wdouble-promotion", "-fsyntax-only", tmp_path / "all.c") == ""
    )


def test_the_runtime_has_no_doubles_and_no_library_headers():
    for path in [*KERNELS.glob("*.h"), *KERNELS.parent.glob("isa/*/*.h")]:
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        code = re.sub(r"__TI_COMPILER_VERSION__\) *\n#include <math.h>", "", code)  # for INFINITY and NAN
        assert not re.search(r"\bdouble\b|<(stdio|stdlib|math|assert)\.h>", code), path


def test_only_the_kernels_used_are_there(tine, tmp_path):
    output(tine("compile", TWICE, "-o", tmp_path))
    files = contents(tmp_path)
    assert "twice_kernels/gemm_f32.h" in files
    assert [name for name in files if re.search("s8|fft|attention|pool", name)] == []
    assert all(b"MIT-0" in text for name, text in files.items() if name.endswith((".c", ".h", ".txt")))


def test_the_same_input_gives_the_same_bytes(tine, tmp_path):
    copy = shutil.copytree(DIGITS, tmp_path / "copy")
    int8 = ["--precision", "int8", "--target", "hexagon", "--calibrate"]
    output(tine("compile", DIGITS / "digits.pt2", "-o", tmp_path / "a", *int8, DIGITS / "calibration"))
    output(
        tine(
            "compile",
            "digits.pt2",
            "-o",
            "../b/",
            *int8,
            "calibration",
            cwd=copy,
            env={"MALLOC_PERTURB_": 77},
        )
    )
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize(
    ("stem", "prefix"),
    [
        ("my model-v2.1", "my_model_v2_1"),
        ("3d", "model_3d"),
        ("stdint", "model_stdint"),
        ("tine", "model_tine"),
        ("模型", "model"),
        ("base", "base"),
        ("int", "int"),
    ],
)
def test_awkward_names_still_build(tine, graph_file, tmp_path, stem, prefix):
    names = [
        "int",
        "class",
        "state",
        "Arena",
        "NULL",
        "x",
        "X",
        "output_0",
        "layer_0",
        "copy_0",
        "uint8_t",
        "_1",
    ]
    names += [f"{prefix}_weights", "tine_check_ports"]
    inputs = "".join(f"input {name}: f32[2]\n" for name in names)
    model = graph_file(inputs + "".join(f"output {name} = {name}\n" for name in names), stem)
    folder = tmp_path / "folder"
    output(tine("compile", model, "-o", folder, "--target", "portable"))
    call("gcc", *STRICT, "-fsyntax-only", f"-I{folder}", folder / f"{prefix}.c")
    assert call("clang-19", "-xc++", "-Wall", "-Werror", "-fsyntax-only", folder / f"{prefix}.h") == ""


@pytest.mark.parametrize(
    "text",
    [
        "input x: f32[]\noutput y = x\n",
        "input x: f32[0,3]\ninput unused: i64[2]\ny = neg(x)\noutput y = y\n",
        "const c: f32[2] = [1, 2]\noutput y = c\noutput z = c\n",
        "state n: i64[1] = 5\nm = add(n, 1)\nnext n = m\noutput y = n\n",
    ],
    ids=["scalar", "empty", "constant", "counter"],
)
@pytest.mark.parametrize("options", [[], ["--arena-io", "--weights", "c-array"]], ids=["plain", "arena-io"])
def test_degenerate_models_build_and_run(tine, graph_file, text, options):
    flags = {"TINE_CFLAGS": " ".join(STRICT)}
    assert "Verified" in output(tine("verify", graph_file(text), "--target", "portable", *options, env=flags))


def test_a_failed_compile_changes_nothing(tine, graph_file, tmp_path):
    folder = tmp_path / "folder"
    output(tine("compile", TOTAL, "-o", folder))
    before = contents(folder)
    broken = graph_file("input x: f32[2]\ny = unknown(x)\noutput y = y\n", "total")
    assert "unknown" in refusal(tine("compile", broken, "-o", folder))
    assert "unknown" in refusal(tine("compile", broken, "-o", tmp_path / "new" / "folder"))
    assert contents(folder) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    "name", ["total.c", "CMakeLists.txt", "total_weights.c", "total_weights.c.bin", "total_kernels/base.h"]
)
def test_a_foreign_file_is_never_overwritten(tine, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert f"{name} exists, and Tine did not write it" in refusal(tine("compile", TOTAL, "-o", tmp_path))
    assert contents(tmp_path) == before


def test_recompiling_removes_only_its_own_stale_files(tine, tmp_path):
    folder, fresh = tmp_path / "folder", tmp_path / "fresh"
    output(tine("compile", TOTAL, "-o", folder))
    foreign = {
        "main.c": b"mine",
        "total_kernels/fft_f32.h": b"mine",
        "total_kernels/saved.h": (folder / "total_kernels/index.h").read_bytes(),
    }
    for name, text in foreign.items():
        (folder / name).write_bytes(text)
    for place in (folder, fresh):
        output(tine("compile", TWICE, "-o", place, "--name", "total", "--weights", "c-array"))
    assert contents(folder) == contents(fresh) | foreign


def test_a_file_cannot_be_the_folder(tine, tmp_path):
    np.save(tmp_path / "file.npy", 0)
    assert "cannot create the folder" in refusal(tine("compile", TOTAL, "-o", tmp_path / "file.npy"))
