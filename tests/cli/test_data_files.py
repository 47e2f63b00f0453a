"""Arrays, saved tensors, raw bytes, recordings and folders, as people have them."""

import itertools
import resource
import shutil
import struct
import subprocess

import numpy as np
import pytest
import soundfile

from conftest import PROGRAM, ROOT
from tools import API, refusal, report

SAVED, DIGITS = ROOT / "tests/models/saved", ROOT / "examples/digits"
ROWS = [[[1, 2]], [[3, 4]]]
SOUND = np.array([0.5, -0.25, 0.125, -1, 0, 0.75])


@pytest.mark.parametrize("dtype", [">f8", "<f2", ">i2", "u1", ">u2", "<u4", "<u8"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_of_any_type_and_order(heard, tmp_path, dtype, order):
    np.savez_compressed(path := tmp_path / "données (1).npz", np.array(ROWS, dtype, order=order))
    assert heard("f32[1,2]", path)[0].tolist() == ROWS


def test_large_unsigned_and_complex_numbers(heard, tmp_path):
    np.save(path := tmp_path / "x.npy", np.array([65535, 40000], ">u2"))
    assert heard("f32[1,2]", path)[0].tolist() == [[65535, 40000]]
    np.save(path, np.array([[1 + 2j, 3 + 4j], [5 + 6j, 7 + 8j]], ">c16", order="F"))
    assert heard("f32[2,2,2]", path)[0].ravel().tolist() == list(range(1, 9))
    np.save(path, np.array([2**63, 0], np.uint64))
    assert "beyond int64" in refusal(heard("f32[1,2]", path)[1])


def test_another_layout_is_refused(heard, tmp_path):
    np.save(path := tmp_path / "x.npy", np.zeros((1, 4, 5, 3)))
    assert "transpose it" in refusal(heard("f32[1,3,4,5]", path)[1])


@pytest.mark.parametrize("name", ["batch", "strided", "list"])
def test_saved_tensors(heard, name):
    assert heard("f32[1,2]", SAVED / f"{name}.pt")[0].tolist() == ROWS


@pytest.mark.parametrize("name", ["tuple", "named"])
def test_saved_tensors_for_several_inputs(tine, name):
    result = report(
        tine("run", API / "total.txt", "-i", SAVED / f"{name}.pt", "--target", "portable", "--json")
    )
    assert result["outputs"][0]["values"] == [31]


def test_other_archives_are_named_for_what_they_are(heard):
    assert "holds no tensor" in refusal(heard("f32[1,2]", SAVED / "numbers.pt")[1])
    assert "before PyTorch 1.6" in refusal(heard("f32[1,2]", SAVED / "old.pt")[1])
    assert "is a model, not data" in refusal(heard("f32[1,2]", DIGITS / "digits.pt2")[1])


def test_raw_bytes_are_never_guessed_at(heard, tmp_path):
    path = tmp_path / "x.bin"
    path.write_bytes(b"ID3\x3f" + struct.pack("<f", 2))  # which starts as an MP3 file does
    assert heard("f32[1,2]", path)[0][0] == pytest.approx(np.fromfile(path, "<f4"))
    np.array(ROWS, "<f4").tofile(path)
    assert "--raw-type f32" in refusal(heard("f32[1,2]", path)[1])
    assert heard("f32[1,2]", path, "--raw-type", "f32")[0].tolist() == ROWS
    np.array(ROWS, "<i2").tofile(path)
    assert heard("f32[1,2]", path, "--raw-type", "i16")[0].tolist() == ROWS
    assert "has 8 bytes, and a sample of f32[1,3] takes 12" in refusal(heard("f32[1,3]", path)[1])


@pytest.mark.parametrize(
    ("kind", "subtype"),
    [
        *[("WAV", subtype) for subtype in ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"]],
        *[
            ("WAVEX", "PCM_24"),
            ("WAVEX", "FLOAT"),
            ("RF64", "PCM_16"),
            ("FLAC", "PCM_16"),
            ("FLAC", "PCM_24"),
        ],
    ],
)
@pytest.mark.parametrize("channels", [1, 2])
def test_recordings_of_any_depth(heard, tmp_path, kind, subtype, channels):
    sound = np.repeat(SOUND[:, None], channels, 1)
    written = sound if subtype in ("FLOAT", "DOUBLE") else (sound * 2**31).astype(np.int32)
    soundfile.write(path := tmp_path / "prise n°1.wav", written, 8000, subtype, format=kind)
    values, process = heard("f32[1,6]", path)
    assert values[0].tolist() == SOUND.tolist() and ("hears the mean" in process.stderr) == (channels == 2)


def test_extra_chunks_are_skipped_and_a_cut_is_noted(heard, tmp_path):
    def chunk(name, data):
        return name + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)

    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 8000, 16000, 2, 16))
    sound = chunk(b"data", (SOUND * 32768).astype("<i2").tobytes())
    whole = chunk(b"RIFF", b"WAVE" + chunk(b"JUNK", b"odd") + form + sound + chunk(b"LIST", b"INFO"))
    (path := tmp_path / "x.wav").write_bytes(whole)
    values, process = heard("f32[1,6]", path)
    assert values[0].tolist() == SOUND.tolist() and process.stderr == ""
    path.write_bytes(whole[:-16])
    assert "shorter than its header says" in heard("f32[1,6]", path)[1].stderr


