"""The Python package without PyTorch. tests/conformance/test_modules.py has the rest."""

import gc
import html
import signal
import subprocess
import sys
import tempfile
import tomllib

import numpy as np
import pytest

import tine as package
from conftest import PROGRAM, ROOT
from tools import API, contents, output, script

ONES = np.ones((1, 4), np.float32)
PORTABLE = {"target": "portable"}


@pytest.fixture(autouse=True)
def temporary(monkeypatch, environment, tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    for name, value in (
        environment | {"TINE": str(PROGRAM), "TMPDIR": str(folder), "TINE_CFLAGS": ""}
    ).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"target": "cortex-m4"},
        {"target": "c7x"},
        {"threads": 2, "arena_io": True, "weights": "file"},
        {"delegate": "xnnpack"},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::tine.Note")
def test_calls_keep_their_state_until_reset(options):
    with package.compile(API / "total.txt", **options) as model:
        first, second = model(ONES, [1]), model(position=np.array([1]), x=ONES.astype(float))
        assert (first[0].tolist(), first[1].tolist(), second[0].tolist()) == (
            [[31]],
            [[11, 21, 31, 41]],
            [[32]],
        )
        with pytest.raises(package.Error, match="index is out of range"):
            model(ONES, [9])
        with pytest.raises(package.Error, match="call reset"):
            model(ONES, [1])
        model.reset()
        assert model(ONES, [1])[0].tolist() == [[31]]


def test_two_models_have_two_states_and_verify_changes_neither():
    first, second = (package.compile(API / "total.txt", **PORTABLE) for _ in range(2))
    first(ONES, [0])
    assert first.verify([(ONES, [0])] * 3)["samples"] == 3
    assert [model(ONES, [1])[0].item() for model in (first, second)] == [32, 31]


def test_inputs_that_do_not_fit_are_refused():
    model = package.compile(API / "total.txt", **PORTABLE)
    with pytest.raises(package.Error, match=r"shape \(4,\)"):
        model(ONES[0], [1])
    with pytest.raises(package.Error, match="cannot hold"):
        model(ONES, [0.5])
    with pytest.raises(TypeError, match="x, position"):
        model(ONES)


@pytest.mark.parametrize("target", ["portable", "hexagon"])
def test_a_stream_takes_a_hop_a_call(target):
    whole = package.compile(API / "smooth.txt", **PORTABLE)
    signal = np.random.default_rng(0).random(whole.costs["inputs"][0]["shape"], np.float32)
    model = package.compile(API / "smooth.txt", stream=(1, 4), target=target)
    stream, length = model.costs["stream"], signal.shape[1]
    padded, results = np.pad(signal, [(0, 0), (0, 64)] + [(0, 0)] * (signal.ndim - 2), constant_values=9), []
    for start in range(0, length + 4 * stream["flush_calls"] + 1, 4):
        if start <= length < start + 4:
            model.finish(length - start)
        results.append(model(padded[:, start : start + 4], [[[2]]]))
    expected = whole(signal, [[[2]]])
    joined = np.concatenate(results, 1)[:, stream["outputs"][0]["delay"] :]
    assert joined[:, : expected.shape[1]] == pytest.approx(expected, abs=1e-6)


def test_calibration_from_a_loader_gives_the_commands_folder(tine, tmp_path):
    samples = np.random.default_rng(0).normal(size=(6, 2)).astype(np.float32)
    np.save(tmp_path / "x.npy", samples)
    loader = ((samples[at : at + 3], np.arange(3), ["a", "b", "c"]) for at in (0, 3))
    model = package.compile(
        API / "twice.txt", precision="int8", calibrate=loader, pool={"fast": "1K"}, O0=True
    )
    model.save(tmp_path / "ours", report=tmp_path / "report.html")
    words = ["--precision", "int8", "--calibrate", tmp_path / "x.npy", "--pool", "fast=1K", "-O0"]
    output(tine("compile", API / "twice.txt", *words, "-o", tmp_path / "theirs"))
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")
    assert html.escape((tmp_path / "report.html").read_text()) in model._repr_html_()
    assert model.bench(samples)["median_ms"] >= 0 and "twice for host" in repr(model)
    with pytest.raises(package.Error, match="quantization loses this") as failure:
        model.verify(samples, min_sqnr=90)
    assert 30 < failure.value.result["outputs"][0]["sqnr_db"] < 90
    assert model.verify(tmp_path / "x.npy")["passed"]


def test_inputs_go_by_name_and_a_loaders_targets_are_none(graph_file):
    model = package.compile(
        graph_file("input a: f32[1]\ninput b: f32[1]\ny = sub(a, b)\noutput y = y\n"), **PORTABLE
    )
    assert model({"b": np.ones(1), "a": np.full(1, 5)}).tolist() == [4]
    path = graph_file("input input_1: f32[1,2]\ny = mul(input_1, 2)\noutput y = y\n")
    options = {
        "precision": "int8",
        "calibrate": [(np.float32([[0, 9]]), np.float32([[0, 1]]), [[1], []])],
        **PORTABLE,
    }
    assert package.compile(path, **options, skip_pass=[])([[0, 9]])[0] == pytest.approx([0, 18], abs=0.2)
    with pytest.raises(package.Error, match="is quantized"):
        package.compile(path, **options, io="quantized")([[0.0, 9.0]])


def test_errors_and_notes_are_the_compilers(temporary):
    with pytest.raises(package.Error, match="did you mean --precision"):
        package.compile(API / "twice.txt", precison="int8")
    with pytest.raises(package.Error, match="No such file"):
        package.compile("missing.onnx")
    with pytest.raises(ValueError, match="no samples"):
        package.compile(API / "twice.txt", calibrate=[])
    with (
        pytest.warns(package.Note, match="gets noise"),
        package.compile(API / "twice.txt", **PORTABLE) as model,
    ):
        model.verify()
    with pytest.raises(package.Error, match="closed"):
        model.verify()
    assert not any(temporary.iterdir())


def test_a_collected_model_leaves_nothing(temporary):
    package.compile(API / "twice.txt", target="cortex-m4")([[1, 2]])
    gc.collect()
    assert not any(temporary.iterdir())


def test_a_model_outlives_an_interrupt(monkeypatch, tmp_path, temporary):
    program = f"""
import os, tine
os.environ["PYTHON_ID"] = str(os.getpid())
model = tine.compile({str(API / "twice.txt")!r}, target="portable")
try:
    model.verify([[[1, 2]]])
except KeyboardInterrupt:
    print(model([[1, 2]]).tolist())
"""
    once = f'mkdir "{tmp_path}/once" 2>&- && kill -{signal.SIGINT} $PYTHON_ID && exec sleep 600; exec cc "$@"'
    monkeypatch.setenv("CC", str(script(tmp_path / "cc", once)))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    assert (
        output(subprocess.run([sys.executable, "-c", program], capture_output=True, text=True))
        == "[[2.0, 4.0]]\n"
    )
    assert not any(temporary.iterdir())


def test_the_package_has_the_programs_version(tine):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert output(tine("--version")) == f"tine {version}\n"
