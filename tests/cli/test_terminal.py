"""What a person sees and does at a terminal."""

import os
import pty
import shlex
import signal
import subprocess
from contextlib import suppress

import pytest

from conftest import PROGRAM, ROOT
from tools import API, call, output, refusal, script

TWICE = API / "twice.txt"


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["complie"], "did you mean compile?"),
        (["device", "stauts"], "did you mean status?"),
        (["run", TWICE, "--taget", "host"], "did you mean --target?"),
        (["run", TWICE, "-target", "host"], "did you mean --target?"),
        (["run", TWICE, "--calib", "data"], "did you mean --calibrate?"),
        (["run", TWICE, "--target", "cortexm55"], "did you mean cortex-m55?"),
        (["run", TWICE, "--precision", "INT8"], "did you mean int8?"),
        (["run", TWICE, "--report", "a.html"], "it is for compile, verify, bench"),
    ],
)
def test_slips_get_a_suggestion(tine, words, hint):
    assert hint in refusal(tine(*words), status=2)


def test_nothing_far_fetched_is_suggested(tine):
    assert "did you mean" not in refusal(tine("run", TWICE, "--quickly"), status=2)


def test_the_examples_in_the_help_are_good_usage(tine):
    names = output(tine("--complete", "")).split()[:-1]
    names += [f"device {name}" for name in output(tine("--complete", "device", "")).split()]
    for name in names:
        examples = output(tine("help", *name.split())).partition("Examples:\n")[2].splitlines()
        assert examples, name
        for example in examples:
            output(tine(*shlex.split(example)[1:], "--help"))


def test_bash_completes_commands_options_and_values():
    def offered(line):
        words = shlex.join([str(PROGRAM), *line.split(" ")])
        completing = (
            f'COMP_WORDS=({words}); COMP_CWORD={line.count(" ") + 1}; _tine "$0"; echo "${{COMPREPLY[@]}}"'
        )
        return call("bash", "-c", f'. "$1"; {completing}', PROGRAM, ROOT / "packaging/tine.bash").split()

    assert offered("ver") == ["verify"]
    assert offered("run net.pt2 --pre") == ["--precision"]
    assert offered("run net.pt2 --target x86") == ["x86-avx2", "x86-avx512"]
    assert offered("run net.pt2 --kernels ") == ["tuned", "portable"]
    assert offered("run net.pt2 -i ") == []


@pytest.fixture
def on_terminal(environment):
    def run(*words, until=None, then=None, **variables):
        ours, theirs = pty.openpty()
        env = environment | {"TERM": "xterm", "NO_COLOR": "", **variables}
        with subprocess.Popen([PROGRAM, *words], stdout=theirs, stderr=theirs, env=env):
            os.close(theirs)
            shown = b""
            with suppress(OSError):
                while piece := os.read(ours, 4096):
                    shown += piece
                    if until and until in shown:
                        then()
        os.close(ours)
        return shown.decode()

    return run


def test_colour_only_on_a_terminal(tine, on_terminal):
    assert "\033[1m" in on_terminal("targets") and "\033[1;31mtine:" in on_terminal("run", "nothing.pt2")
    assert "\033" not in on_terminal("targets", NO_COLOR="1") + on_terminal("run", "nothing.pt2", TERM="dumb")
    assert "\033" not in output(tine("targets")) + tine("run", "nothing.pt2").stderr


def test_long_work_shows_its_progress(on_terminal, tmp_path):
    compiler = script(tmp_path / "cc", f'until [ -e "{tmp_path}/go" ]; do sleep 0.05; done; exec cc "$@"')
    task, go = "Compiling the generated C, ", (tmp_path / "go").touch
    shown = on_terminal("run", TWICE, "--target", "portable", until=task.encode(), then=go, CC=str(compiler))
    assert "\033[K" in shown.rpartition(task)[2].partition("\r")[2]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_no_file_or_process(tine, tmp_path, number):
    (temporary := tmp_path / "temporary").mkdir()
    stalling = f'echo $$ >>"{tmp_path}/ids"; touch "$TMPDIR/draft"; kill -{number} $PPID; exec sleep 600'
    env = {"TMPDIR": temporary, "CC": script(tmp_path / "cc", stalling)}
    assert tine("compile", TWICE, "--flash", "1M", "-o", temporary / "a/b", env=env).returncode == -number
    assert not any(temporary.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "ids").read_text()), 0)
