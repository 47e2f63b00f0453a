"""Cycles per layer in the generated code. QEMU has no cycle counter, so a stand-in supplies the numbers."""

import subprocess

import pytest

from tools import API, ARM_CLANG, CROSS_COMPILERS, STRICT, call, output, script

MODEL = API / "layers.txt"


@pytest.fixture
def folder(tine, tmp_path):
    output(tine("compile", MODEL, "--target", "portable", "-o", tmp_path / "model"))
    return tmp_path / "model"


def test_each_layer_has_its_name_and_its_cycles_without_the_hook(folder, tmp_path):
    flags = ["-DTINE_PROFILE", "-DTINE_CYCLE_COUNTER=read_cycles", "-DTINE_LAYER_HOOK=after_layer"]
    call("gcc", *STRICT, *flags, f"-I{folder}", API / "profiled.c", *folder.glob("*.c"), cwd=tmp_path)
    assert call(tmp_path / "a.out") == "10 scores: dense\n20 y: softmax\n"


def test_it_costs_nothing_when_off(folder):
    def assembly():
        return call(*CROSS_COMPILERS["m4-clang"], "-O2", "-S", folder / "layers.c", "-o", "-")

    as_generated = assembly()
    lines = (folder / "layers.c").read_text().splitlines(keepends=True)
    (folder / "layers.c").write_text("".join(line for line in lines if not line.startswith("    TINE_LAYER")))
    assert as_generated == assembly() and "layer_cycles" not in as_generated


@pytest.mark.parametrize("compiler", [["gcc"], [*ARM_CLANG, "-mcpu=cortex-m0"]], ids=["host", "cortex-m0"])
def test_a_core_without_a_known_counter_asks_for_one(folder, compiler):
    command = [*compiler, "-DTINE_PROFILE", "-fsyntax-only", folder / "layers.c"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0 and "-DTINE_CYCLE_COUNTER=f" in result.stderr


@pytest.mark.parametrize("compiler", ["clang-19", "arm-none-eabi-gcc"])
def test_a_cortex_m_runs_with_its_own_counter(tine, tmp_path, compiler):
    tools = {"TINE_CORTEX_M_CC": script(tmp_path / compiler, f'exec {compiler} "$@" -DTINE_PROFILE')}
    assert "Verified" in output(tine("verify", MODEL, "--target", "cortex-m7", env=tools))
