"""Calibration, models that PyTorch quantized, and top-1 accuracy."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

QUANTIZED = Path(__file__).parent.parent / "models" / "quantized"
NETWORKS = ["per_tensor", "per_channel", "uint8", "seven_bits", "int16", "qat"]
WINDOW = "stride=[1] dilation=[1] before=[0] after=[0]"
DENSE = "input x: f32[64,64]\nconst w: f32[16,64] = random(1)\ny = dense(x, w)\noutput y = y\n"


def noise(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def decibels(got, want):
    error = np.square(got.astype(float) - want).sum()
    return 10 * np.log10(np.square(want.astype(float)).sum() / error) if error else np.inf


@pytest.fixture
def report(tine):
    def run(*arguments):
        result = tine(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture
def reached(report, graph_file, arrays_file):
    """The accuracy on one set of samples, after calibrating on another."""

    def measure(text, seen, unseen, precision, *options):
        data = ("--calibrate", arrays_file("seen", x=seen), "-i", arrays_file("unseen", x=unseen))
        verdict = report("verify", graph_file(text), "--precision", precision, *data, *options)
        return verdict["outputs"][0]["sqnr_db"]

    return measure


@pytest.fixture
def calibrate(tine, graph_file, arrays_file, tmp_path):
    def run(text, *options, **arrays):
        data = ("--calibrate", arrays_file(**arrays))
        return tine("compile", graph_file(text), "-o", tmp_path / "c", "--precision", "int8", *data, *options)

    return run


def test_the_percentile_ignores_a_glitch_in_the_samples(reached):
    seen, unseen = noise(8, 64, 64), noise(2, 64, 64, seed=1)
    seen[3, 5, 7] = 40
    hidden = DENSE.replace(
        "output y = y", "const v: f32[4,16] = random(2)\nz = tanh(y)\nu = dense(z, v)\noutput u = u"
    )
    hidden = hidden.replace("random(1)", "random(1, -0.05, 0.05)")
    results = [reached(hidden, seen, unseen, "int8", "--ranges", name) for name in ("minmax", "percentile")]
    assert results[1] > results[0] + 6


def test_int16_has_room_for_louder_data(reached):
    assert reached(DENSE, noise(4, 64, 64), 1.5 * noise(4, 64, 64), "int16") > 45


def test_bias_correction_removes_the_mean_error_of_rounded_weights(reached):
    seen, unseen = 10 + noise(4, 64, 64), 10 + noise(2, 64, 64, seed=1)
    plain = (DENSE, seen, unseen, "int16", "--no-error-feedback")
    assert reached(*plain) > reached(*plain, "--no-bias-correction") + 10


def test_equalisation_saves_a_quiet_channel(reached):
    text = f"""input x: f32[1,500,2]
        const w: f32[2,1,2] = [1, 0, 0, 0.02]
        const v: f32[2,1,1] = [1, 50]
        h = conv(x, w) {WINDOW} low=0
        y = conv(h, v) {WINDOW} groups=2
        output y = y
    """
    seen, unseen = noise(8, 1, 500, 2), noise(2, 1, 500, 2, seed=1)
    assert reached(text, seen, unseen, "int8") > reached(text, seen, unseen, "int8", "--no-equalisation") + 10


def test_a_cell_state_keeps_the_peak_inside_its_sequence(reached):
    text = """input x: f32[40,1,4]
        const h: f32[1,1] = zeros
        const w: f32[4,1] = zeros
        y, c = lstm(x, h, w, _, h)
        output y = y
    """
    gates = np.full((2, 40, 1, 4), 6, np.float32)
    gates[:, 20:, :, 2] = -6  # the cell climbs to 20, and comes back
    assert reached(text, gates, gates, "int16") > 40


@pytest.mark.parametrize(("number", "word"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_a_bad_number_in_the_data_is_located(calibrate, number, word):
    samples = noise(4, 64, 64)
    samples[2, 9, 9] = number
    result = calibrate(DENSE, x=samples)
    assert result.returncode == 1
    assert f"for x holds {word} in sample 2; remove" in result.stderr


def test_a_nan_that_comes_out_is_traced_to_its_layer(calibrate):
    text = "input x: f32[3]\nroot = sqrt(x)\nsquashed = tanh(root)\ny = add(squashed, x)\noutput y = y"
    result = calibrate(text, x=np.float32([[1, 2, 3], [1, -2, 3]]))
    assert result.returncode == 1
    assert "sqrt in root" in result.stderr
    assert "NaN on calibration sample 1, which reaches y; check" in result.stderr


def test_a_nan_that_is_not_selected_gets_a_note(calibrate):
    text = "input x: f32[3]\nroot = sqrt(x)\nlow = less(x, 0)\ny = where(low, x, root)\noutput y = y"
    result = calibrate(text, x=np.float32([[1, 2, 3], [1, -2, 3]]))
    assert result.returncode == 0, result.stderr
    assert "sqrt in root" in result.stderr


@pytest.mark.parametrize(("number", "word"), [(0, "zeros"), (0.5, "0.5")])
def test_constant_data_is_refused(calibrate, number, word):
    result = calibrate(DENSE, x=np.full((2, 64, 64), number, np.float32))
    assert result.returncode == 1
    assert f"for x is all {word}; give data like" in result.stderr


def test_one_constant_input_among_others_gets_a_note(calibrate):
    text = "input x: f32[3]\ninput h: f32[3]\ny = add(x, h)\noutput y = y"
    result = calibrate(text, x=noise(4, 3), h=np.zeros((4, 3), np.float32))
    assert result.returncode == 0, result.stderr
    assert "for h is all zeros; if it varies" in result.stderr


@pytest.fixture
def against_pytorch(report, tmp_path):
    """The accuracy of each output of a model in models/quantized."""

    def measure(name, *options):
        answers = QUANTIZED / f"{name}.npz"
        report("run", QUANTIZED / f"{name}.pt2", "-i", answers, "-o", tmp_path / "got.npz", *options)
        return [decibels(got, np.load(answers)[key]) for key, got in np.load(tmp_path / "got.npz").items()]

    return measure


@pytest.mark.parametrize("options", [(), ("-O0",)], ids=["optimised", "O0"])
@pytest.mark.parametrize("name", NETWORKS)
def test_pt2e_models_run_in_integers(report, against_pytorch, tmp_path, name, options):
    costs = report("compile", QUANTIZED / f"{name}.pt2", "-o", tmp_path / "c", *options)
    assert (costs["float_nodes"], costs["casts"]) == (0, 2)
    assert against_pytorch(name, *options)[0] > (70 if name == "int16" else 35)


@pytest.mark.parametrize("name", ["per_channel", "seven_bits"])
def test_pt2e_models_round_as_pytorch_does_in_float(against_pytorch, name):
    assert against_pytorch(name, "--precision", "f32")[0] > 80


@pytest.mark.parametrize("options", [(), ("--precision", "f32")], ids=["as_file", "f32"])
def test_pt2e_conversions_of_every_kind(against_pytorch, options):
    assert min(against_pytorch("conversions", *options)) > 80


def test_a_given_encoding_saturates_between_float_layers(report, graph_file, arrays_file):
    text = "input x: f32[3]\nq = fake_quantize(x) output=(0.5,0)\nz = sub(q, x)\noutput z = z"
    result = report("run", graph_file(text), "-i", arrays_file(x=np.float32([1.125, 100, -100])))
    assert result["outputs"][0]["values"] == [-0.125, -36.5, 36]


def test_calibration_serves_what_a_model_leaves_in_float(report, graph_file, arrays_file, tmp_path):
    text = DENSE.replace("y = dense(x, w)", "q = fake_quantize(x) output=(0.0625,3)\ny = dense(q, w)")
    command = ("compile", graph_file(text), "-o", tmp_path / "c")
    assert report(*command)["float_nodes"] == 1
    calibrated = ("--precision", "int8", "--calibrate", arrays_file(x=noise(2, 64, 64)), "--io", "quantized")
    costs = report(*command, *calibrated)
    assert (costs["float_nodes"], costs["inputs"][0]["scale"]) == (0, 0.0625)


def npy(numbers):
    file = io.BytesIO()
    np.save(file, numbers)
    return file.getvalue()


@pytest.fixture
def verify_labels(tine, graph_file, arrays_file, tmp_path):
    """Float picks the classes 0, 2, 1 and 1. In int8 the last sample is a tie, which gives 0."""
    scores = arrays_file(x=np.float32([[9, 0, 0], [0, 0, 9], [0, 9, 0], [4, 4.001, 0]]))
    model = graph_file(
        "input x: f32[3]\nconst w: f32[3,3] = [1,0,0,0,1,0,0,0,1]\ny = dense(x, w)\noutput y = y"
    )
    (tmp_path / "classes").write_text("cat\ndog, small\nsea lion\n")

    def run(labels, *options):
        (tmp_path / "labels").write_bytes(labels)
        quantized = ("--precision", "int8", "--calibrate", scores)
        return tine("verify", model, "-i", scores, *quantized, "--labels", "labels", *options, cwd=tmp_path)

    return run


@pytest.mark.parametrize(
    "labels",
    [
        b"0\n2\n0\n1",
        b"\xef\xbb\xbf0\r\n2 \r\n\r\n0\r\n1\r\n",
        b"[0, 2, 0, 1]\n",
        b"0.0e+00\t2.0e+00\t0.0e+00\t1.0e+00\n",
        b"cat\nsea lion\ncat\ndog, small\n",
        npy([0, 2, 0, 1]),
    ],
    ids=["lines", "windows", "list", "savetxt", "names", "npy"],
)
def test_labels_give_top1_before_and_after(verify_labels, labels):
    result = verify_labels(labels, "--classes", "classes", "--json")
    assert json.loads(result.stdout)["top1"] == {"before": 0.75, "after": 0.5}, result.stderr


def test_top1_is_printed(verify_labels):
    expected = "Top-1 accuracy: 75.00% (3 of 4) by the reference evaluator, 50.00% (2) quantized."
    assert expected in verify_labels(b"0 2 0 1").stdout


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (b"0 1 2", "has 3 labels, but there are 4 samples"),
        (b"0 1 2 3", "sample 3 the label 3; the output y has the classes 0 to 2"),
        (b"0 1 0.5 0", "sample 2 the label 0.5"),
        (b"0 1 nan 0", "'nan', which is not a class number"),
        (b"cat cat cat cat", "'cat', which is not a class number; list the names with --classes"),
        ("0 1 2 0".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_labels_are_refused(verify_labels, labels, cause):
    result = verify_labels(labels)
    assert result.returncode == 1
    assert cause in result.stderr
