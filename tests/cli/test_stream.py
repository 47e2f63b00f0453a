"""--stream gives what the whole model gives, on signals of any length."""

from pathlib import Path

import numpy as np
import pytest

from onnx_text import noise, reference, run, save
from stream_cases import HEADS, REFUSED, SIGNALS, Case
from tools import API, STRICT, call, output, refusal, report

EXPORTED = 48
DENOISER = Path(__file__).parents[2] / "examples" / "denoiser"


@pytest.fixture
def costs(tine, tmp_path):
    return lambda model, *options: report(
        tine("compile", save(tmp_path, model), "-o", tmp_path / "c", "--json", *options)
    )


@pytest.mark.parametrize(("length", "hops"), [(EXPORTED, 1), (101, 1), (23, 5)])
@pytest.mark.parametrize("name", SIGNALS)
def test_any_length_gives_the_whole_models_result(tine, tmp_path, name, length, hops):
    case = SIGNALS[name]
    length -= length % case.step
    inputs = {"x": noise(1, 4, length)}
    [got] = run(tine, tmp_path, case.model(EXPORTED), inputs, "--stream", f"2:{hops * case.hop}")
    [want] = reference(case.model(length), inputs)
    assert got.shape == want.shape
    np.testing.assert_allclose(got, want, atol=1e-5)


@pytest.mark.parametrize("name", SIGNALS)
def test_hop_and_delay_are_the_least_and_nothing_is_computed_twice(costs, name):
    case = SIGNALS[name]
    streamed, whole = costs(case.model(960), "--stream", "-1"), costs(case.model(960))
    assert (streamed["stream"]["hop"], streamed["stream"]["outputs"][0]["delay"]) == (case.hop, case.delay)
    assert streamed["macs"] / case.hop == pytest.approx(whole["macs"] / 960, rel=0.05)


@pytest.mark.parametrize("precision", ["f32", "int16"])
@pytest.mark.parametrize(("first_weight", "delay"), [(0, 0), (0.1, 1)])
def test_a_centred_stft_waits_for_its_mirror_only_if_the_window_hears_it(
    tine, costs, tmp_path, first_weight, delay, precision
):
    model = Case(
        """a = Pad<mode="reflect">(x, margins)
        b = Transpose<perm=[1,2,0]>(a)
        z = STFT(b, hop, window)
        re = Slice(z, zero, one, last)
        im = Slice(z, one, two, last)
        re2 = Mul(re, re)
        im2 = Mul(im, im)
        power = Add(re2, im2)
        y = Sqrt(power)""",
        weights={
            "margins": [0, 0, 32, 0, 0, 32],
            "hop": 32,
            "window": np.float32([first_weight, *np.hanning(64)[1:]]),
        },
    ).model(256)
    inputs, options = {"x": noise(1, 4, 256)}, ["--precision", precision, "--calibrate", tmp_path / "in.npz"]
    [whole] = run(tine, tmp_path, model, inputs, *options)
    [streamed] = run(tine, tmp_path, model, inputs, *options, "--stream", 2)
    np.testing.assert_allclose(streamed, whole, atol=1e-5)
    streaming = costs(model, *options, "--stream", 2)
    assert streaming["stream"]["outputs"][0]["delay"] == delay
    assert (streaming["float_nodes"] == 0) == (precision == "int16")


@pytest.mark.parametrize("precision", ["int8", "int16"])
@pytest.mark.parametrize("name", [*SIGNALS, *HEADS])
def test_integers_are_the_same_bytes(tine, tmp_path, name, precision):
    case, inputs = (SIGNALS | HEADS)[name], {"x": noise(2, 1, 4, EXPORTED)}
    options = ["--precision", precision, "--calibrate", tmp_path / "in.npz", "--io", "quantized"]
    [whole] = run(tine, tmp_path, case.model(EXPORTED), inputs, *options)
    frames = case.hop * (1 if precision == "int8" else 4)
    [streamed] = run(tine, tmp_path, case.model(EXPORTED), inputs, *options, "--stream", f"2:{frames}")
    assert len(np.unique(whole)) > 2
    np.testing.assert_array_equal(streamed, whole, strict=True)


