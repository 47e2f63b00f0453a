"""Runs clang-tidy on every C and C++ file, and on the runtime's headers as each instruction set sees them."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "runtime"
JOBS = 2

HEXAGON = ["--target=hexagon-unknown-linux-musl", "-mcpu=hexagonv66", "-ffreestanding"]
AARCH64 = ["--target=aarch64-linux-gnu", "-ffreestanding"]
CORTEX_M = ["--target=arm-none-eabi", "-mfloat-abi=hard", "-ffreestanding"]

# For the folders of runtime/isa and runtime/platform that are not plain C for this machine.
TARGET_FLAGS = {
    "aarch64": AARCH64,
    "api": ["-DSTAND_IN_HIFI=4", f"-I{RUNTIME / 'stand_ins/hifi'}"],
    "avx2": ["--target=x86_64-linux-gnu", "-ffreestanding"],
    "avx512": ["--target=x86_64-linux-gnu", "-ffreestanding"],
    "c66x": [f"-I{RUNTIME / 'stand_ins/c66x'}"],
    "cortex_m": [*CORTEX_M, "-mcpu=cortex-m4"],
    "dsp": [*CORTEX_M, "-mcpu=cortex-m4"],
    "helium": [*CORTEX_M, "-mcpu=cortex-m55"],
    "hexagon": HEXAGON,
    "hifi": [f"-I{RUNTIME / 'stand_ins/hifi'}"],
    "hifi5": [f"-I{RUNTIME / 'stand_ins/hifi'}"],
    "hvx": [*HEXAGON, "-mhvx", "-mhvx-length=128b"],
    "neon": AARCH64,
    "neon82": [*AARCH64, "-march=armv8.2-a+dotprod+fp16"],
}
BASES = {"avx512": "avx2", "hifi5": "hifi", "neon82": "neon"}
# Only their own headers are analysed: the shared ones take minutes, and the other units cover them.
OWN_HEADERS_ONLY = {"avx512", "c66x", "c7x", "hifi", "hifi5"}


def include_path(isa: str) -> list[Path]:
    return [
        RUNTIME / "isa" / isa,
        RUNTIME / "isa" / BASES.get(isa, isa),
        RUNTIME / "isa/portable",
        RUNTIME / "kernels",
        RUNTIME / "platform",
        RUNTIME,
    ]


def link_headers(isa: str, folder: Path) -> set[str]:
    """Gathers the headers as a generated folder has them, since a header finds its own neighbours first."""
    headers = {header.name: header for path in reversed(include_path(isa)) for header in path.glob("*.h")}
    folder.mkdir(parents=True)
    for name, header in headers.items():
        (folder / name).symlink_to(header)
    return set(headers)


def runtime_flags(paths: list[Path], folder: str) -> list[str]:
    includes = [f"-I{path}" for path in paths]
    return ["--", "-std=c99", "-Wall", "-Wextra", *includes, *TARGET_FLAGS.get(folder, [])]


def header_job(isa: str, scratch: Path) -> list[str]:
    """One unit of all the headers, since reading the intrinsics takes longer than any one of them."""
    folder = scratch / "runtime" / isa
    headers = link_headers(isa, folder)
    # What an instruction set's files are built from may not suit another, so it comes in through them alone.
    own_text = "".join(header.read_text() for header in RUNTIME.glob("isa/*/*.h"))
    shared = [*RUNTIME.glob("kernels/*.h"), *RUNTIME.glob("isa/portable/*.h")]
    parts = {header.name for header in shared if f'"{header.name}"' in own_text}
    names = sorted(headers - parts - {"linux_calls.h"})  # which is part of a program
    if isa != "portable":  # the others may be for cores without POSIX
        names = [name for name in names if name not in ("pthread_pool.h", "thread_model.h")]
    if isa in OWN_HEADERS_ONLY:
        names = sorted(header.name for header in RUNTIME.glob(f"isa/{isa}/*.h"))
    unit = folder / "headers.c"
    unit.write_text("".join(f'#include "{name}"\n' for name in names))
    return [str(unit), *runtime_flags([folder], isa), "-Xclang", "-analyzer-opt-analyze-headers"]


def delegate_job(scratch: Path) -> list[str]:
    """Apart from the other headers, since only this machine has the delegates' libraries."""
    unit = scratch / "runtime/delegates/headers.c"
    unit.parent.mkdir(parents=True)
    unit.write_text("".join(f'#include "{header}"\n' for header in sorted(RUNTIME.glob("delegates/*.h"))))
    return [str(unit), *runtime_flags(include_path("portable"), "delegates")]


