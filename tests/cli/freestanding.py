"""Builds and runs test programs on the runtime's platforms: the host, and cores under QEMU."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools import CROSS_COMPILERS, STRICT, call

RUNTIME = Path(__file__).parents[2] / "runtime"
PLATFORMS = RUNTIME / "platform"
STRICT_CPP = ["-std=c++14", *STRICT[1:], "-Wshadow", "-Wconversion", "-fno-exceptions", "-fno-rtti"]
BARE = ["-nostdlib", "-static", "--ld-path=ld.lld-19"]
QEMU_M55 = ["qemu-system-arm", "-machine", "mps3-an547", "-nodefaults", "-display", "none"]
NO_DUPLEXES = ["-Xclang", "-target-feature", "-Xclang", "-duplex"]  # lld 19 corrupts some


@dataclass(frozen=True)
class Machine:
    target: str
    platform: str
    compiler: list[str]
    link_flags: list[str]
    emulator: list[str]

    def compile(self, sources: list[Path], includes: list[Path], folder: Path) -> list[Path]:
        for suffix, language in [(".c", STRICT), (".cpp", STRICT_CPP)]:
            if chosen := [source for source in sources if source.suffix == suffix]:
                flags = [*language, *(f"-I{path}" for path in [*includes, PLATFORMS, RUNTIME])]
                call(*self.compiler, *flags, "-c", *chosen, cwd=folder)
        return [folder / f"{source.stem}.o" for source in sources]

    def compile_platform(self, folder: Path) -> list[Path]:
        return self.compile(sorted((PLATFORMS / self.platform).glob("*.c")), [], folder)

    def link(self, objects: list[Path], program: Path) -> list[str]:
        """Returns the command that runs it. No C++ library takes part."""
        call(self.compiler[0], *self.link_flags, *objects, "-o", program)
        return [*self.emulator, str(program)]


SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
MACHINES = [
    Machine("host", "hosted", ["gcc", *SANITIZERS], SANITIZERS, []),
    Machine(
        "cortex-m55",
        "cortex_m",
        [*CROSS_COMPILERS["m55-clang"], "-O1"],
        ["--target=arm-none-eabi", *BARE, f"-L{PLATFORMS / 'cortex_m'}", "-Tmps3-an547.ld"],
        [*QEMU_M55, "-semihosting", "-kernel"],
    ),
    Machine(
        "hexagon",
        "hexagon",
        [*CROSS_COMPILERS["hexagon"], "-O1", "-fno-pic", *NO_DUPLEXES],
        ["--target=hexagon-unknown-linux-musl", "-fuse-ld=lld", *BARE],
        ["qemu-hexagon"],
    ),
]


def run(command: list[str], data: bytes) -> bytes:
    result = subprocess.run(command, input=data, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
