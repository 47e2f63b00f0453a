"""The wheel and the .deb, used outside the checkout. `make packages` builds the second, and runs these."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools import call, output

ROOT = Path(__file__).parents[2]
INT8 = ["digits.pt2", "--target", "cortex-m55", "--precision", "int8", "--calibrate", "calibration"]


@pytest.fixture
def outside(tmp_path, monkeypatch):
    for name in ("TINE", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/digits", tmp_path / "work"))
    return tmp_path


def test_a_wheel_from_the_git_url_has_the_package_and_the_command(outside):
    call(sys.executable, "-m", "venv", outside / "venv")
    pip, python, tine = (outside / "venv/bin" / name for name in ("pip", "python", "tine"))
    call(pip, "wheel", "--no-deps", "--wheel-dir", outside, f"git+{ROOT.as_uri()}")
    [wheel] = outside.glob("tine_nn-*-py3-none-*.whl")
    call(pip, "install", wheel)
    assert call(tine, "run", "digits.pt2", "-i", "seven.wav", "--classes", "classes.txt") == "seven\n"
    program = """
import importlib.resources, tine
model = tine.compile("digits.pt2", target="cortex-m55", precision="int8", calibrate="calibration")
verdict = model.verify("seven.wav", report="report.html")
print(verdict["passed"], (importlib.resources.files(tine) / "py.typed").is_file())
"""
    assert call(python, "-c", program) == "True True\n" and Path("report.html").is_file()


def test_the_deb_works_without_python(outside):
    package = max((ROOT / "build").glob("tine_*.deb"), key=os.path.getmtime)
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert "libzip" in depends and "python" not in depends
    call("dpkg-deb", "--extract", package, outside)
    (tools := outside / "tools").mkdir()
    for name in ("clang-19", "ld.lld-19", "qemu-system-arm"):
        (tools / name).symlink_to(shutil.which(name))

    def tine(*words):
        return output(
            subprocess.run(
                [outside / "usr/bin/tine", *words], env={"PATH": str(tools)}, capture_output=True, text=True
            )
        )

    assert "Verified on cortex-m55" in tine("verify", *INT8, "-i", "seven.wav", "--report", "report.html")
    assert "Wrote" in tine("compile", *INT8, "-o", "digits") and Path("report.html").is_file()
    assert (outside / "usr/share/bash-completion/completions/tine").is_file()
    page = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", outside / "usr/share/man/man1/tine.1"],
        capture_output=True,
        text=True,
    )
    assert "--calibrate FILE..." in output(page) and page.stderr == ""
