"""Options and number formats that only old or unusual TFLite files have. The answers are LiteRT's."""

import numpy as np
import pytest
import tflite

import tflite_writer
from tflite_cases import CASES
from tflite_samples import draw
from tflite_writer import Model
from tools import output


@pytest.fixture
def run(tine, arrays_file, tmp_path):
    """run(model, *inputs) returns the outputs of one call, as lists."""

    def call(model, *inputs):
        arrays = {
            f"input_{i}": np.array([numbers], tensor.dtype).reshape(1, *tensor.shape)
            for i, (numbers, tensor) in enumerate(zip(inputs, model.main.inputs, strict=True))
        }
        path = model.save(tmp_path / "model.tflite")
        output(tine("run", path, "-i", arrays_file(**arrays), "-o", tmp_path / "out.npz"))
        return [array[0].tolist() for array in np.load(tmp_path / "out.npz").values()]

    return call


@pytest.fixture
def refused(tine, tmp_path):
    def message(model):
        result = tine("inspect", model.save(tmp_path / "model.tflite"))
        assert result.returncode == 1, result.stderr
        return result.stderr

    return message


def test_old_hybrid_weights_are_signed_only_in_layers(run):
    graph = (model := Model()).main
    weights = graph.constant([[1, 255], [129, 3]], "uint8", 0.5)
    graph.apply("FULLY_CONNECTED", [graph.input((1, 2)), weights, None], [graph.output((1, 2))])
    graph.apply("EMBEDDING_LOOKUP", [graph.constant([1]), weights], [graph.output((1, 2))])
    graph.apply("DEQUANTIZE", [weights], [graph.output((2, 2))])
    assert run(model, [127, 2]) == [[[62.5, -8061.5]], [[-63.5, 1.5]], [[0.5, 127.5], [64.5, 1.5]]]


def test_old_hybrid_layers_equal_new_ones(run):
    layers = ["CONV_2D", "SVDF", "UNIDIRECTIONAL_SEQUENCE_LSTM"]
    drawn = draw([(CASES[f"{name}.hybrid"], 0) for name in layers])
    inputs = [calls[0] for calls in drawn.inputs]
    weights = [tensor for tensor in drawn.model.main.tensors if tensor.dtype == "int8"]
    for tensor in weights:
        tensor.scale = tensor.scale[:1]  # as in the files of that time
    expected = run(drawn.model, *inputs)
    for tensor in weights:
        tensor.dtype = "uint8"
    assert run(drawn.model, *inputs) == expected


def test_a_slice_s_offset_counts_from_its_true_start(run):
    graph = (model := Model()).main
    x = graph.input((6,))
    for begin, offset, step, mask in [(-2, 2, 1, 0), (3, 2, 1, 1), (-9, 2, 1, 0), (9, -2, -1, 0)]:
        bounds = [graph.constant([number]) for number in (begin, offset, step)]
        graph.apply("STRIDED_SLICE", [x, *bounds], [graph.output((2,))], offset=True, begin_mask=mask)
    assert run(model, range(6)) == [[4, 5], [0, 1], [0, 1], [5, 4]]


def test_a_range_is_counted_in_float(run):
    graph = (model := Model()).main
    steps = graph.tensor((3,))
    graph.apply("RANGE", [graph.constant(number, "float32") for number in (0, 0.3, 0.1)], [steps])
    graph.apply("ADD", [graph.input((1,)), steps], [graph.output((3,))])
    assert run(model, [0]) == [pytest.approx([0, 0.1, 0.2])]


def test_int32_operands_and_results(run):
    graph = (model := Model()).main
    sums = graph.input((3,), "int32", 0.001, 500)
    graph.apply("QUANTIZE", [sums], [graph.output((3,), "int8", 0.5, 3)])
    factors = [graph.input((1, 2), "int8", 0.5, 3), graph.constant([[1, 2], [3, 4]], "int8", 0.25)]
    graph.apply("BATCH_MATMUL", factors, [graph.output((1, 2), "int32", 0.01)])
    graph.apply("RIGHT_SHIFT", [sums, graph.constant([-1, 1, 40])], [graph.output((3,), "int32")])
    assert run(model, [10500, -4500, 99000], [10, 20]) == [[23, -7, 127], [[70, 100]], [10500, -2250, 0]]


def test_asymmetric_int16_is_rounded_and_clamped(run):
    """LiteRT does not dequantize it, so this answer is by the definition."""
    graph = (model := Model()).main
    steps = graph.tensor((2,), "int16", 0.5, 767)
    graph.apply("QUANTIZE", [graph.input((2,))], [steps])
    graph.apply("DEQUANTIZE", [steps], [graph.output((2,))])
    assert run(model, [0.3, 1e6]) == [[0.5, 16000]]


def test_int16_sums_with_binary_scales_round_an_operand_by_default(run):
    graph = (model := Model()).main
    operands = [graph.input((3,), "int16", scale) for scale in (2**-12, 2**-14)]
    for name, options in [
        ("ADD", {"fused_activation_function": "NONE"}),
        ("SUB", {"pot_scale_int16": True}),
        ("ADD", {"pot_scale_int16": False}),
        ("ADD", {}),
    ]:
        graph.apply(name, operands, [graph.output((3,), "int16", 2**-12)], **options)
    assert run(model, [-9, 9, 9], [2, -2, 2]) == [[-8, 8, 10], [-10, 10, 8], [-9, 9, 10], [-9, 9, 10]]


def test_another_operator_s_options_count_as_none(run, monkeypatch):
    monkeypatch.setitem(tflite_writer.OPTION_TABLES, "ADD", "Mul")
    graph = (model := Model()).main
    graph.apply("ADD", [graph.input((1,))] * 2, [graph.output((1,))], fused_activation_function="RELU")
    assert run(model, [-1]) == [[-2]]


def test_an_option_from_a_later_schema_is_refused(refused, monkeypatch):
    monkeypatch.setitem(tflite_writer.OPTION_TABLES, "MUL", "Add")  # which has one field more
    monkeypatch.setitem(tflite_writer._OPTION_TYPES, "addoptions", tflite.BuiltinOptions.MulOptions)
    graph = (model := Model()).main
    graph.apply("MUL", [graph.input((1,))] * 2, [graph.output((1,))], pot_scale_int16=False)
    assert "update Tine" in refused(model)


def test_real_results_are_not_cut_to_integers(refused):
    graph = (model := Model()).main
    operands = [graph.input((1, 2), "int8", 0.5), graph.constant([[1, 2]], "int8", 0.25)]
    graph.apply("FULLY_CONNECTED", operands, [graph.output((1, 1), "int32", 0.125)])
    assert "a result of type i32[1,1]" in refused(model)


@pytest.mark.parametrize("recorded", [(-1, -1), ()], ids=str)
def test_an_open_shape_cannot_be_computed(refused, recorded):
    graph = (model := Model()).main
    operands = [graph.input((6,)), graph.input((2,), "int32")]
    graph.apply("RESHAPE", operands, [graph.output(recorded)], new_shape=[2, 3])
    assert "computed at run time" in refused(model)
