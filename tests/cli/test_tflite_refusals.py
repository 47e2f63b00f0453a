"""TFLite files that cannot be compiled, and damaged ones."""

import itertools
import struct
from dataclasses import replace

import numpy as np
import pytest
import tflite

from tflite_cases import CASES, QUICK_MODELS
from tflite_samples import draw
from tflite_stateful import handle
from tflite_writer import Model


@pytest.fixture
def compile_bytes(tine, tmp_path):
    def attempt(data):
        (tmp_path / "model.tflite").write_bytes(data)
        return tine("compile", tmp_path / "model.tflite", "-o", tmp_path / "c")

    return attempt


@pytest.fixture
def refused(compile_bytes):
    """refused(model or bytes) returns the whole message."""

    def message(model):
        result = compile_bytes(model.serialize() if isinstance(model, Model) else model)
        assert result.returncode == 1, result.stderr
        return result.stderr

    return message


def sample(name, number=0):
    return draw([(CASES[name], number)]).model


def test_one_message_lists_every_cause(refused):
    model = Model()
    x = model.main.input((4,))
    names = ["MyFilter", "RELU", "WHILE", "FlexErf", "CIRCULAR_BUFFER", "UNIQUE"]
    for name in names:
        model.main.apply(name, [x], [x := model.main.tensor((4,))])
    model.main.outputs = [x]
    message = refused(model)
    assert [name for name in names if name not in message] == ["RELU"]
    assert "custom operator" in message
    assert "unroll" in message


@pytest.mark.parametrize(
    ("operands", "options", "cause"),
    [
        ([9, 10, 11], {}, "peepholes"),
        ([20, 21, 22, 23], {}, "layer norms"),
        ([17], {}, "projection with a bias"),
        ([], {"proj_clip": 1.0}, "a clip"),
        ([], {"fused_activation_function": "RELU"}, "other than tanh"),
        ([], {"diagonal_recurrent_tensors": True}, "diagonal"),
    ],
)
def test_rare_lstms_are_refused_by_name(refused, operands, options, cause):
    model = sample("UNIDIRECTIONAL_SEQUENCE_LSTM.float32", 5)  # which has a projection
    [layer] = model.main.operators
    layer.options |= options
    for index in operands:
        layer.inputs[index] = layer.inputs[12]
    assert cause in refused(model)


def test_a_variable_keeps_its_shape(refused):
    model = Model()
    graph = model.main
    graph.apply("READ_VARIABLE", [handle(graph, "history")], [graph.output((3,))])
    graph.apply("ASSIGN_VARIABLE", [handle(graph, "history"), graph.input((4,))], [])
    assert "`history` is used as f32[3] and as f32[4]" in refused(model)


@pytest.mark.parametrize("index", [0, 1, 7, -1])
def test_a_branch_cannot_call_itself_or_what_is_not_there(refused, index):
    model = Model()
    for graph, callee in [(model.main, 1), (model.add_subgraph()[0], index)]:
        operands = [graph.input((1,), "bool"), graph.inputs[0]]
        graph.apply(
            "IF", operands, [graph.output((1,))], then_subgraph_index=callee, else_subgraph_index=callee
        )
    assert "damaged" in refused(model)


def wrong_index(layer):
    layer.inputs[1] = replace(layer.inputs[1], index=99)


def short_weights(layer):
    layer.inputs[1].data = layer.inputs[1].data[1:]


def negative_size(layer):
    layer.inputs[0].shape = (1, -9, 8, 3)


def too_few_scales(layer):
    layer.inputs[1].scale = np.tile(layer.inputs[1].scale, 2)[1:]


def no_weights(layer):
    del layer.inputs[1:]


def unwritten_input(layer):
    layer.inputs[0] = layer.outputs[0]


def no_stride(layer):
    layer.options["stride_w"] = 0


@pytest.mark.parametrize(
    "damage",
    [wrong_index, short_weights, negative_size, too_few_scales, no_weights, unwritten_input, no_stride],
)
def test_tables_that_contradict_each_other(refused, damage):
    model = sample("CONV_2D.int8")
    damage(*model.main.operators)
    assert ("negative size" if damage is negative_size else "damaged") in refused(model)


def test_offsets_and_counts_beyond_the_file(refused):
    data = sample("CONV_2D.int8").serialize()
    graph = tflite.Model.GetRootAs(data).Subgraphs(0)._tab
    tensors_field = graph.Offset(4)
    root, vtable, offset, count = 0, graph.Pos, graph.Pos + tensors_field, graph.Vector(tensors_field) - 4
    for position in (root, vtable, offset, count):
        for number in (len(data), 0x7FFFFFFF, 0xF0000000):
            assert "damaged" in refused(data[:position] + struct.pack("<I", number) + data[position + 4 :])


def test_truncated_files(refused):
    data = sample("CONV_2D.int8").serialize()
    for size in range(8, len(data) - 16, len(data) // 20):
        assert "damaged" in refused(data[:size])


def test_changed_bytes_never_crash(compile_bytes):
    random = np.random.default_rng(0)
    samples = QUICK_MODELS["int8"] + QUICK_MODELS["integer_state"]
    for index in random.permutation(len(samples)):
        data = bytearray(draw([samples[index]]).model.serialize())
        for position in random.integers(8, min(len(data), 2000), 2):
            data[position] ^= 1 << random.integers(8)
        result = compile_bytes(data)
        assert result.returncode in (0, 1), (samples[index][0].name, result.stderr)


def with_an_empty_axis(name):
    """In each tensor in turn, and in all at once."""
    count = len(sample(name).main.tensors)
    for chosen, axis in itertools.product([*([i] for i in range(count)), range(count)], [0, 1, -1]):
        model = sample(name)
        for tensor in (model.main.tensors[i] for i in chosen):
            if len(shape := list(tensor.shape)) > max(axis, 0):
                shape[axis] = 0
                tensor.shape = tuple(shape)
                tensor.data = None if tensor.data is None else np.zeros(shape, tensor.data.dtype)
        yield model


@pytest.mark.parametrize("name", ["MEAN.int8", "SUM.int8", "CONV_2D.float16", "FULLY_CONNECTED.float16"])
def test_empty_tensors_crash_nothing(compile_bytes, name):
    assert {compile_bytes(model.serialize()).returncode for model in with_an_empty_axis(name)} <= {0, 1}
