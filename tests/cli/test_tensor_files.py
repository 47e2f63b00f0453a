"""What -i reads and -o writes."""

import wave

import numpy as np
import pytest

from tools import API, output, refusal, report

TOTAL, TWICE = API / "total.txt", API / "twice.txt"
DIGITS = API.parents[2] / "examples" / "digits"
ONES = np.ones((1, 4), np.float32)


@pytest.fixture
def run(tine, tmp_path):
    """run(model, *inputs) returns the outputs' arrays."""

    def run_model(model, *inputs):
        output(tine("run", model, "-i", *inputs, "-o", "outputs.npz", "--target", "portable", cwd=tmp_path))
        with np.load(tmp_path / "outputs.npz") as arrays:
            assert list(arrays) == [f"output_{index}" for index in range(len(arrays))]
            return list(arrays.values())

    return run_model


def write_recording(path, sound, rate=8000):
    with wave.open(str(path), "wb") as file:
        file.setparams((sound.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes((sound * 32768).astype("<i2").tobytes())
    return path


def test_one_sample_keeps_the_models_shapes(run, arrays_file):
    picked, total = run(TOTAL, arrays_file(position=[1], x=ONES))
    assert (picked.tolist(), total.tolist(), total.dtype) == ([[31]], [[11, 21, 31, 41]], np.float32)


def test_a_leading_axis_is_samples_with_state_carried_over(run, arrays_file):
    picked, _ = run(TOTAL, arrays_file(input_0=[ONES] * 3, input_1=[[0], [0], [3]]))
    assert picked.tolist() == [[[41]], [[42]], [[13]]]


def test_files_and_folders_run_in_order(run, tmp_path):
    (folder := tmp_path / "data").mkdir()
    np.savez_compressed(folder / "b.npz", x=ONES * 2, position=np.array([0], np.int32))
    np.savez(folder / "a.npz", x=ONES.astype(np.float16), position=np.array([0], np.uint8))
    (folder / "notes.txt").write_text("not data")
    np.save(tmp_path / "x.npy", np.asfortranarray([[[0, 0, 0, 4]], [[0, 0, 0, 8]]], np.float64))
    np.save(tmp_path / "position.npy", [[0], [0]])
    assert run(TOTAL, "data", "x.npy", "position.npy")[0].ravel().tolist() == [41, 43, 47, 55]


def test_a_batch_is_samples_for_a_model_of_batch_one(tine, tmp_path):
    np.save(tmp_path / "x.npy", [[1, 2], [3, 4]])
    assert (
        output(tine("run", TWICE, "-i", "x.npy", "-o", "y.npy", "--target", "portable", cwd=tmp_path)) == ""
    )
    assert np.load(tmp_path / "y.npy").tolist() == [[[2, 4]], [[6, 8]]]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"x": ONES, "place": [0]}, "name them as the model's inputs (x, position)"),
        ({"x": ONES.T, "position": [0]}, "the shape [4,1] for the input x, which must be [1,4]"),
        ({"x": [ONES] * 2, "position": [[0]] * 3}, "3 samples of the input position but 2 of x"),
        ({"x": np.zeros((0, 1, 4)), "position": [0]}, "the shape [0,1,4]"),
        ({"x": ONES, "position": [0.5]}, "holds 0.5"),
        ({"x": ONES, "position": [np.nan]}, "holds nan"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(tine, arrays_file, arrays, cause):
    assert cause in refusal(tine("run", TOTAL, "-i", arrays_file(**arrays)))


def test_bad_data_files_get_one_line(tine, arrays_file, tmp_path):
    np.save(tmp_path / "x.npy", [[1.0, 2.0]])
    (tmp_path / "empty.npz").touch()
    (tmp_path / "folder").mkdir()
    (tmp_path / "cut.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:-3])
    (tmp_path / "cut.npz").write_bytes(arrays_file(x=[[1.0, 2.0]]).read_bytes()[:100])
    (tmp_path / "cut.wav").write_bytes((DIGITS / "seven.wav").read_bytes()[:30])
    write_recording(tmp_path / "silent.wav", np.zeros((0, 1)))
    for name in ["missing.npz", "empty.npz", "folder", "cut.npy", "cut.npz", "cut.wav", "silent.wav"]:
        assert name in refusal(tine("run", TWICE, "-i", name, cwd=tmp_path))
    assert "a file for each" in refusal(tine("run", TOTAL, "-i", "x.npy", cwd=tmp_path))


def test_a_recording_goes_in_frame_by_frame(tine, graph_file, tmp_path):
    model = graph_file(
        "input x: f32[1,4]\nstate s: f32[1,4] = zeros\ny = add(s, x)\nnext s = y\noutput y = y\n"
    )
    sound = np.arange(10) / 16
    stereo = write_recording(tmp_path / "stereo.wav", np.stack([sound + 0.25, sound - 0.25], 1), rate=8)
    lines = output(tine("run", model, "-i", stereo, "--target", "portable")).splitlines()
    assert [line.split()[:2] for line in lines] == [["0.000", "s"], ["0.500", "s"], ["1.000", "s"]]
    totals = np.pad(sound, (0, 2)).reshape(3, 4).cumsum(0)
    assert [list(map(float, line.split()[2:])) for line in lines] == totals.tolist()


@pytest.mark.parametrize("shape", [(2, 3), (3, 2)])
def test_channels_go_where_the_input_has_them(run, graph_file, tmp_path, shape):
    sound = np.arange(6).reshape(3, 2) / 8
    model = graph_file(f"input x: f32[{shape[0]},{shape[1]}]\noutput y = x\n")
    [heard] = run(model, write_recording(tmp_path / "stereo.wav", sound))
    assert heard.tolist() == (sound if shape == (3, 2) else sound.T).tolist()


def test_recordings_that_do_not_fit_are_refused(tine, graph_file, tmp_path):
    slow, fast = (write_recording(tmp_path / f"{rate}.wav", np.zeros((4, 1)), rate) for rate in (8000, 16000))
    assert "16000 Hz" in refusal(tine("run", TWICE, "-i", slow, fast))
    assert "2 inputs" in refusal(tine("run", TOTAL, "-i", slow))
    assert "features" in refusal(tine("run", graph_file("input x: f32[5,7]\noutput y = x\n"), "-i", slow))


def test_the_spoken_digit_is_recognised(tine):
    words = ["-i", DIGITS / "seven.wav", "--classes", DIGITS / "classes.txt", "--json"]
    assert report(tine("run", DIGITS / "digits.pt2", *words))["classes"][-1] == "seven"
