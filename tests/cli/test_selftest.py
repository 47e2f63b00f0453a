"""--bundle: a model checks itself on the device."""

import struct
from collections import namedtuple

import numpy as np
import pytest

from freestanding import MACHINES, run
from tools import API, output, refusal, report

HOST = MACHINES[0]
OK, FAILED, EXACT = 0, 16, 999
Report = namedtuple("Report", "status calls output values mismatches max_error sqnr least layer layer_call")

NETWORK = """
input x: f32[1,12,4]
const w: f32[8,3,4] = random(1)
const v: f32[8,3,8] = random(2)
const u: f32[3,8] = random(3)
a = conv(x, w) stride=[1] dilation=[1] before=[1] after=[1] low=0
b = conv(a, v) stride=[1] dilation=[1] before=[1] after=[1]
y = dense(b, u)
output a = a
output y = y
"""
INPUTS = np.random.default_rng(0).standard_normal((3, 1, 12, 4), np.float32)
INT8 = ["--precision", "int8"]


@pytest.fixture
def bundled(tine, graph_file, arrays_file, tmp_path):
    def compile_with(text, *options, **arrays):
        data = arrays_file(**(arrays or {"x": INPUTS}))
        words = ["--bundle", data, "--calibrate", data, "--name", "tested", "--json", *options]
        return tine("compile", graph_file(text), "-o", tmp_path / "c", *words)

    return compile_with


@pytest.fixture
def selftest(tmp_path):
    def on(machine=HOST):
        folder = tmp_path / "c"
        objects = machine.compile([API / "tested.c"], [folder], tmp_path) + machine.compile_platform(tmp_path)
        objects += machine.compile(sorted(folder.glob("*.c")), [], folder)
        return Report(*struct.unpack("<5i3f2i", run(machine.link(objects, tmp_path / "firmware"), b"")))

    return on


@pytest.mark.parametrize(("precision", "least"), [("f32", 70), ("int8", EXACT)])
@pytest.mark.parametrize("machine", MACHINES, ids=lambda machine: machine.target)
def test_it_passes_and_then_finds_the_layer_with_damaged_weights(
    bundled, selftest, tmp_path, machine, precision, least
):
    options = ["--precision", precision, "--target", machine.target, "--layer-checksums"]
    layers = report(bundled(NETWORK, *options))["layers"]
    found = selftest(machine)
    assert (found.status, found.calls, found.least, found.layer) == (OK, 3, least, -1)
    assert found.sqnr >= least

    blob = tmp_path / "c/tested_weights.c.bin"
    data = bytearray(blob.read_bytes())
    second = [i for i, layer in enumerate(layers) if layer["operation"] == "conv"][1]
    call = (tmp_path / "c/tested.c").read_text().split(f"TINE_LAYER_DONE({second - 1})")[1]
    start = int(call.split("TINE_WEIGHTS(")[1].split(")")[0].split(",")[1])
    data[start : start + 16] = bytes(16)
    blob.write_bytes(data)
    found = selftest(machine)
    assert (found.status, found.output, found.values, found.layer, found.layer_call) == (
        FAILED,
        1,
        108,
        second,
        0,
    )
    assert found.sqnr < 70 and found.mismatches > 0 and found.max_error > 0


@pytest.mark.parametrize(
    "options",
    [
        ["--precision", "f16", "--io", "quantized"],
        ["--precision", "int16", "--arena-io"],
        ["--stream", "1:5"],
        [*INT8, "--io", "pcm", "--stream", "1"],
        [*INT8, "--ram", "640"],
        [*INT8, "--pool", "near=1K", "--pool", "far=64K", "--dma"],
    ],
    ids=" ".join,
)
def test_other_builds_pass(bundled, selftest, options):
    output(bundled(NETWORK, "--layer-checksums", *options))
    found = selftest()
    assert (found.status, found.layer) == (OK, -1)


def test_state_is_carried_through_the_samples(bundled, selftest):
    text = "input x: f32[2]\nstate sum: f32[2] = 1\ny = add(sum, x)\nnext sum = y\noutput y = y"
    output(bundled(text, x=np.float32([[1, 2], [3, 4]]), output_0=np.float32([[2, 3], [5, 7]])))
    assert selftest()[:5] == (OK, 2, 0, 4, 0)


DOUBLER = "input x: f32[4]\ny = mul(x, 2)\noutput y = y"


@pytest.mark.parametrize("size", [1, 1e30, 1e-25])
def test_the_files_answers_judge_with_the_given_tolerance(bundled, selftest, size):
    x = np.float32([3, 4, 0, 0]) * np.float32(size)
    answers = 2 * x + np.float32([0, 0, 0.1 * size, 0])
    assert "the self-test will fail" in bundled(DOUBLER, x=x, output_0=answers).stderr
    found = selftest()
    assert (found.status, found.mismatches, found.layer) == (FAILED, 1, -1)
    assert (found.sqnr, found.max_error) == pytest.approx((40, 0.1 * size), rel=1e-3, abs=0)
    output(bundled(DOUBLER, "--min-sqnr", 39, x=x, output_0=answers))
    assert selftest().status == OK


@pytest.mark.parametrize(("answer", "status"), [(np.nan, OK), (np.inf, FAILED), (0, FAILED)])
def test_what_is_not_finite_must_match(bundled, selftest, answer, status):
    output(
        bundled(
            DOUBLER,
            x=np.float32([1, np.inf, -np.inf, np.nan]),
            output_0=np.float32([2, np.inf, -np.inf, answer]),
        )
    )
    assert selftest().status == status


def test_long_integers_must_match_to_the_last_digit(bundled, selftest):
    output(
        bundled(
            "input x: i64[1]\ny = add(x, 1)\noutput y = y", x=np.int64([2**60]), output_0=np.int64([2**60])
        )
    )
    assert selftest().status == FAILED


def test_mistakes_and_leftovers(tine, bundled, tmp_path):
    assert "same model" in refusal(bundled(DOUBLER, x=np.ones(4, np.float32), output_0=np.ones(3)))
    words = ["compile", tmp_path / "model.txt", "--name", "tested", "-o", tmp_path / "c"]
    assert "add --bundle FILE" in tine(*words, "--layer-checksums").stderr
    output(bundled(DOUBLER, x=np.ones(4, np.float32)))
    output(tine(*words))
    assert not (tmp_path / "c/tested_selftest.c").exists()
