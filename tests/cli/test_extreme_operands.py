"""Masks, bounds and steps, on which a kernel and the evaluator can agree and both be far from float."""

import numpy as np
import pytest

from tools import output, report

LAYER = "input x: f32[1,1,8,4]\nconst w: f32[{0},4] = random(1, {1}, 1)\nd = dense(x, w)\n"
PLAIN, WIDE, POSITIVE = LAYER.format(4, -1), LAYER.format(8, -1), LAYER.format(4, 0)
WINDOW = "size=[1,2] stride=[1,1] dilation=[1,1] before=[0,2] after=[0,0]"
INPUTS = {"x": np.random.default_rng(0).uniform(-1, 1, (16, 1, 1, 8, 4)).astype(np.float32)}


@pytest.mark.parametrize(
    "text",
    [
        WIDE + "m = maximum(d, 0)\ny = attention(x, x, x, m) scale=0.3",
        PLAIN + "const m: f32[1,1,1,4] = [0.15,-0.15,-10000,0.45]\ns = add(d, m)\ny = softmax(s)",
        PLAIN + "const m: f32[1,1,1,4] = [0,0,-1e9,0]\ny = maximum(d, m)",
        PLAIN + "const m: f32[1,1,1,4] = [0.5,0.2,3e38,0.1]\ny = minimum(d, m)",
        POSITIVE + f"a = abs(d)\ny = average_pool(a) {WINDOW}",
    ],
    ids=["bias", "mask", "maximum", "minimum", "empty window"],
)
def test_int8_keeps_its_accuracy(verify, arrays_file, text):
    options = ["--precision", "int8", "--calibrate", arrays_file("calibration", **INPUTS), "--min-sqnr", 24]
    verify(text + "\noutput y = y\n", "--target", "portable", *options, inputs=INPUTS)


def test_int16_keeps_the_steps_of_floor(tine, graph_file, arrays_file):
    model, data = (
        graph_file("input x: f32[4]\ny = floor(x)\noutput y = y\n"),
        arrays_file(x=[12.9, 47.1, -99.5, 99.5]),
    )
    result = report(tine("run", model, "-i", data, "--precision", "int16", "--calibrate", data, "--json"))
    assert result["outputs"][0]["values"] == pytest.approx([12, 47, -100, 99], abs=0.01)


def test_a_second_fill_replaces_the_first(verify):
    verify(
        """input q: f32[1,1,3,4]\ninput k: f32[1,1,4,3]\ninput v: f32[1,1,3,2]
        const causal: bool[1,1,3,3] = [0,1,1,0,0,1,0,0,0]\nconst padded: bool[1,1,1,3] = [1,1,0]
        const least: f32[1,1,1,1] = -3.4e38
        s = matmul(q, k)\na = where(causal, least, s)\nb = where(padded, least, a)
        p = softmax(b)\ny = matmul(p, v)\noutput y = y""",
        "--target",
        "portable",
    )


def test_a_port_may_be_called_as_a_loops_counter(verify):
    window = "stride=[1,1] dilation=[1,1] before=[1,1] after=[1,1]"
    weights = "const w: f32[16,3,3,4] = random(1)\nconst u: f32[1,3,3,16] = random(2)"
    layers = f"a = conv(i, w) {window}\ny = conv(a, u) {window}\noutput y = y"
    verify(f"input i: f32[1,32,32,4]\n{weights}\n{layers}", "--target", "portable", "--ram", "40K")


def test_tiled_code_does_not_depend_on_replaceable_weights(tine, graph_file, tmp_path):
    sources = []
    for name, weights in [("sparse", np.eye(64, 112)), ("full", np.ones((64, 112)))]:
        text = f"input x: f32[4,112]\nconst w: f32[64,112] = {weights.ravel().tolist()}\n"
        pools = ["--dma", "--pool", "fast=8K", "--pool", "slow=256K"]
        output(
            tine(
                "compile",
                graph_file(text + "y = dense(x, w)\noutput y = y"),
                "-o",
                tmp_path / name,
                "--weights",
                "file",
                *pools,
            )
        )
        sources.append((tmp_path / name / "model.c").read_text())
    assert sources[0] == sources[1]