def test_one_sample_rate_holds_for_all_data(tine, tmp_path):
    soundfile.write(fast := tmp_path / "fast.wav", SOUND, 16000)
    words = [API / "twice.txt", "--precision", "int8", "--calibrate", DIGITS / "seven.wav"]
    assert "calibration data at 8000 Hz" in refusal(tine("verify", *words, "-i", fast))
    assert "--rate says 16000" in refusal(tine("compile", *words, "--rate", 16000, "-o", tmp_path / "c"))


@pytest.fixture
def labelled(tmp_path):
    """The calibration clips by their words, with a stray of each kind and one clip in the wrong place."""
    for clip in sorted((DIGITS / "calibration").glob("*_0.wav")):
        (folder := tmp_path / "clips" / clip.stem[:-2]).mkdir(parents=True)
        shutil.copy(clip, folder)
    (tmp_path / "clips/one/one_0.wav").rename(tmp_path / "clips/two/one_0.wav")
    for stray in ["Thumbs.db", "README.md", "counts.csv", "six/plot.png", "six/._six_0.wav", ".DS_Store"]:
        (tmp_path / "clips" / stray).write_text("1,2\n")
    (tmp_path / "clips/gone").symlink_to("nowhere")
    return ["verify", DIGITS / "digits.pt2", "-i", tmp_path / "clips", "--target", "portable", "--json"]


def test_subfolders_are_labels(tine, labelled):
    result = tine(*labelled, "--classes", DIGITS / "classes.txt")
    assert report(result)["top1"] == {"before": 0.9, "after": 0.9}
    assert "README.md and 4 more are passed over" in result.stderr
    result = tine(*labelled)
    assert "top1" not in report(result) and "--classes FILE" in result.stderr


def test_a_table_of_labels_goes_by_file_name(tine, labelled, tmp_path):
    names = (DIGITS / "classes.txt").read_text().split()
    rows = ["Label;File", *(f"{name};{name}_0.wav" for name in names)]
    (table := tmp_path / "labels.csv").write_text("\r\n".join(rows))
    words = [*labelled, "--labels", table, "--classes", DIGITS / "classes.txt"]
    assert report(tine(*words))["top1"]["after"] == 1
    table.write_text("\n".join(rows).replace(";", ";else/where/"))
    assert report(tine(*words))["top1"]["after"] == 1
    table.write_text("\n".join(rows).replace(".wav", ""))
    assert "count in the samples' order" in tine(*words).stderr
    table.write_text("\n".join(rows[:-1]))
    assert "has no row for" in refusal(tine(*words))


def test_a_damaged_file_in_a_folder_is_no_stray(tine, labelled, tmp_path):
    (tmp_path / "clips/six/empty.wav").touch()
    assert "empty.wav is empty" in refusal(tine(*labelled))


@pytest.mark.parametrize("kind", ["wav", "npz"])
def test_more_files_than_may_be_open(environment, tmp_path, kind):
    for number in range(100):
        (folder := tmp_path / "data" / f"take {number}").mkdir(parents=True)
        if kind == "wav":
            soundfile.write(folder / "x.wav", SOUND[:2], 8000)
        else:
            np.savez(folder / "x.npz", SOUND[None, :2])
    process = subprocess.run(
        [PROGRAM, "run", API / "twice.txt", "-i", tmp_path / "data", "--target", "portable", "--json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
        env=environment,
        capture_output=True,
        text=True,
    )
    assert report(process)["samples"] == 100


def test_files_are_never_paired_or_dropped_silently(tine, graph_file, arrays_file, tmp_path):
    model = graph_file("input a: f32[1]\ninput b: f32[1]\ny = sub(a, b)\noutput y = y\n")
    for name, number in itertools.product("ab", range(4)):
        (tmp_path / name).mkdir(exist_ok=True)
        np.save(tmp_path / name / f"{number}.npy", [1.0])
    assert "save each sample as an .npz" in refusal(tine("run", model, "-i", "a", "b", cwd=tmp_path))
    with (tmp_path / "two.npy").open("wb") as file:
        np.save(file, [1.0]), np.save(file, [2.0])
    assert "goes on after its array" in refusal(tine("run", model, "-i", "two.npy", "a/0.npy", cwd=tmp_path))
    assert "nests dictionaries" in refusal(tine("run", API / "total.txt", "-i", SAVED / "nested.pt"))
    files = arrays_file("answered", a=[1], b=[1], output_0=[5]), arrays_file("bare", arr_0=[1], arr_1=[1])
    assert "bare.npz has no output_N" in tine("verify", model, "-i", *files, "--target", "portable").stderr
