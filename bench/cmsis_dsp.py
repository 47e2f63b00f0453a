"""Counts the instructions of CMSIS-DSP's 512-point real FFTs in several builds, and prints the best."""

import argparse
import itertools
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from program import decibels

LENGTH = 512
PLATFORM = Path(__file__).parents[1] / "runtime/platform"
PROGRAM = Path(__file__).with_name("cmsis_dsp_program")
BOARDS = {"cortex-m4": "mps2-an386", "cortex-m55": "mps3-an547"}
COMPILERS = {"clang": ["clang-19", "--target=arm-none-eabi"], "gcc": ["arm-none-eabi-gcc"]}
OPTIONS = [
    [level, "-ffast-math", *unrolling]
    for level in ["-O2", "-O3"]
    for unrolling in [[], ["-DARM_MATH_LOOPUNROLL"]]
]
FORMATS = {"f32": np.float32, "q31": np.int32, "q15": np.int16}
PEAKS = {"f32": 1, "q31": 2**31 - 1, "q15": 2**15 - 1}
SOURCES = [
    "CommonTables/arm_common_tables.c",
    "CommonTables/arm_const_structs.c",
    "CommonTables/arm_mve_tables.c",
    "BasicMathFunctions/arm_shift_q15.c",
    "BasicMathFunctions/arm_shift_q31.c",
    *(f"TransformFunctions/arm_{name}.c" for name in ["bitreversal", "bitreversal2", "cfft_radix8_f32"]),
    *(
        f"TransformFunctions/arm_{name}_f32.c"
        for name in ["cfft", "cfft_init", "rfft_fast", "rfft_fast_init"]
    ),
    *(
        f"TransformFunctions/arm_{name}_{kind}.c"
        for name in ["cfft", "cfft_init", "cfft_radix4", "rfft", "rfft_init"]
        for kind in ["q15", "q31"]
    ),
]


@dataclass(frozen=True, order=True)
class Result:
    instructions: int
    build: str
    forward_decibels: float


def build_program(package: Path, folder: Path, target: str, compiler: str, options: list[str]) -> Path:
    """The library is one translation unit, so that its functions may be inlined into each other."""
    library = folder / "library.c"
    library.write_text("".join(f'#include "{package.resolve() / "Source" / name}"\n' for name in SOURCES))
    includes = [f"-I{path}" for path in [PROGRAM, PLATFORM, package / "Include", package / "PrivateInclude"]]
    common = [f"-mcpu={target}", "-mthumb", "-mfloat-abi=hard", "-ffreestanding", "-w", "-c", *includes]
    common += ["-ffunction-sections", "-fdata-sections", "-flax-vector-conversions"]
    ours = [PROGRAM / "transforms.c", PLATFORM / "cortex_m/platform.c", PLATFORM / "cortex_m/support.c"]
    objects = [folder / f"{source.stem}.o" for source in [library, *ours]]
    for source, output in zip([library, *ours], objects, strict=True):
        flags = [*options, "-fbuiltin"] if source == library else ["-O2"]
        subprocess.run([*COMPILERS[compiler], *common, *flags, source, "-o", output], check=True)
    scripts, program = PLATFORM / "cortex_m", folder / "program"
    layout = ["--gc-sections", "-L", str(scripts), "-T", f"{BOARDS[target]}.ld"]
    subprocess.run(["ld.lld-19", *layout, *objects, "-o", program], check=True)
    return program


def run_program(program: Path, target: str, counter: Path) -> Iterator[tuple[str, np.ndarray, float]]:
    """For each format: the counts forwards and back, and the forward transform's accuracy."""
    signal, log = np.random.default_rng(0).uniform(-1, 1, LENGTH), program.with_name("counts")
    inputs = b"".join((signal * PEAKS[name]).astype(kind).tobytes() for name, kind in FORMATS.items())
    machine = ["-machine", BOARDS[target], "-nodefaults", "-display", "none", "-semihosting"]
    words = ["qemu-system-arm", "-plugin", str(counter), *machine, "-kernel", str(program)]
    environment = os.environ | {"TINE_COUNTS": str(log)}
    output = subprocess.run(words, input=inputs, capture_output=True, env=environment, check=True).stdout
    counts = np.diff(np.fromfile(log, np.int64))[::2].reshape(-1, 2)
    want = np.fft.rfft(signal)[1:-1].view(np.float64)
    for (name, kind), pair in zip(FORMATS.items(), counts, strict=True):
        bins = np.frombuffer(output, kind, LENGTH)
        output = output[bins.nbytes :]
        yield name, pair, decibels(bins[2:] * (1.0 if name == "f32" else LENGTH / PEAKS[name]), want)


def best_results(package: Path, target: str) -> dict[tuple[str, str], Result]:
    """By operator and format. A build whose spectrum is wrong does not count."""
    results: dict[tuple[str, str], list[Result]] = {}
    with tempfile.TemporaryDirectory() as folder:
        counter = Path(folder, "counter.so")
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", PLATFORM / "qemu_counter.c", "-o", counter], check=True
        )
        for compiler, options in itertools.product(COMPILERS, OPTIONS):
            program = build_program(package, Path(folder), target, compiler, options)
            for name, counts, accuracy in run_program(program, target, counter):
                for operator, count in zip(["rfft", "irfft"], counts, strict=True):
                    result = Result(int(count), " ".join([compiler, *options]), accuracy)
                    results.setdefault((operator, name), []).append(result)
    return {case: min(r for r in found if r.forward_decibels > 30) for case, found in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the unpacked source package of PyPI's cmsisdsp")
    package = parser.parse_args().package
    print("| target | transform | instructions | best build | dB forwards |\n|---|---|--:|---|--:|")
    for target in BOARDS:
        for (operator, name), best in best_results(package, target).items():
            figures = f"{best.instructions:,} | {best.build} | {best.forward_decibels:.0f}"
            print(f"| {target} | {operator} {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
