"""What several test files do with finished processes and with other programs."""

import json
import subprocess
from pathlib import Path

API = Path(__file__).parent / "api"
STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
HEXAGON = ["clang-19", "--target=hexagon-unknown-linux-musl", "-ffreestanding", "-G0"]
HEXAGON += ["-mcpu=hexagonv66", "-mhvx", "-mhvx-length=128b"]
ARM_CLANG = ["clang-19", "--target=arm-none-eabi", "-ffreestanding"]
ARM_GCC = ["arm-none-eabi-gcc", "-ffreestanding"]
CROSS_COMPILERS = {
    "hexagon": HEXAGON,
    "aarch64": ["clang-19", "--target=aarch64-linux-gnu", "-ffreestanding", "-march=armv8.2-a+dotprod+fp16"],
    "m4-clang": [*ARM_CLANG, "-mcpu=cortex-m4", "-mfloat-abi=hard"],
    "m4-gcc": [*ARM_GCC, "-mcpu=cortex-m4", "-mfloat-abi=hard"],
    "m55-clang": [*ARM_CLANG, "-mcpu=cortex-m55", "-mfloat-abi=hard"],
    "m55-gcc": [*ARM_GCC, "-mcpu=cortex-m55", "-mfloat-abi=hard"],
}


def output(process):
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def report(process):
    return json.loads(output(process))


def refusal(process, status=1):
    """The one line that the program had to say, apart from notes."""
    assert process.returncode == status, process.stderr
    [line] = [line for line in process.stderr.splitlines() if not line.startswith("tine: note:")]
    return line


def call(*words, cwd=None):
    return output(subprocess.run(list(map(str, words)), capture_output=True, text=True, cwd=cwd))


def contents(folder):
    """Everything below a folder; None stands for a subfolder."""
    paths = sorted(folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in paths}


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path
