"""--weights file: retrained weights replace the old ones without a rebuild, and wrong ones are refused."""

import re
import struct
import zlib

import numpy as np
import pytest

from freestanding import MACHINES, RUNTIME, run
from networks import random_network
from tools import API, STRICT, call, contents, output, refusal, report

OK, FORMAT, CUT, DAMAGED, TARGET, PLAN = 0, 11, 12, 13, 14, 15
END = struct.pack("<I", 2**32 - 1)

# Untrained, it has all that the optimiser likes: zero filters, equal tensors, and gains of one.
NETWORK = """
input x: f32[1,6,6,4]
const w: f32[8,3,3,4] = {first}
const b: f32[8] = {bias}
const d: f32[8,3,3,1] = random({seed})
const c: f32[8] = {bias}
const gain: f32[1,1,1,8] = {gain}
const slope: f32[1,1,1,1] = {slope}
const head: f32[{classes},16] = random({seed}1)
a = conv(x, w, b) stride=[1,1] dilation=[1,1] before=[1,1] after=[1,1] low=0
scaled = mul(a, gain)
e = conv(scaled, d, c) stride=[1,1] dilation=[1,1] before=[1,1] after=[1,1] groups=8
leak = mul(e, slope)
f = maximum(e, leak)
sum = add(f, a)
both = concat(sum, e) axis=3
pooled = mean(both) axes=6
scores = dense(pooled, head)
y = softmax(scores)
output y = y
"""
SPARSE = str([0.5 * (i < 144) * (i % 5 - 2) for i in range(288)])
UNTRAINED = NETWORK.format(first=SPARSE, bias="zeros", gain=1, slope=0.25, seed=1, classes=5)
TRAINING = {"first": "random(3)", "bias": "random(4)", "gain": "random(5)", "slope": -0.1, "seed": 2}
RETRAINED = NETWORK.format(**TRAINING, classes=5)
INPUTS = np.random.default_rng(0).standard_normal((4, 1, 6, 6, 4), np.float32)


@pytest.fixture
def compiled(tine, graph_file, arrays_file, tmp_path):
    def folder(text, name, *options, loudness=1):
        data = arrays_file(name, x=INPUTS * loudness)
        words = ["--weights", "file", "--calibrate", data, "--name", "replaced", *options]
        output(tine("compile", graph_file(text, name), "-o", tmp_path / name, *words))
        return tmp_path / name

    return folder


def code_of(folder):
    """Without the comments, which name the model's file."""
    files = {name: data for name, data in contents(folder).items() if data and name != "weights.bin"}
    return {name: re.sub(rb"/\*.*?\*/", b"", data) for name, data in files.items()}


@pytest.mark.parametrize("precision", ["f32", "f16", "w8", "int8", "int16"])
@pytest.mark.parametrize("target", ["host", "cortex-m4", "cortex-m55", "hexagon", "hifi4", "c66x"])
def test_retraining_changes_only_the_weights_file(compiled, precision, target):
    options = ["--precision", precision, "--target", target]
    before, after = compiled(UNTRAINED, "a", *options), compiled(RETRAINED, "b", *options, loudness=3)
    assert code_of(before) == code_of(after)
    assert (before / "weights.bin").read_bytes() != (after / "weights.bin").read_bytes()


def test_a_deep_layer_s_loop_does_not_follow_the_size_of_its_weights(compiled):
    layer = "input x: f32[1,6,6,4]\nconst w: f32[2,12,12,4] = {}\ny = conv(x, w) {}\noutput y = y\n"
    window = "stride=[1,1] dilation=[1,1] before=[3,3] after=[3,3]"
    options = ["--precision", "int8", "--target", "cortex-m4"]
    before = compiled(layer.format("random(1)", window), "a", *options)
    after = compiled(layer.format("random(2, 0.95, 1)", window), "b", *options)
    assert code_of(before) == code_of(after)


LAYER = "input x: f32[1,6,6,4]\nconst w: f32[4,4] = random({0}, -0.{0}, 1)\na = dense(x, w)\n"
CHOICES = {
    "a fill": ("const m: bool[1,6,1,1] = [1,0,0,1,0,0]\nb = where(m, 0, a)\ny = dense(b, w)", "int8"),
    "a sine": ("b = mul(a, {0})\ny = sin(b)", "int16"),
    "slices": (
        "const v: f32[64,1008] = random({0})\nb = reshape(a) shape=[1,144]\n"
        "c = concat(b, b, b, b, b, b, b) axis=1\ny = dense(c, v)",
        "int16 --target cortex-m55 --pool near=24K --pool far=1M --dma",
    ),
    "equal scales": (
        "const v: f32[4,4] = random(9{0})\nb = clamp(a, 0, 3)\n"
        "c = dense(x, v) low=0 high=3\nd = maximum(b, c)\ny = dense(d, w)",
        "int8 --target hifi4",
    ),
}


@pytest.mark.parametrize("name", CHOICES)
def test_no_choice_follows_the_values(compiled, name):
    body, options = CHOICES[name]
    texts = [f"{LAYER}{body}\noutput y = y\n".format(seed) for seed in range(1, 9)]
    words = ["--precision", *options.split()]
    first, *others = (compiled(text, f"m{i}", *words, loudness=2 ** (i - 2)) for i, text in enumerate(texts))
    assert all(code_of(other) == code_of(first) for other in others)


