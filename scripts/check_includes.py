"""Checks that includes point one way, down the pipeline, and that the runtime stands alone."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# A layer may include itself and those on earlier rows.
LAYERS = [
    ["base"],
    ["formats"],
    ["ir"],
    ["target"],
    ["program"],
    ["data", "lower"],
    ["ops"],
    ["hifi", "import", "passes", "stream"],
    ["delegate", "quantize"],
    ["memory"],
    ["emit"],
    ["execute"],
    ["device", "driver"],
    ["cli"],
]
RANKS = {layer: rank for rank, row in enumerate(LAYERS) for layer in row}

# All that the compiler shares with the runtime: rounding, layer parameters, the tiler, formats and protocols.
SHARED_HEADERS = {
    "../../runtime/checksum.h",
    "../../runtime/descriptor.h",
    "../../runtime/device/device_status.h",
    "../../runtime/device/module_file.h",
    "../../runtime/device/protocol.h",
    "../../runtime/device/serial.h",
    "../../runtime/f16.h",
    "../../runtime/kernels/fixed_math.h",
    "../../runtime/kernels/fixed_point.h",
    "../../runtime/kernels/layers_s8.h",
    "../../runtime/kernels/line_s8.h",
    "../../runtime/kernels/shares.h",
    "../../runtime/platform/harness.h",
    "../../runtime/selftest.h",
    "../../runtime/tiler.h",
    "../../runtime/tine.h",
    "../../runtime/weights_file.h",
}

# C and POSIX. Any other header in angle brackets is a third party's.
SYSTEM_HEADER = re.compile(
    r"(assert|complex|ctype|dirent|dlfcn|elf|errno|fcntl|fenv|float|fnmatch|ftw|getopt|glob|inttypes|libgen"
    r"|limits|locale|math|poll|pthread|sched|setjmp|signal|spawn|std\w+|strings?|termios|time|unistd|wchar"
    r"|sys/\w+)\.h"
)
SEE_VENDORS = ("isa", "delegates", "stand_ins")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+?)[>"]')


def sources(*folders: str) -> list[Path]:
    patterns = [f"{folder}/**/*.{suffix}" for folder in folders for suffix in ("[ch]", "hpp")]
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def layer_of(path: Path) -> str:
    top, below, *_ = path.relative_to(ROOT).parts
    return below if top == "compiler" else top


def compiler_fault(path: Path, header: str, is_system: bool) -> str | None:
    layer = layer_of(path)
    if is_system:
        allowed = layer == "formats" or SYSTEM_HEADER.fullmatch(header)
        return None if allowed else "third-party headers belong in compiler/formats"
    if header in SHARED_HEADERS:
        return None
    if ".." in header:
        return f"only {' and '.join(sorted(SHARED_HEADERS))} may be reached by a relative path"
    found = next((p for p in (path.parent / header, ROOT / "compiler" / header) if p.exists()), None)
    if not found:
        return "it is not one of the compiler's headers"
    other = layer_of(found)
    if unranked := {layer, other} - RANKS.keys():
        return f"{min(unranked)} has no place in LAYERS"
    return None if other == layer or RANKS[other] < RANKS[layer] else f"{layer} may not depend on {other}"


def runtime_fault(path: Path, header: str, is_system: bool) -> str | None:
    if is_system:
        allowed = SYSTEM_HEADER.fullmatch(header) or path.relative_to(ROOT).parts[1] in SEE_VENDORS
        return None if allowed else f"a vendor's header belongs in {' or '.join(SEE_VENDORS)}"
    is_own = "/" not in header and any((ROOT / "runtime").rglob(header))
    return None if is_own else "the runtime includes only its own headers, by their bare names"


def faults(path: Path) -> Iterator[str]:
    judge = runtime_fault if layer_of(path) == "runtime" else compiler_fault
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if (match := INCLUDE.match(line)) and (fault := judge(path, match[2], match[1] == "<")):
            yield f"{path.relative_to(ROOT)}:{number}: {match[2]}: {fault}"


def main() -> None:
    report = [fault for path in sources("cli", "compiler", "runtime") for fault in faults(path)]
    sys.exit("\n".join(report) or None)


if __name__ == "__main__":
    main()
