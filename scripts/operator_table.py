"""Rewrites the operator tables in docs/: python scripts/operator_table.py build/tine"""

import itertools
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).parent.parent / "docs"
MARKER = "<!-- scripts/operator_table.py writes the rest of this page. -->\n"


class Page(NamedTuple):
    file: str
    prefixes: tuple[str, ...]  # of its operators' names; the table leaves the first out
    caption: str


PAGES = [
    Page(
        "operators.md",
        ("aten.", "quantized_decomposed.", "dim_order_ops.", "prims."),
        "of torch.ops, in aten unless they say otherwise",
    ),
    Page("onnx-operators.md", ("onnx.",), "in the standard domain unless they say otherwise"),
    Page("tflite-operators.md", ("tflite.",), "among the builtin ones"),
]


def sort_key(name: str) -> str:
    return name.lstrip("_").lower()


def table(page: Page, operators: list[str]) -> str:
    own = (name.removeprefix(page.prefixes[0]) for name in operators if name.startswith(page.prefixes))
    names = sorted(own, key=sort_key)
    rows = [
        f"| {letter} | {', '.join(f'`{name}`' for name in group)} |\n"
        for letter, group in itertools.groupby(names, lambda name: sort_key(name)[0])
    ]
    return f"\n| | {len(names)} operators {page.caption} |\n|---|---|\n{''.join(rows)}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    listing = subprocess.run(
        [sys.argv[1], "inspect", "--operators", "--json"], capture_output=True, check=True
    )
    for page in PAGES:
        introduction = (DOCS / page.file).read_text().partition(MARKER)[0]
        (DOCS / page.file).write_text(
            introduction + MARKER + table(page, json.loads(listing.stdout)["operators"])
        )


if __name__ == "__main__":
    main()