def test_a_streamed_state_of_zeros_is_read_from_the_file_too(compiled):
    """Another zero point would make it other bytes."""
    body = """b = reshape(a) shape=[1,6,24]\nconst k: f32[24,2,24] = random(2)
    d = conv(b, k) stride=[1] dilation=[1] before=[1] after=[0]\nc = transpose(d) order=[1,0,2]
    const h: f32[1,8] = 0\nconst u: f32[24,8] = random(1)\ny = gru(c, h, u)\noutput y = y\n"""
    folder = compiled(LAYER.format(1) + body, "a", "--precision", "int16", "--stream", 1)
    assert "tine_memcpy(TINE_STATE(" in (folder / "replaced.c").read_text()


@pytest.mark.parametrize(
    "options",
    [
        ["--precision", "f32"],
        ["--precision", "int16"],
        ["--precision", "int8", "--target", "cortex-m4", "--ram", "6K"],
        ["--precision", "int8", "--target", "hifi5"],
        ["--precision", "int8", "--pool", "near=2K", "--pool", "far=1M", "--dma"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("seed", range(2))
def test_such_builds_verify(tine, graph_file, arrays_file, seed, options):
    network = random_network(seed)
    data = arrays_file(**network.inputs)
    model = graph_file(network.text)
    output(tine("verify", model, "-i", data, "--calibrate", data, "--weights", "file", *options))


def resealed(file):
    return file[:8] + struct.pack("<I", zlib.crc32(file[12:])) + file[12:]


@pytest.mark.parametrize("machine", MACHINES, ids=lambda machine: machine.target)
def test_one_program_takes_retrained_weights_and_refuses_wrong_ones(tine, compiled, tmp_path, machine):
    int8 = ["--precision", "int8", "--io", "quantized"]
    options = [*int8, "--target", machine.target]
    folder = compiled(UNTRAINED, "a", *options)
    first = (folder / "weights.bin").read_bytes()
    second, other_target, other_plan = (
        (compiled(text, name, *words) / "weights.bin").read_bytes()
        for text, name, words in [
            (RETRAINED, "b", options),
            (RETRAINED, "c", [*int8, "--target", "cortex-m4"]),
            (RETRAINED.replace("[1,1] after=[1,1]", "[2,2] after=[0,0]"), "d", options),
        ]
    )
    files = [
        (first, OK),
        (second + b"\xff" * 99, OK),  # in a larger partition
        (second[:-1], CUT),
        (second[:20], CUT),
        (second[:-9] + bytes([second[-9] ^ 4]) + second[-8:], DAMAGED),
        (b"\xff" * len(second), FORMAT),
        (resealed(second[:4] + b"\2" + second[5:]), FORMAT),
        (other_target, TARGET),
        (other_plan[: len(second) + 512], PLAN),
    ]
    x = np.random.default_rng(1).integers(-128, 128, INPUTS.shape[1:], np.int8)
    np.save(tmp_path / "x.npy", x)
    answers = []
    for name in "ab":
        words = [
            "-i",
            tmp_path / "x.npy",
            "--calibrate",
            tmp_path / f"{name}.npz",
            "--weights",
            "file",
            "--json",
        ]
        [y] = report(tine("run", tmp_path / f"{name}.txt", *int8, *words))["outputs"]
        answers.append(struct.pack("<fi5b", y["scale"], y["zero_point"], *y["values"]))
    assert answers[0] != answers[1]

    objects = machine.compile([API / "replaced.c"], [folder], tmp_path)
    objects += machine.compile([folder / "replaced.c"], [], folder) + machine.compile_platform(tmp_path)
    request = b"".join(struct.pack("<I", len(file)) + file + x.tobytes() for file, _ in files)
    reply = run(machine.link(objects, tmp_path / "firmware"), request + END)
    assert reply == b"".join(
        struct.pack("<i", status) + answers[i > 0] for i, (_, status) in enumerate(files)
    )


def test_a_file_of_version_1_is_whole(tmp_path):
    stored = (API / "version_1.weights").read_bytes()
    call("cc", *STRICT, f"-I{RUNTIME}", API / "stored_weights.c", "-o", tmp_path / "check")
    assert run([tmp_path / "check"], stored) == b"ok\n"
    header = b"TINW", 1, zlib.crc32(stored[12:]), len(stored), zlib.crc32(b"portable")
    assert struct.unpack("<4s4I", stored[:20]) == header


def test_the_folder_follows_the_choice_and_keeps_a_strangers_file(tine, tmp_path):
    words = ["compile", API / "twice.txt", "-o", tmp_path]
    output(tine(*words))
    for _ in range(2):
        size = report(tine(*words, "--weights", "file", "--json"))["weights_file_bytes"]
    assert (tmp_path / "weights.bin").stat().st_size == size
    assert not list(tmp_path.glob("twice_weights*"))
    (tmp_path / "weights.bin").write_text("mine")
    assert "Tine did not write it" in refusal(tine(*words, "--weights", "file"))
    assert (tmp_path / "weights.bin").read_text() == "mine"


def test_a_delegate_cannot_have_one(tine, tmp_path):
    result = tine("compile", API / "twice.txt", "-o", tmp_path, "--weights", "file", "--delegate", "xnnpack")
    assert result.returncode == 2
    assert "--weights file cannot hold" in result.stderr
