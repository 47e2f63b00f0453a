"""TFLite's operators, against answers recorded from LiteRT's reference kernels."""

import numpy as np
import pytest

from comparison import Mismatch
from tflite_cases import QUICK_MODELS, RECORDING, excerpt, judge
from tflite_samples import draw
from tools import output

RUNS = [(name, "host") for name in QUICK_MODELS] + [
    ("integer_state", "portable"),
    ("integer_state", "hexagon"),
]
RUNS += [(name, "hifi4") for name in QUICK_MODELS if name.startswith("integer")]


@pytest.mark.parametrize(("name", "target"), RUNS)
def test_results_are_litert_s(tine, arrays_file, tmp_path, name, target):
    drawn = draw(QUICK_MODELS[name])
    model, inputs = drawn.model.save(tmp_path / "model.tflite"), arrays_file(**drawn.named_inputs)
    output(tine("run", model, "-i", inputs, "-o", tmp_path / "out.npz", "--target", target))
    results, recorded, faults = np.load(tmp_path / "out.npz"), np.load(RECORDING), []
    for i, (tensor, (case, number)) in enumerate(zip(drawn.model.main.outputs, drawn.owners, strict=True)):
        result = results[f"output_{i}"]
        assert result.shape[1:] == tensor.shape, case.name
        try:
            judge(case, excerpt(result), recorded[f"{name}_{i}"])
        except Mismatch as error:
            faults.append(f"{case.name} {case.variants[number]} {error}")
    assert faults == []


@pytest.mark.parametrize("name", ["integer_state", "float_state"])
def test_the_evaluator_agrees_on_layers_with_state(tine, arrays_file, tmp_path, name):
    drawn = draw(QUICK_MODELS[name])
    output(
        tine("verify", drawn.model.save(tmp_path / "model.tflite"), "-i", arrays_file(**drawn.named_inputs))
    )
