"""When the machine fails, Tine ends in a message, and earlier output stays whole."""

import itertools
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT
from tools import API, call, contents, output, refusal, script

TWICE, SMALL = API / "twice.txt", ROOT / "tests/models/float64.pt2"


@pytest.fixture(scope="session")
def faulty_system(tmp_path_factory, environment):
    library = tmp_path_factory.mktemp("faults") / "faulty_system.so"
    flags = ["-DSANITIZED"] * ("TINE_CFLAGS" in environment)
    call(
        "cc",
        "-shared",
        "-fPIC",
        "-fno-builtin",
        *flags,
        Path(__file__).with_name("faulty_system.c"),
        "-o",
        library,
    )
    return library


@pytest.fixture
def each_fault(tine, faulty_system, tmp_path):
    """Compiles over an earlier folder with the first call of a kind spoilt, then the second, and so on."""

    def run(kind, model, *options):
        folder, mark = tmp_path / "c", tmp_path / "mark"
        words = ["-o", folder, "--name", "net", "--target", "portable"]
        output(tine("compile", model, *words, *options))
        wanted = contents(folder)
        shutil.rmtree(folder)
        output(tine("compile", TWICE, *words))
        earlier = contents(folder)
        env = {
            "LD_PRELOAD": faulty_system,
            "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99",
            "FAULT": kind,
            "FAULT_MARK": mark,
        }
        for number in itertools.count(1):
            process = tine("compile", model, *words, *options, env=env | {"FAULT_AT": number})
            if not mark.exists():
                assert number > 5 and contents(folder) == wanted
                return
            mark.unlink()
            if process.returncode:
                yield process
            if contents(folder) != earlier or process.returncode == 0:  # it may fail once all is in place
                assert wanted.items() <= contents(folder).items(), (number, process.stderr)
                output(tine("compile", TWICE, *words))

    return run


@pytest.mark.parametrize(
    ("kind", "cause"), [("full", "No space left"), ("read-only", "Read-only file system")]
)
def test_a_disk_that_takes_no_more(each_fault, kind, cause):
    for process in each_fault(kind, API / "layers.txt"):
        assert cause in refusal(process)


def test_an_interrupt_at_each_file(each_fault):
    assert {process.returncode for process in each_fault("interrupt", API / "layers.txt")} == {-signal.SIGINT}


def test_each_allocation_may_fail(each_fault, environment, tmp_path):
    if "TINE_CFLAGS" in environment:
        pytest.skip("tests/unit/memory_test.c does this under the sanitizer")
    np.save(tmp_path / "x.npy", np.load(SMALL.with_suffix(".npz"))["input_0"])
    words = [SMALL, "--precision", "int8", "--calibrate", tmp_path / "x.npy"]
    endings = {(process.returncode, process.stderr) for process in each_fault("memory", *words)}
    assert [ending for ending in endings if ending[0] != 1 or "memory" not in ending[1]] == []


@pytest.mark.parametrize(
    ("variable", "target"),
    [("CC", "portable"), ("TINE_CORTEX_M_LD", "cortex-m4"), ("TINE_CORTEX_M_QEMU", "cortex-m4")],
)
def test_a_killed_tool(tine, tmp_path, variable, target):
    (results := tmp_path / "y.npy").write_text("earlier")
    process = tine(
        "run",
        TWICE,
        "--target",
        target,
        "-o",
        results,
        env={variable: script(tmp_path / "tool", "kill -KILL $$")},
    )
    assert "tool was ended by a signal (Killed)" in refusal(process) and results.read_text() == "earlier"


def test_results_and_reports_on_a_full_disk(tine, tmp_path):
    assert "No space left" in refusal(
        tine("run", TWICE, "--target", "portable", "-o", full(tmp_path / "y.npz"))
    )
    assert "No space left" in refusal(
        tine("compile", TWICE, "-o", tmp_path / "c", "--report", full(tmp_path / "a.html"))
    )


def full(path):
    path.symlink_to("/dev/full")
    return path
