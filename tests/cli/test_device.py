"""Modules, and the commands that drive a resident firmware."""

import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from conftest import PROGRAM
from device_client import virtual_board
from reload_models import reload_models
from tools import API, CROSS_COMPILERS, STRICT, call, output, refusal, report

MODELS = Path(__file__).parents[1] / "models"
DIGITS = Path(__file__).parents[2] / "examples/digits"
TOTAL = {"x": np.float32([[1, 2, 3, 4]]), "position": np.int64([0])}


@pytest.fixture(scope="module")
def port(tmp_path_factory, environment):
    path = tmp_path_factory.mktemp("board") / "port"
    with virtual_board(PROGRAM, path, "--shared-memory", path.with_name("memory"), env=environment):
        yield path


@pytest.fixture
def device(tine, port):
    """device(*words) is `tine device` on a firmware that has nothing loaded at first."""

    def run(*words):
        return tine("device", *words, env={"TINE_DEVICE": port})

    output(run("reset"))
    return run


@pytest.mark.parametrize(
    ("target", "rounds"), [("host", 1000), ("cortex-m55", 10), ("hexagon", 10), ("aarch64", 2)]
)
def test_one_firmware_reloads_models(target, rounds, environment):
    reload_models(PROGRAM, target, [MODELS / "convolutions.pt2", API / "fading.txt"], rounds, environment)


def test_a_model_outlives_the_commands(tine, device, arrays_file, tmp_path):
    assert "total.module" in output(tine("compile", API / "total.txt", "--module", "-o", tmp_path))
    handle = int(output(device("load", tmp_path / "total.module")))
    inputs = arrays_file(**TOTAL)
    assert output(device("infer", handle, "-i", inputs)) == "picked: 44\nsum: 11 22 33 44\n"
    result = report(device("infer", handle, "-i", inputs, "--json"))
    assert result["outputs"][1]["values"] == [12, 24, 36, 48]
    output(device("reset", handle))
    output(device("infer", handle, "-i", inputs, "-o", tmp_path / "y.npz"))
    assert np.load(tmp_path / "y.npz")["output_1"].tolist() == [[11, 22, 33, 44]]

    assert "position: i64[1]" in output(device("status"))
    assert "give them with -i" in refusal(device("infer", handle))
    beyond = arrays_file("beyond", **TOTAL | {"position": np.int64([9])})
    assert "an index is out of range (error 4)" in refusal(device("infer", handle, "-i", beyond))
    output(device("unload", handle))
    assert "(error 45); `tine device status`" in refusal(device("unload", handle))
    status = report(device("status", "--json"))
    assert status["models"] == [] and status["main"]["used"] == 0 < status["main"]["peak"]
    assert f"unload {handle}: nothing has that handle" in output(device("log")).splitlines()[-1]
    events = report(device("log", "--json"))["events"]
    assert [(event["request"], event["status"]) for event in events[-4:]] == [
        ("load", 0),
        ("infer", 4),
        ("unload", 0),
        ("unload", 45),
    ]


def test_weights_are_replaced_under_a_loaded_module(tine, device, graph_file, arrays_file, tmp_path):
    options, inputs = ["--weights", "file", "-o"], arrays_file(x=np.float32([[1, 2]]))
    output(tine("compile", API / "twice.txt", "--module", *options, tmp_path / "old"))
    retrained = graph_file((API / "twice.txt").read_text().replace("[2,0, 0,2]", "[3,0, 0,5]"))
    output(tine("compile", retrained, *options, tmp_path / "new"))
    handle = int(output(device("load", tmp_path / "old/twice.module")))
    assert "waiting for weights" in output(device("status"))
    assert "--model HANDLE" in refusal(device("load", tmp_path / "old/weights.bin"))
    for folder, answer in [("old", "2 4\n"), ("new", "3 10\n")]:
        weights = report(device("load", tmp_path / folder / "weights.bin", "--model", handle, "--json"))
        assert output(device("infer", handle, "-i", inputs)) == answer
    output(device("unload", weights["handle"]))
    assert "(error 49)" in refusal(device("infer", handle, "-i", inputs))


