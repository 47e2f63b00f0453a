"""Small files that ask for vast work are refused before any of it is done."""

import resource
import subprocess
import zipfile

import onnx
import pytest
from onnx import TensorProto, helper

from conftest import PROGRAM, ROOT
from tools import API, refusal

MOST_MEMORY = 256 << 20
ECHO = "input x: f32[1]\n{}\ny = add(x, total)\noutput y = y\n"


@pytest.fixture
def refused(environment, tmp_path):
    """The message. With more memory than the limit, it would be that memory has run out."""

    def confine():
        if "TINE_CFLAGS" not in environment:  # a sanitizer reserves terabytes
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))

    def run(model, *data):
        words = ["run", model, "-i", *data] if data else ["compile", model, "-o", tmp_path / "c"]
        process = subprocess.run(
            [PROGRAM, *words], preexec_fn=confine, env=environment, capture_output=True, text=True
        )
        assert process.returncode == 1, process.stderr
        return process.stderr if "cannot be compiled" in process.stderr else refusal(process)

    return run


def test_rank_and_elements(refused, graph_file):
    assert "8" in refused(graph_file("input x: f32[1,1,1,1,1,1,1,1,1]\noutput y = x\n"))
    assert "elements" in refused(graph_file("input x: f32[65536,65536]\noutput y = x\n"))


def test_nodes(refused, graph_file):
    chain = "".join(f"v{i + 1} = neg(v{i})\n" for i in range(200_001))
    assert "more than 200000 nodes" in refused(graph_file(f"input v0: f32[1]\n{chain}output y = v200001\n"))


@pytest.mark.parametrize(
    "constants",
    [
        "const c: f32[1,1] = 2\nb = broadcast(c) shape=[40000,40000]\ns = sin(b)\nm = mean(s) axes=3",
        "const a: f32[40000,1] = random(1)\nconst b: f32[1,40000] = random(2)\n"
        "s = add(a, b)\nm = mean(s) axes=3",
        "const a: f32[3000,3000] = 1\nd = dense(a, a)\nm = mean(d) axes=3",
        "const a: f32[1,1000000] = 1\nf = rfft(a)\nm = mean(f) axes=7",
        "const a: f32[1,999,999,1] = 1\nf = max_pool(a) size=[500,500] stride=[1,1] dilation=[1,1] "
        "before=[0,0] after=[0,0]\nm = mean(f) axes=15",
    ],
)
def test_constant_folding(refused, graph_file, constants):
    assert "compute them before export" in refused(
        graph_file(ECHO.format(f"{constants}\ntotal = reshape(m) shape=[1]"))
    )


@pytest.mark.parametrize(
    ("depth", "calls", "cause"), [(40, 1, "nest more than 32"), (30, 2, "expand to more than")]
)
def test_functions_that_nest_or_multiply(refused, tmp_path, depth, calls, cause):
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("own", 1)]

    def body(level):
        name, domain = (f"f{level - 1}", "own") if level else ("Identity", "")
        names = ["x", *["between"] * (calls - 1), "y"]
        return [helper.make_node(name, [names[i]], [names[i + 1]], domain=domain) for i in range(calls)]

    functions = [
        helper.make_function("own", f"f{level}", ["x"], ["y"], body(level), opsets) for level in range(depth)
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]) for name in "xy")
    model = helper.make_model(
        helper.make_graph(body(depth), "g", [x], [y]), opset_imports=opsets, functions=functions
    )
    onnx.save(model, tmp_path / "m.onnx")
    assert cause in refused(tmp_path / "m.onnx")


def test_an_archive_that_inflates(refused, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "x.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(26):
            archive.writestr(f"{number}.npy", bytes(10 << 20))
    assert "would inflate to 260 MB" in refused(API / "twice.txt", path)


@pytest.mark.parametrize(
    ("opening", "count", "cause"),
    [(b"[", 100_000, "nesting too deep"), (b" ", 65 << 20, "over 64 MB of JSON")],
)
def test_json_that_is_deep_or_long(refused, tmp_path, opening, count, cause):
    with (
        zipfile.ZipFile(ROOT / "tests/models/float64.pt2") as sound,
        zipfile.ZipFile(tmp_path / "m.pt2", "w") as archive,
    ):
        for name in sound.namelist():
            archive.writestr(name, opening * count * name.endswith("models/model.json") + sound.read(name))
    assert cause in refused(tmp_path / "m.pt2")
