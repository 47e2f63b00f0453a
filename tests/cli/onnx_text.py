"""ONNX models from the onnx package's text form, and running them against its reference evaluator."""

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from tools import output


def noise(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def parse(text, opset=21, **weights):
    """`text` is a graph without its name, and then any functions of the domain `own`."""
    imports = f'"": {opset}, "own": 1, "com.microsoft": 1'
    model = onnx.parser.parse_model(f"<ir_version: 10, opset_import: [{imports}]> model {text}")
    for name, array in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(array), name))
    return model


def save(folder, model):
    """Under a name that says nothing of the format."""
    path = folder / "model.bin"
    path.write_bytes(model.SerializeToString())
    return path


def run(tine, folder, model, inputs, *options):
    np.savez(folder / "in.npz", **inputs)
    output(tine("run", save(folder, model), "-i", folder / "in.npz", "-o", folder / "out.npz", *options))
    with np.load(folder / "out.npz") as results:
        return list(results.values())


def reference(model, inputs):
    return ReferenceEvaluator(model).run(None, inputs)


def assert_close(results, expected, tolerance=2e-5):
    """Floats to a share of their peak, and integers exactly."""
    for index, (got, want) in enumerate(zip(results, expected, strict=True)):
        allowed = tolerance * np.abs(want).max(initial=0) if want.dtype.kind == "f" else 0
        np.testing.assert_allclose(got, want, 0, allowed, err_msg=f"output {index}", strict=True)


def check(tine, folder, model, **inputs):
    assert_close(run(tine, folder, model, inputs), reference(model, inputs))


def problems(tine, folder, model, *options):
    result = tine("compile", save(folder, model), "-o", folder / "c", *options)
    assert result.returncode == 1, result.stderr
    return result.stderr