@pytest.mark.parametrize(
    "options",
    [
        ["--target", "cortex-m4", "--precision", "int8"],
        ["--target", "cortex-m55", "--precision", "int16", "--arena-io"],
        ["--target", "cortex-m55", "--precision", "f16"],
        ["--target", "hexagon", "--precision", "uint8", "--pool", "near=2K", "--pool", "far=64K", "--dma"],
        ["--target", "aarch64", "--precision", "w8", "--min-sqnr", "25"],
        ["--target", "hifi4", "--precision", "int8"],
        ["--target", "c66x"],
        ["--delegate", "xnnpack"],
        ["-O0"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("name", ["down_and_up", "gru"])
def test_other_targets_and_options(tine, tmp_path, arrays_file, name, options):
    inputs = arrays_file(x=noise(2, 1, 4, EXPORTED))
    model = save(tmp_path, SIGNALS[name].model(EXPORTED))
    output(tine("verify", model, "--stream", "2:2", "-i", inputs, "--calibrate", inputs, *options))


@pytest.mark.parametrize("name", HEADS)
def test_a_head_scores_every_window(tine, tmp_path, name):
    case, signal = HEADS[name], noise(1, 4, EXPORTED + 11)
    [got] = run(tine, tmp_path, case.model(EXPORTED), {"x": signal}, "--stream", 2)
    windows = [signal[:, :, start : start + EXPORTED] for start in range(0, 12, case.hop)]
    want = np.stack([reference(case.model(EXPORTED), {"x": window})[0] for window in windows])
    assert got.shape == want.shape
    np.testing.assert_allclose(got, want, atol=1e-5)


def test_padding_under_a_head_is_named(tine, graph_file, tmp_path):
    text = """
        input x: f32[1,20,2]
        const w: f32[2,3,2] = random(1)
        a = conv(x, w) stride=[1] dilation=[1] before=[BEFORE] after=[0]
        y = mean(a) axes=2
        output y = y
    """
    notes = [
        tine(
            "compile", graph_file(text.replace("BEFORE", before)), "--stream", 1, "-o", tmp_path / "c"
        ).stderr
        for before in "02"
    ]
    assert notes[0] == ""
    assert "conv sees the frames round the window where that had padding" in notes[1]


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_stream_is_refused(tine, tmp_path, reason):
    model = REFUSED[reason].model(EXPORTED)
    for index, node in enumerate(model.graph.node):
        node.name = f"layer_{index}"
    message = refusal(tine("compile", save(tmp_path, model), "--stream", 2, "-o", tmp_path / "c"))
    assert message.startswith("tine: layer_")
    assert reason in message


@pytest.mark.parametrize(
    ("choice", "status", "advice"),
    [
        ("2:4", 1, "try --stream 2:6"),
        ("0", 1, "give --stream the axis of time"),
        ("5", 1, "give --stream the axis of time"),
        ("2:0", 2, "as in 2 or 2:4"),
        ("time", 2, "as in 2 or 2:4"),
    ],
)
def test_a_wrong_choice_gets_advice(tine, tmp_path, choice, status, advice):
    process = tine(
        "compile", save(tmp_path, SIGNALS["strided"].model(48)), "--stream", choice, "-o", tmp_path / "c"
    )
    assert process.returncode == status
    assert advice in process.stderr


@pytest.mark.parametrize("indices", [[2, 1, *range(9), 7], [0, 0, *range(9), 8, 8]], ids=["mirror", "repeat"])
def test_padding_by_indices_streams(verify, indices):
    """As PyTorch's decompositions have it."""
    text = f"input x: f32[9]\nconst at: i64[{len(indices)}] = {indices}\ny = take(x, at)\noutput y = y"
    verify(text, "--stream", 0)


def test_a_model_with_state_streams_already(tine):
    assert "streams already" in refusal(tine("run", API / "total.txt", "--stream", 0))


def test_a_recurrent_layer_may_keep_its_state_in_the_file(verify):
    text = """
        input x: f32[12,1,3]
        state h: f32[1,3] = random(1)
        const w: f32[3,3] = random(2)
        y = rnn(x, h, w)
        last = slice(y) start=11 count=1
        kept = reshape(last) shape=[1,3]
        next h = kept
        output y = y
    """
    verify(text, "--stream", 0, inputs={"x": noise(2, 12, 1, 3)})


def test_a_signal_too_short_for_the_model_is_padded_and_said_to_be(tine, tmp_path, arrays_file):
    case, signal = SIGNALS["strided"], noise(1, 4, 3)
    model = save(tmp_path, case.model(EXPORTED))
    process = tine("run", model, "--stream", 2, "-i", arrays_file(x=signal), "-o", tmp_path / "y.npy")
    assert "needs 5 frames at least" in process.stderr
    [want] = reference(case.model(5), {"x": np.pad(signal, [(0, 0), (0, 0), (0, 2)])})
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), want, atol=1e-5)


def test_a_round_trip_through_spectra_streams(tine):
    output(
        tine(
            "verify",
            DENOISER / "denoiser.pt2",
            "--stream",
            1,
            "-i",
            DENOISER / "noisy.wav",
            "--min-sqnr",
            100,
        )
    )


def test_the_c_interface(tine, tmp_path):
    output(tine("compile", API / "smooth.txt", "--stream", "1:4", "-o", tmp_path / "c"))
    sources = [API / "streamed.c", *(tmp_path / "c").glob("*.c")]
    call("cc", *STRICT, "-I", tmp_path / "c", *sources, "-o", tmp_path / "program")
    assert call(tmp_path / "program") == "ok\n"


def test_a_wrong_kernel_in_a_stream_is_named(tine, tmp_path):
    model = save(tmp_path, SIGNALS["causal"].model(EXPORTED))
    spoiler = tmp_path / "spoiler.h"
    spoiler.write_text(
        "#define TINE_BYTES_H\n#define tine_copy_bytes(to, from, n) __builtin_memset(to, 0, n)\n"
    )
    message = refusal(tine("verify", model, "--stream", 2, env={"TINE_CFLAGS": f"-include {spoiler}"}))
    assert "the first layer that goes wrong is" in message
    assert "history" in message
