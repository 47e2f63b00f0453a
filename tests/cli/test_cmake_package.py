"""The installed CMake package, used as a firmware project uses it."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from tools import API, call

MAIN = """#include "twice.h"
#include <stdio.h>
int main(void) {
    static twice_state state;
    static twice_arena arena;
    float y[2];
    if (twice_init(&state, &(twice_config){.arena = &arena})) return 1;
    if (twice_run(&state, (float[]){1, 0}, y)) return 1;
    printf("%.1f", y[0]);
}
"""


@dataclass
class Project:
    prefix: Path
    source: Path
    build: Path

    def write(self, commands: str, languages: str = "C") -> None:
        (self.source / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.18)\nproject(firmware {languages})\n"
            f"find_package(Tine 0.1 REQUIRED)\n{commands}\n"
        )

    def configure(self, *options: str) -> subprocess.CompletedProcess[str]:
        command = ["cmake", "-S", self.source, "-B", self.build, f"-DCMAKE_PREFIX_PATH={self.prefix}"]
        return subprocess.run([*command, *options], capture_output=True, text=True)

    def make(self) -> str:
        return call("cmake", "--build", self.build)

    def regenerates(self) -> bool:
        return "Tine: compiling" in self.make()

    def run(self) -> str:
        return call(self.build / "firmware", cwd=self.build)

    def retrain(self, factor: int) -> None:
        text = (API / "twice.txt").read_text().replace("2,0, 0,2", f"{factor},0, 0,{factor}")
        (self.source / "my models/twice.txt").write_text(text)


@pytest.fixture
def project(prefix: Path, tmp_path: Path) -> Project:
    project = Project(prefix, tmp_path / "my project", tmp_path / "my build")
    (project.source / "my models").mkdir(parents=True)
    (project.source / "main.c").write_text(MAIN)
    project.retrain(2)
    return project


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_a_model_is_regenerated_when_its_inputs_change_and_only_then(
    project: Project, generator: str
) -> None:
    data, board, notes = (project.source / name for name in ("my data", "my.board", "notes"))
    project.prefix = shutil.copytree(project.prefix, project.source.with_name("my tools"))  # to change it
    data.mkdir()
    np.save(data / "first.npy", np.array([[-1, 1]], np.float32))
    board.write_text("tine-board 1\ntarget portable\n")
    notes.write_text("first")
    commands = (
        "add_executable(firmware main.c)\n"
        'tine_add_model(firmware "my models/twice.txt" --precision int8 --calibrate "my data"\n'
        "               --board=my.board DEPENDS notes)"
    )
    project.write(commands)
    assert project.configure("-G", generator).returncode == 0
    assert not project.regenerates() and project.run() == "2.0"

    (project.source / "my models/twice.txt").touch()
    project.write(f"{commands} # a remark")
    log = project.make()
    assert "Configuring done" in log and "Tine: compiling" not in log and "Building" not in log

    project.retrain(3)
    assert project.regenerates() and project.run() == "3.0"
    np.save(data / "first.npy", np.array([[-0.5, 0.5]], np.float32))
    assert project.regenerates() and project.run() == "1.5"  # the input saturates
    np.save(data / "second.npy", np.array([[-1, 1]], np.float32))
    assert project.regenerates() and project.run() == "3.0"
    for path in (board, notes, project.prefix / "bin/tine"):
        path.write_bytes(path.read_bytes() + b"\n")
        assert project.regenerates()
    project.write(commands.replace("--board", "--weights c-array --board"))
    assert project.regenerates() and project.run() == "3.0"
    assert "Building" not in project.make()


def test_a_broken_model_stops_each_build_until_it_is_mended(project: Project) -> None:
    project.write('add_executable(firmware main.c)\ntine_add_model(firmware "my models/twice.txt")')
    assert project.configure("-G", "Ninja").returncode == 0
    (project.source / "my models/twice.txt").write_text("input x: f32[1,2]\ny = unheard_of(x)\n")
    for _ in range(2):
        result = subprocess.run(["cmake", "--build", project.build], capture_output=True, text=True)
        assert result.returncode != 0 and "unheard_of" in result.stdout + result.stderr
    project.retrain(5)
    assert project.regenerates() and project.run() == "5.0"


def test_cpp_gets_the_header_the_pools_and_a_weights_file(project: Project) -> None:
    (project.source / "main.cpp").write_text(
        '#include "tine.hpp"\n#include "other.h"\n#include "twice.h"\n#include <cstdio>\n'
        "int main() {\n    static char ram[4096];\n    static tine_pools pools;\n"
        "    tine_pool_init(&pools.main, ram, sizeof ram);\n    alignas(128) static char file[4096];\n"
        "    tine_setup setup = {};\n    setup.weights = file;\n"
        '    setup.weights_bytes = std::fread(file, 1, sizeof file, std::fopen("weights.bin", "rb"));\n'
        "    tine::Model first, second;\n    float x[2] = {1, 0}, y[2];\n"
        "    first.load(twice_descriptor, pools);\n    second.load(other_descriptor, pools, setup);\n"
        "    first.run(x, y);\n    const tine::Error error = second.run(y, x);\n"
        '    std::printf("%s %.1f", tine::text(error), x[0]);\n}\n'
    )
    project.write(
        "add_executable(firmware main.cpp)\ntarget_link_libraries(firmware PRIVATE Tine::pools)\n"
        'tine_add_model(firmware "my models/twice.txt")\n'
        'tine_add_model(firmware "my models/twice.txt" --name other --weights file)\n'
        'configure_file("${other_MODEL_DIR}/weights.bin" weights.bin COPYONLY)',
        languages="C CXX",
    )
    assert project.configure("-G", "Ninja").returncode == 0
    project.make()
    assert project.run() == "ok 4.0"


MODEL = '"my models/twice.txt"'
MISTAKES = {
    f"tine_add_model(nothing {MODEL})": "there is no target nothing",
    "tine_add_model(firmware lost.pt2)": "lost.pt2 does not exist",
    f"tine_add_model(firmware {MODEL} DEPENDS lost.txt)": "lost.txt does not exist",
    f"tine_add_model(firmware {MODEL} -o here)": "leave out -o",
    f"tine_add_model(firmware {MODEL} --target z80)": "z80",
    f"tine_add_model(firmware {MODEL})\n" * 2: "already a model called twice",
    f"set(CMAKE_CROSSCOMPILING ON)\ntine_add_model(firmware {MODEL})": "needs --target or --board",
}


@pytest.mark.parametrize("commands", MISTAKES, ids=MISTAKES.values())
def test_mistakes_are_explained(project: Project, commands: str) -> None:
    project.write(f"add_library(firmware INTERFACE)\n{commands}", languages="NONE")
    result = project.configure()
    assert result.returncode != 0 and MISTAKES[commands] in " ".join(result.stderr.split())