@pytest.mark.parametrize(
    "words",
    [
        [API / "total.txt", "--pool", "fast=1K", "--pool", "slow=1K", "--arena-io", "--weights", "file"],
        [API / "layers.txt", "--dma", "--pool", "fast=1K", "--pool", "slow=1M", "--target", "portable"],
        [API / "smooth.txt", "--stream", "1:3"],
    ],
    ids=["pools", "dma", "stream"],
)
def test_run_gives_the_same_on_a_device(tine, device, port, words):
    sharing = ["--shared-memory", port.with_name("memory")]
    assert output(tine("run", *words, "--device", port, *sharing)) == output(tine("run", *words))
    assert report(device("status", "--json"))["main"]["used"] == 0


def test_run_takes_the_target_from_the_device_and_live_sound(tmp_path):
    def listen(*options):
        model = [DIGITS / "listener.pt2", "--stream", "1", "--precision", "int8"]
        command = [PROGRAM, "run", *model, "--calibrate", DIGITS / "seven.wav", *options, "-i", "-"]
        return subprocess.check_output(command, input=(DIGITS / "seven.wav").read_bytes())

    with virtual_board(PROGRAM, tmp_path / "port", "--target", "cortex-m33"):
        heard = listen("--device", tmp_path / "port", "--baud", "115200")
    assert heard.count(b"\n") > 5 and heard == listen("--target", "cortex-m33")


def test_gcc_builds_modules_and_firmware(tine, tmp_path):
    gcc, words = {"TINE_CORTEX_M_CC": "arm-none-eabi-gcc"}, [API / "total.txt", "--optimize", "size"]
    with virtual_board(PROGRAM, tmp_path / "port", "--target", "cortex-m7", env=os.environ | gcc):
        on_device = output(tine("run", *words, "--device", tmp_path / "port", env=gcc))
        wrong = refusal(tine("run", *words, "--device", tmp_path / "port", "--target", "hexagon"))
    assert on_device == output(tine("run", *words))
    assert "(error 36); compile it with --target cortex-m7" in wrong


def test_a_module_is_the_same_each_time_and_spares_other_files(tine, tmp_path):
    def compile_into(folder):
        return tine("compile", API / "twice.txt", "--module", "--target", "hexagon", "-o", tmp_path / folder)

    for folder in ("a", "b", "b"):
        output(compile_into(folder))
    assert (tmp_path / "a/twice.module").read_bytes() == (tmp_path / "b/twice.module").read_bytes()
    (tmp_path / "b/twice.module").write_text("mine")
    assert "Tine did not write it" in refusal(compile_into("b"))


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("compile MODEL -o out --module --target hifi4", 2, "takes the vendor's compiler"),
        ("compile MODEL -o out --module --delegate xnnpack", 1, "XNNPACK needs a C library"),
        ("run MODEL --baud 9600", 2, "--baud needs --device"),
        ("device ping", 2, "--device PORT, or in TINE_DEVICE"),
        ("device ping --device absent", 1, "tine device serve"),
        ("device ping --device file", 1, "neither a serial port nor an RPMsg device"),
        ("device unload --device file", 2, "tine device unload HANDLE"),
        ("device infer first --device file", 2, "a handle is the number"),
        ("device serve --device file", 1, "choose a new name"),
        ("device serve --device port --pool slow=1K", 1, "fast and main"),
        ("device serve --device port --target cortex-m4 --pool main=8M", 1, "make them smaller"),
        ("device serve --device port --target hexagon --shared-memory memory", 1, "shares no memory"),
    ],
)
def test_refusals(tine, tmp_path, words, status, message):
    (tmp_path / "file").write_text("mine")
    words = [API / "twice.txt" if word == "MODEL" else word for word in words.split()]
    assert message in refusal(tine(*words, cwd=tmp_path, env={"TINE_DEVICE": ""}), status)
    assert [path.name for path in tmp_path.iterdir()] == ["file"] and (
        tmp_path / "file"
    ).read_text() == "mine"


