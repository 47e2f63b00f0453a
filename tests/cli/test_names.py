"""Names from a model or a path stay text, wherever they are written."""

import json
import re
import subprocess

import onnx
import pytest
from onnx import TensorProto, helper

from conftest import PROGRAM
from test_report import Page
from tools import STRICT, call, output, refusal

NAMES = [
    '*/ #error "comment" /*',
    '"; #error string \\',
    "line\n#error newline\r",
    "??/",
    "%s%n%n",
    "$(touch broken); `touch broken` ${X} [[ ]] ;",
    "</title></td><script>alert(1)</script>&amp;'",
    "\x1b[2J\u202eé漢",
    "BAD??BYTES",
    *[
        "int",
        "state",
        "NULL",
        "tine_status",
        "a.b",
        "a_b",
        "A_B",
        "9",
        "_",
        "input_0",
        "memcpy",
        "i",
        "refusals",
        "layout",
        "run",
        "uint8_t",
        "x" * 500,
    ],
]


@pytest.fixture
def hostile(tmp_path):
    """Each name is that of an input, a node and, with a mark, an output. The path is as bad."""
    nodes = [helper.make_node("Softmax", [name], [f"{name}!"], name=name) for name in NAMES]
    ports = [
        [helper.make_tensor_value_info(name + mark, TensorProto.FLOAT, [1, 3]) for name in NAMES]
        for mark in ("", "!")
    ]
    model = helper.make_model(
        helper.make_graph(nodes, "g", *ports),
        opset_imports=[helper.make_opsetid("", 17)],
        producer_name=NAMES[6] + NAMES[7],
    )
    (folder := tmp_path / "a b'\"\\;$(touch broken)*").mkdir()
    onnx.checker.check_model(model)
    (path := folder / "-int *\n<b>.onnx").write_bytes(
        model.SerializeToString().replace(b"D??B", b"D\xff\xc0B")
    )
    return path


def test_the_folder_builds_as_c_and_cpp_and_with_cmake(tine, hostile, tmp_path):
    options = ["--target", "portable", "--pool", "fast=1K", "--arena-io"]
    output(tine("compile", hostile, "-o", folder := tmp_path / "c d", *options))
    call(
        "cc",
        *STRICT,
        "-trigraphs",
        "-DTINE_PROFILE",
        "-DTINE_CYCLE_COUNTER=cycles",
        "-fsyntax-only",
        *folder.glob("*.c"),
    )
    call("c++", "-Wall", "-Werror", "-fsyntax-only", "-xc++", *folder.glob("*.h"))
    call("cmake", "-S", folder, "-B", tmp_path / "build", "-G", "Ninja")
    call("cmake", "--build", tmp_path / "build")
    assert all(path.read_bytes().isascii() for path in folder.glob("*.[ch]"))


def test_it_runs_from_a_hostile_temporary_folder(tine, hostile, tmp_path):
    assert "plainer folder" in refusal(tine("run", hostile, env={"TMPDIR": hostile.parent}))
    (tmp_path / (odd := "-a b';$(touch broken)*")).mkdir()
    env = {"TMPDIR": odd, "TINE_CACHE": hostile.parent / "cache"}
    for target in ("portable", "cortex-m4"):
        output(tine("bench", hostile, "--target", target, env=env, cwd=tmp_path))
    assert not list(tmp_path.rglob("broken"))


def test_json_and_the_page_give_the_names_back(environment, hostile, tmp_path):
    words = [PROGRAM, "compile", hostile, "-o", tmp_path / "c", "--json", "--report", tmp_path / "page.html"]
    costs = json.loads(
        subprocess.run(words, env=environment, capture_output=True, check=True).stdout.decode("utf-8")
    )
    expected = [name.replace("D??B", "D\ufffd\ufffdB") for name in NAMES]
    assert [port["name"] for port in costs["inputs"]] == expected
    page = Page(tmp_path / "page.html")
    shown = [row["name"] for row in page.rows("name") if row[""] == "input"]
    assert shown == [re.sub("[\r\x1b\u202e]", "\ufffd", name) for name in expected]
    assert not {"script", "b"} & {tag for tag, _ in page.tags}


@pytest.mark.parametrize(
    "words",
    [
        ["inspect"],
        ["run"],
        ["verify"],
        ["compile", "-o", "c", "--ram", "1"],
        ["compile", "-o", "c", "--delegate", "xnnpack"],
    ],
)
def test_a_terminal_gets_no_control_characters(tine, hostile, tmp_path, words):
    process = tine(words[0], hostile, *words[1:], "--target", "portable", cwd=tmp_path)
    assert process.returncode == ("--ram" in words) and not re.search(
        "[\x1b\u202e\ufffd]", process.stdout + process.stderr
    )


@pytest.mark.parametrize(
    "stem", ["int", "math", "tine", "main", "7", "_", "é", "size", "int8", "INT8", "model"]
)
def test_any_file_name_gives_a_prefix_that_builds(tine, graph_file, tmp_path, stem):
    model = graph_file("input x: f32[3]\nconst w: f32[3] = random(1)\ny = mul(x, w)\noutput y = y\n", stem)
    output(tine("compile", model, "-o", tmp_path / "c", "--target", "portable"))
    call("cc", *STRICT, "-I", tmp_path / "c", "-fsyntax-only", *(tmp_path / "c").glob("*.c"))
