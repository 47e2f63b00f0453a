"""Programs in C and C++ that use generated folders, as firmware does."""

import shutil

import numpy as np
import pytest

from tools import API, STRICT, call, output

NAMES = ["total", "compact", "twice"]


@pytest.fixture(scope="module")
def folders(tine, tmp_path_factory):
    """The models of api/released.c, which have moved since they were compiled."""
    root = tmp_path_factory.mktemp("api")
    np.save(root / "typical.npy", np.array([[-1, 1]], np.float32))
    int8 = ["--precision", "int8", "--calibrate", root / "typical.npy", "--io", "quantized"]
    for name, model, options in [
        ("total", "total.txt", []),
        ("compact", "total.txt", ["--name", "compact", "--arena-io", "--target", "portable"]),
        ("twice", "twice.txt", [*int8, "--weights", "c-array"]),
    ]:
        output(tine("compile", API / model, "-o", root / "first" / name, *options))
    return (root / "first").rename(root / "my firmware")


@pytest.mark.parametrize(
    "compiler", [["gcc", "-O1", "-fsanitize=address,undefined"], ["clang-19", "-O2"]], ids=str
)
def test_the_released_api_works(folders, tmp_path, compiler):
    flags = [*STRICT, "-DTINE_LAYER_HOOK=count_layer", *(f"-I{folders / name}" for name in NAMES)]
    call(*compiler, *flags, API / "released.c", *folders.glob("*/*.c"), "-o", "firmware", cwd=tmp_path)
    assert call(tmp_path / "firmware") == ""


def test_cmake_builds_several_models_for_cpp(folders, tmp_path):
    project = shutil.copytree(folders, tmp_path / "my project")
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.13)\nproject(firmware C CXX)\n"
        "add_compile_options(-Wall -Wextra -pedantic -Werror)\n"
        "add_subdirectory(total)\nadd_subdirectory(compact)\n"
        f'add_executable(firmware "{API}/released.cpp")\n'
        "target_link_libraries(firmware PRIVATE tine::total tine::compact)\n"
    )
    call("cmake", "-S", project, "-B", tmp_path / "build")
    call("cmake", "--build", tmp_path / "build")
    assert call(tmp_path / "build" / "firmware") == ""


def test_a_folder_is_a_cmake_project_by_itself(folders, tmp_path):
    call("cmake", "-S", folders / "twice", "-B", tmp_path)
    call("cmake", "--build", tmp_path)
    assert " T twice_run" in call("nm", tmp_path / "libtwice_model.a")


@pytest.fixture(scope="module")
def delegated(tine, tmp_path_factory):
    """The models of api/delegated.c."""
    root = tmp_path_factory.mktemp("delegated")
    for name, options in [("library", ["xnnpack"]), ("handed", ["external", "--external", "dense"])]:
        output(tine("compile", API / "total.txt", "-o", root / name, "--name", name, "--delegate", *options))
    return root


@pytest.mark.parametrize(
    "compiler", [["gcc", "-O1", "-fsanitize=address,undefined"], ["clang-19", "-O2"]], ids=str
)
def test_the_released_api_of_delegates_works(delegated, tmp_path, compiler):
    flags = [*STRICT, "-D_POSIX_C_SOURCE=200112L", *(f"-I{folder}" for folder in delegated.iterdir())]
    sources = [API / "delegated.c", *delegated.glob("*/*.c")]
    call(*compiler, *flags, *sources, "-lXNNPACK", "-lpthreadpool", "-o", "firmware", cwd=tmp_path)
    assert call(tmp_path / "firmware") == ""


def test_cmake_links_a_delegated_model_for_cpp(delegated, tmp_path):
    (tmp_path / "main.cpp").write_text(
        '#include "handed.h"\n#include "library.h"\n'
        "int main() {\n    static library_state state;\n    static library_arena arena;\n"
        "    library_config config = {};\n    config.arena = &arena;\n"
        "    return library_init(&state, &config) || library_release(&state);\n}\n"
    )
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.13)\nproject(firmware C CXX)\n"
        "add_compile_options(-Wall -Wextra -pedantic -Werror)\n"
        f'add_subdirectory("{delegated}/library" library)\nadd_subdirectory("{delegated}/handed" handed)\n'
        "add_executable(firmware main.cpp)\n"
        "target_link_libraries(firmware PRIVATE tine::library tine::handed)\n"
    )
    call("cmake", "-S", tmp_path, "-B", tmp_path / "build")
    call("cmake", "--build", tmp_path / "build")
    assert call(tmp_path / "build" / "firmware") == ""