def test_a_silent_port_is_given_up(tine):
    far_end, terminal = os.openpty()
    result = tine("device", "ping", "--device", os.ttyname(terminal), env={"TINE_PATIENCE": 0.1})
    os.close(far_end), os.close(terminal)
    assert "gave no answer in 0.1 s" in refusal(result)


def test_an_interrupted_board_removes_its_port(tine, tmp_path):
    with virtual_board(PROGRAM, tmp_path / "port", "--target", "portable") as board:
        assert report(tine("device", "ping", "--device", tmp_path / "port", "--json"))["target"] == "portable"
        board.send_signal(signal.SIGINT)
        assert board.wait() == 0
    assert not list(tmp_path.iterdir())


def test_the_sources_serve_a_products_firmware(tine, environment, tmp_path):
    output(tine("device", "sources", "-o", tmp_path / "service"))
    output(tine("compile", API / "twice.txt", "--module", "--target", "portable", "-o", tmp_path))
    flags = [*STRICT, "-I", tmp_path / "service", *environment.get("TINE_CFLAGS", "").split()]
    call("cc", *flags, API / "resident.c", *tmp_path.glob("service/*.c"), "-o", tmp_path / "resident")
    subprocess.run(tmp_path / "resident", input=(tmp_path / "twice.module").read_bytes(), check=True)
    headers = [f"-include{tmp_path / 'service' / name}" for name in ("service.h", "instance.h", "serial.h")]
    call("clang-19", "-xc++", "-std=c++14", *STRICT[1:], "-fsyntax-only", *headers, os.devnull)


def code_bytes(compiler, optimisation, sources, folder):
    """With constants. The code may have no variables, and call only the two functions that Tine's C does."""
    folder.mkdir()
    call(*CROSS_COMPILERS[compiler], *STRICT, optimisation, "-c", *sources, cwd=folder)
    call("ld.lld-19", "-r", *folder.glob("*.o"), "-o", folder / "all")
    for name in call("nm", "--undefined-only", "--format=just-symbols", folder / "all").split():
        assert re.fullmatch(r"(__aeabi_)?mem(cpy|set|clr)[48]?|__aeabi_unwind_cpp_pr\d", name)
    text, data, zeros = map(int, call("size", folder / "all").splitlines()[1].split()[:3])
    assert data == zeros == 0
    print(f"{folder.name}: {text} bytes with {compiler} {optimisation}")
    return text


@pytest.mark.parametrize("optimisation", ["-Os", "-O2"])
@pytest.mark.parametrize("compiler", ["m55-clang", "m55-gcc"])
def test_code_sizes(tine, graph_file, tmp_path, compiler, optimisation):
    def size_of(name, *sources):
        return code_bytes(compiler, optimisation, sources, tmp_path / name)

    output(tine("device", "sources", "-o", tmp_path / "sources"))
    assert size_of("service", *tmp_path.glob("sources/*.c")) < 12_000

    model = graph_file(
        "input x: f32[4]\nstate sum: f32[4] = zeros\ny = add(sum, x)\nnext sum = y\noutput y = y\n"
    )
    output(tine("compile", model, "--target", "cortex-m55", "-o", tmp_path / "plain"))
    assert size_of("core", tmp_path / "plain/model.c") < 1000
    assert (
        size_of("with its descriptor", tmp_path / "plain/model.c", tmp_path / "plain/model_descriptor.c")
        < 1000
    )
    output(tine("compile", model, "--target", "cortex-m55", "--weights", "file", "-o", tmp_path / "apart"))
    assert size_of("with a weights file", tmp_path / "apart/model.c") < 1000