def built_flags(build: Path) -> dict[Path, set[tuple[str, ...]]]:
    """The distinct ways in which CMake compiles each file."""
    flags: dict[Path, set[tuple[str, ...]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags.setdefault(Path(entry["file"]).resolve(), set()).add(("--", *words[1 : words.index("-o")]))
    return flags


def generate_api_models(build: Path, scratch: Path) -> list[str]:
    """Compiles the models that the record of the C API includes, and returns the flags that find them."""
    models = ROOT / "tests/cli/api"
    digits = ROOT / "examples/digits"
    int8 = [
        "--precision",
        "int8",
        "--io",
        "quantized",
        "--calibrate",
        str(ROOT / "examples/digits/seven.wav"),
    ]
    builds = {
        "total": ("total.txt", []),
        "compact": ("total.txt", ["--arena-io"]),
        "pooled": ("total.txt", ["--pool", "fast=1K", "--pool", "slow=1K", "--arena-io"]),
        "halved": ("halved.txt", []),
        "layers": ("layers.txt", []),
        "tested": ("layers.txt", ["--bundle", str(ROOT / "examples/digits/seven.wav")]),
        "replaced": ("twice.txt", [*int8, "--weights", "file"]),
        "fading": ("fading.txt", []),
        "smooth": ("smooth.txt", ["--stream", "1:4"]),
        "net": ("layers.txt", ["--dma", "--pool", "fast=1K", "--pool", "slow=1M"]),
        # Stand-ins with the ports of the models in bench/gtcrn.c.
        "analysis": ("layers.txt", ["--io", "pcm-in"]),
        "gtcrn": ("layers.txt", []),
        "synthesis": ("layers.txt", ["--io", "pcm-out"]),
        "raced": ("shared.txt", ["--threads", "2"]),
        "shared": ("shared.txt", ["--threads", "3"]),
        "twice": ("twice.txt", int8),
        "swapped": ("twice.txt", [*int8, "--weights", "file"]),
        "digits": (str(digits / "digits.pt2"), ["--io", "pcm-in", "--bundle", str(digits / "seven.wav")]),
        "library": ("total.txt", ["--delegate", "xnnpack"]),
        "handed": ("total.txt", ["--delegate", "external", "--external", "dense"]),
        "listener": (str(ROOT / "examples/digits/listener.pt2"), ["--stream", "1", "--io", "pcm-in"]),
        "denoiser": (str(ROOT / "examples/external/denoiser.pt2"), ["--delegate", "external"]),
    }
    for name, (model, options) in builds.items():
        command = [build / "tine", "compile", models / model, "--name", name, "-o", scratch / name, *options]
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return [
        "-D_POSIX_C_SOURCE=200809L",
        f"-I{RUNTIME / 'device'}",
        *(f"-I{scratch / name}" for name in builds),
    ]


def source_jobs(build: Path, model_flags: list[str]) -> list[list[str]]:
    """A file that CMake does not build is one that Tine or a test builds against the runtime."""
    built = built_flags(build)
    folders = ["bench", "cli", "compiler", "examples", "runtime", "tests"]
    portable = [*include_path("portable"), RUNTIME / "device"]
    return [
        [str(path), *flags]
        for folder in folders
        for path in sorted((ROOT / folder).rglob("*.c"))
        if path.parent.name != "cmsis_dsp_program"  # which needs headers that are not here
        for flags in built.get(path, [[*runtime_flags(portable, path.parent.name), *model_flags]])
    ]


def cpp_jobs(model_flags: list[str]) -> list[list[str]]:
    """The runtime's own header comes first, since faults in a model's copy of it are not reported."""
    includes = ["-include", str(RUNTIME / "cpp/tine.hpp"), f"-I{RUNTIME}", f"-I{RUNTIME / 'platform'}"]
    flags = ["--", "-std=c++14", "-Wall", "-Wextra", *includes, *model_flags]
    return [[str(path), *flags] for path in sorted((ROOT / "tests").rglob("*.cpp"))]


def passes(job: list[str]) -> bool:
    command = ["clang-tidy-14", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *job]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a CMake build folder, with tine built and -DTINE_TESTS=ON")
    parser.add_argument(
        "only", nargs="*", default=[""], help="check only the paths that contain one of these"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tidy-") as scratch, ThreadPoolExecutor(JOBS) as pool:
        jobs = [header_job(isa.name, Path(scratch)) for isa in sorted((RUNTIME / "isa").iterdir())]
        jobs.append(delegate_job(Path(scratch)))
        model_flags = generate_api_models(options.build, Path(scratch))
        jobs += source_jobs(options.build, model_flags) + cpp_jobs(model_flags)
        jobs = [job for job in jobs if any(part in job[0] for part in options.only)]
        failures = list(pool.map(passes, jobs)).count(False)
    if failures:
        sys.exit(f"clang-tidy found faults in {failures} of {len(jobs)} units")


if __name__ == "__main__":
    main()
