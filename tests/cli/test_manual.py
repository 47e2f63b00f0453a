"""The README and the tutorial, followed as a reader would. Steps with PyTorch run where it is there."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from conftest import ROOT
from tools import output

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("examples/*/*.md"),
    *ROOT.glob("tests/*/*.md"),
]
# Firmware never ends, so `timeout` stopping it is no failure.
PRELUDE = 'set -e\ntimeout() { command timeout "$@" || [ $? = 124 ]; }\n'


def as_script(page):
    lines = []
    for before, kind, block in re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
        if kind == "sh":  # .ci/run has the lines that build and install
            lines += [line for line in block.splitlines() if not line.startswith(("make ", "pip "))]
        elif kind == "python" and ("import torch" not in block or find_spec("torch")):
            lines.append(f"'{sys.executable}' - <<'END'\n{block}END")
        elif kind == "c":
            [name] = re.findall(r"Save this as `(.*?)`", before)
            lines.append(f"cat >{name} <<'END'\n{block}END")
    return PRELUDE + "\n".join(lines)


@pytest.mark.parametrize(
    ("page", "products"),
    [
        ("README.md", ["examples/digits/report.html", "examples/digits/digits/digits.c"]),
        ("docs/tutorial.md", ["work/report.html", "work/app.o", "work/firmware/firmware.bin"]),
    ],
)
def test_the_commands_work(environment, prefix, tmp_path, page, products):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = environment | {
        "PATH": f"{prefix / 'bin'}:{environment['PATH']}",
        "PYTHONPATH": str(ROOT / "python"),
        "TINE": "",
    }
    shell = subprocess.run(
        ["bash", "-c", as_script(ROOT / page)], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert {"seven", "Verified on cortex-m55 under emulation, with 1 sample."} <= set(
        output(shell).splitlines()
    )
    assert all((tmp_path / product).is_file() for product in products)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", page.read_text())
        ):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
