"""The page that --report writes."""

import itertools
import re
from html.parser import HTMLParser

import pytest

from conftest import ROOT
from tools import API, output, refusal, report

DIGITS = ROOT / "examples/digits"
INT8 = [
    DIGITS / "digits.pt2",
    "--precision",
    "int8",
    "--calibrate",
    DIGITS / "seven.wav",
    "--target",
    "portable",
]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.tables, self.text, self.cell = [], [], "", None
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.cell = ""

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.tables[-1][-1].append(self.cell)
            self.cell = None

    def handle_data(self, data):
        self.text += data
        if self.cell is not None:
            self.cell += data

    def rows(self, heading):
        """Of all tables with that column."""
        return [
            dict(zip(top, row, strict=True)) for top, *rows in self.tables if heading in top for row in rows
        ]


@pytest.fixture
def paged(tine, tmp_path):
    def run(*words):
        process = tine(*words, "--json", "--report", "page.html", cwd=tmp_path)
        return Page(tmp_path / "page.html"), process

    return run


def test_compile_shows_layers_budgets_and_decisions(paged):
    page, process = paged("compile", *INT8, "-o", "c", "--pin", "head=f32", "--ram", "64K")
    costs, layers = report(process), page.rows("kernel")
    for shown, layer in zip(layers, costs["layers"], strict=True):
        assert [shown[key] for key in ("module", "source", "kernel")] == [
            layer[key] or "" for key in ("module", "source", "kernel")
        ]
        assert int(shown["MACs"].replace(",", "") or 0) == layer["macs"]
        assert layer["macs"] == 0 or shown["error so far"].endswith("dB")
    assert f"RAM: {costs['ram_bytes'] / 1024:.1f} KB of 64.0 KB" in page.text
    outcomes = {(row["module"], row["outcome"]) for row in page.rows("outcome")}
    assert {("stem.1", "absorbed by the pass layers"), ("head", "f32, pinned")} <= outcomes


def test_the_map_has_each_block_where_the_plan_does(paged):
    page, process = paged("compile", *INT8, "-o", "c")
    blocks = [
        list(map(int, found))
        for found in re.findall(r"(\d+) bytes at (\d+), layers (\d+) to (\d+)", page.text)
    ]
    assert len(blocks) == sum(tag == "rect" for tag, _ in page.tags) > 10
    assert 0 <= report(process)["arena_bytes"] - max(size + start for size, start, _, _ in blocks) < 64
    for a, b in itertools.combinations(blocks, 2):
        assert a[1] + a[0] <= b[1] or b[1] + b[0] <= a[1] or a[3] < b[2] or b[3] < a[2]


def test_verify_shows_its_own_errors(paged):
    page, process = paged("verify", *INT8, "-i", DIGITS / "seven.wav")
    errors = {layer["module"]: f"{layer['local_sqnr_db']:.1f} dB" for layer in report(process)["layers"]}
    shown = {row["module"]: row["own error"] for row in page.rows("kernel") if row["operation"] == "conv"}
    assert len(shown) == 9 and shown.items() <= errors.items() and "Verified on portable" in page.text


def test_a_float_model_is_compared_layer_by_layer(paged):
    page, _ = paged("verify", API / "layers.txt", "--target", "portable")
    errors = [row["error so far"] for row in page.rows("kernel")]
    assert errors and all(error == "exact" or float(error.split()[0]) > 100 for error in errors)


def test_bench_shows_what_it_counted(paged):
    page, process = paged("bench", API / "total.txt", "--target", "cortex-m4")
    assert [row["instructions"] for row in page.rows("kernel")] == [
        f"{layer['instructions']:,}" for layer in report(process)["layers"]
    ]
    assert "not cycles" in page.text


def test_refusals_are_on_the_page(paged):
    page, process = paged("compile", *INT8, "-o", "c", "--ram", "1K")
    assert refusal(process).removeprefix("tine: ") in page.text
    page, process = paged("compile", API / "total.txt", "-o", "c", "--delegate", "xnnpack")
    assert any(row["outcome"].startswith("not delegated: ") for row in page.rows("outcome"))


def test_no_other_file_is_overwritten_or_needed(tine, paged, tmp_path):
    assert "ends in .html" in refusal(tine("verify", API / "twice.txt", "--report", "net.pt2"), status=2)
    page, process = paged("compile", API / "layers.txt", "-o", "c")
    output(process)
    assert not any(
        tag in ("script", "link", "img") or {"src", "href"} & set(given) for tag, given in page.tags
    )
    assert paged("compile", "missing.pt2", "-o", "c")[0].text == page.text
