"""A second run builds nothing, and is never stale."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from tools import output, report, script

SCALED = "input x: f32[1,2]\ny = mul(x, {})\noutput y = y\n"


@pytest.fixture
def cached(tine, tmp_path):
    """Runs with a cache of its own. `builds()` counts the C compiler's runs."""
    (log := tmp_path / "log").touch()
    compiler = script(tmp_path / "cc", f'echo >>"{log}"; exec cc "$@" -O0')
    np.save(tmp_path / "x.npy", [[1.0, 2.0]])

    def run(*words, **variables):
        env = {"TINE_CACHE": tmp_path / "cache", "CC": compiler, "TINE_CFLAGS": "", **variables}
        return tine(*words, "--target", "portable", "--json", cwd=tmp_path, env=env)

    run.builds = lambda: len(log.read_text())
    run.values = lambda model, *words, **env: report(run("run", model, "-i", "x.npy", *words, **env))[
        "outputs"
    ][0]["values"]
    return run


@pytest.mark.parametrize("command", ["run", "verify"])
def test_the_second_time_says_the_same_without_building(cached, graph_file, command):
    words = [command, graph_file(SCALED.format(3)), "--precision", "int8", "--calibrate", "x.npy"]
    first, builds = cached(*words), cached.builds()
    second = cached(*words)
    assert builds > 0 and cached.builds() == builds
    assert (output(second), second.stderr) == (output(first), first.stderr) and "gets noise" in second.stderr


def test_a_changed_model_counts_even_with_its_size_and_date(cached, graph_file):
    model = graph_file(SCALED.format(3))
    dates = model.stat().st_atime_ns, model.stat().st_mtime_ns
    assert cached.values(model) == [3, 6]
    os.utime(graph_file(SCALED.format(4)), ns=dates)
    assert cached.values(model) == [4, 8]


def test_options_and_calibration_data_count(cached, graph_file, tmp_path):
    model = graph_file(SCALED.format(3))
    (tmp_path / "data").mkdir()
    np.save(tmp_path / "data/a.npy", [[0.0, 1.0]])
    words = [model, "--precision", "int8", "--calibrate", "data"]
    assert cached.values(model) == [3, 6]
    assert cached.values(*words) == pytest.approx([3, 3], abs=0.1)
    np.save(tmp_path / "data/b.npy", [[0.0, 2.0]])
    assert cached.values(*words) == pytest.approx([3, 6], abs=0.1)


def test_external_weights_and_the_shapes_of_inputs_count(cached, tmp_path):
    def save(factor, shape, **options):
        ports = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in "xy"]
        weights = [numpy_helper.from_array(np.float32([factor]), "w")]
        graph = helper.make_graph(
            [helper.make_node("Mul", ["x", "w"], ["y"])], "g", ports[:1], ports[1:], weights
        )
        (tmp_path / "w").unlink(missing_ok=True)
        onnx.save(
            helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]),
            tmp_path / "m.onnx",
            **options,
        )

    for factor in (3, 4):
        save(factor, [1, 2], save_as_external_data=True, location="w", size_threshold=0)
        assert cached.values("m.onnx") == [factor, 2 * factor]
    save(2, [1, "n"])
    assert cached.values("m.onnx") == [2, 4]
    np.save(tmp_path / "x.npy", [[1.0, 2.0, 3.0]])
    assert cached.values("m.onnx") == [2, 4, 6]


def test_damaged_entries_are_built_again(cached, graph_file, tmp_path):
    model = graph_file(SCALED.format(3))
    cached.values(model)
    for entry in sorted((tmp_path / "cache").iterdir()):
        entry.write_bytes(entry.read_bytes().replace(b"\0", b"\1", 1))
        assert cached.values(model) == [3, 6]


def test_concurrent_runs_agree(cached, graph_file):
    models = [graph_file(SCALED.format(factor), f"by_{factor}") for factor in (3, 4)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(cached.values, models * 8)) == [[3, 6], [4, 8]] * 8


def test_a_cache_that_is_off_shared_or_impossible_is_not_used(cached, graph_file, tmp_path):
    model = graph_file(SCALED.format(3))
    (shared := tmp_path / "shared").mkdir()
    shared.chmod(0o777)
    for cache in ["off", shared, tmp_path / "x.npy" / "cache"]:
        assert cached.values(model, TINE_CACHE=cache) == [3, 6]
    assert not any(shared.iterdir()) and not (tmp_path / "off").exists()


def test_the_oldest_entries_make_room(cached, graph_file, tmp_path):
    (cache := tmp_path / ".cache" / "tine").mkdir(0o700, parents=True)
    for age, name in enumerate(["yours.txt", "old.tine-build", "new.tine-build"]):
        with (cache / name).open("wb") as file:
            file.truncate(600 << 20)
        os.utime(cache / name, (age, age))
    cached.values(graph_file(SCALED.format(3)), TINE_CACHE="", XDG_CACHE_HOME="", HOME=tmp_path)
    assert {path.name for path in cache.iterdir() if len(path.name) < 32} == {"yours.txt", "new.tine-build"}
