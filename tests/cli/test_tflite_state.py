"""What TFLite models keep between calls, and the forms of it that LiteRT cannot judge."""

import numpy as np
import pytest

from tflite_samples import Case, draw
from tflite_stateful import handle, lstm, svdf
from tflite_writer import Model
from tools import STRICT, call, output, report


@pytest.fixture
def run(tine, arrays_file, tmp_path):
    """run(model, *inputs) returns the first output of each call."""

    def calls(model, *inputs):
        arrays = arrays_file(**{f"input_{i}": array for i, array in enumerate(inputs)})
        output(tine("run", model.save(tmp_path / "model.tflite"), "-i", arrays, "-o", tmp_path / "out.npz"))
        return np.load(tmp_path / "out.npz")["output_0"]

    return calls


def initialise(model, name, numbers):
    setup, index = model.add_subgraph()
    setup.apply("ASSIGN_VARIABLE", [handle(setup, name), setup.constant(numbers, "float32")], [])
    model.main.apply("CALL_ONCE", [], [], init_subgraph_index=index)


def read(graph, name, shape=(2,)):
    result = graph.tensor(shape)
    graph.apply("READ_VARIABLE", [handle(graph, name)], [result])
    return result


def add_to(graph, name, x):
    total = graph.tensor(x.shape)
    graph.apply("ADD", [read(graph, name), x], [total])
    graph.apply("ASSIGN_VARIABLE", [handle(graph, name), total], [])
    return total


TWICE_AND_AFTER_A_RESET = r"""
#include "total.h"
#include <stdio.h>

static total_state state;
static total_arena arena;

static int print_next(void) {
    const float step[] = {1, 2};
    float sum[2];
    return total_run(&state, step, sum) == TINE_OK && printf("%g %g\n", sum[0], sum[1]) > 0;
}

int main(void) {
    int works = total_init(&state, &(total_config){.arena = &arena}) == TINE_OK && print_next();
    return !(works && print_next() && total_reset(&state) == TINE_OK && print_next());
}
"""


def test_a_reset_restores_what_call_once_assigned(tine, tmp_path):
    model = Model()
    initialise(model, "total", [10, 20])
    model.main.outputs = [add_to(model.main, "total", model.main.input((2,)))]
    output(tine("compile", model.save(tmp_path / "total.tflite"), "-o", tmp_path / "c"))
    (tmp_path / "main.c").write_text(TWICE_AND_AFTER_A_RESET)
    sources = [tmp_path / "main.c", *tmp_path.glob("c/*.c")]
    call("cc", *STRICT, f"-I{tmp_path / 'c'}", *sources, "-o", tmp_path / "firmware")
    assert call(tmp_path / "firmware").splitlines() == ["11 22", "12 24", "11 22"]


def test_a_variable_that_never_changes_takes_no_memory(tine, tmp_path):
    model = Model()
    initialise(model, "gain", [2, 3])
    graph = model.main
    graph.apply("MUL", [graph.input((2,)), read(graph, "gain")], [graph.output((2,))])
    summary = report(tine("compile", model.save(tmp_path / "m.tflite"), "-o", tmp_path / "c", "--json"))
    assert summary["state_bytes"] == 0


def test_any_operator_may_read_and_write_a_variable_tensor(run):
    model = Model()
    graph, encoding = model.main, ("int8", 0.5, -7)
    total = graph.tensor((1,), *encoding, is_variable=True)
    graph.apply("ADD", [total, graph.input((1,), "int8", 0.5)], [total])
    graph.apply("DEQUANTIZE", [total], [graph.output((1,))])
    assert run(model, np.int8([[2], [4], [-1]])).ravel().tolist() == [1, 3, 2.5]


def test_only_the_chosen_branch_changes_a_variable(run):
    model = Model()
    (adding, then), (idle, otherwise), graph = model.add_subgraph(), model.add_subgraph(), model.main
    add_to(adding, "total", adding.input((2,)))
    idle.input((2,))
    operands = [graph.input((1,), "bool"), graph.input((2,))]
    graph.apply("IF", operands, [], then_subgraph_index=then, else_subgraph_index=otherwise)
    graph.outputs = [read(graph, "total")]
    conditions, steps = np.array([[True], [False], [True]]), np.float32([[1, 2], [10, 20], [100, 200]])
    assert run(model, conditions, steps).tolist() == [[1, 2], [1, 2], [101, 202]]


def real(tensor, stored=None):
    stored = tensor.data if stored is None else stored
    return (stored.astype(np.float64) - tensor.zero_point) * tensor.scale


def one_layer(operator, form, write, **variant):
    drawn = draw([(Case(operator, form, write, (variant,)), 0)])
    return drawn.model, drawn.model.main.operators[0], drawn.inputs[0]


def real_lstm(layer, calls):
    def sigmoid(x):
        return 1 / (1 + np.exp(-x))

    weights, recurrence, biases = (
        np.concatenate([real(tensor) for tensor in layer.inputs[first : first + 4]]) for first in (1, 5, 12)
    )
    hidden, cell, results = np.zeros(layer.inputs[18].shape), 0, []
    for x in np.concatenate(real(layer.inputs[0], calls)):
        admit, keep, fresh, shown = np.split(x @ weights.T + hidden @ recurrence.T + biases, 4, axis=1)
        cell = np.clip(sigmoid(keep) * cell + sigmoid(admit) * np.tanh(fresh), -0.75, 0.75)
        hidden = sigmoid(shown) * np.tanh(cell)
        hidden = hidden @ real(layer.inputs[16]).T if layer.inputs[16] else hidden
        results.append(hidden)
    return np.array(results)


@pytest.mark.parametrize(("form", "width", "error"), [("16x8", None, 0.002), ("int8", 5, 0.015)])
def test_other_integer_lstms_follow_the_real_numbers(tine, run, tmp_path, form, width, error):
    sizes = dict(batch=2, steps=3, cells=9, width=width, time_major=True, cell_clip=0.75)
    model, layer, calls = one_layer("UNIDIRECTIONAL_SEQUENCE_LSTM", form, lstm, **sizes)
    results = real(layer.outputs[0], np.concatenate(run(model, calls)))
    assert np.abs(results - real_lstm(layer, calls)).max() < error
    assert (
        report(tine("compile", tmp_path / "model.tflite", "-o", tmp_path / "c", "--json"))["float_macs"] == 0
    )


def real_svdf(layer, calls):
    x, weights, taps, bias, _ = layer.inputs
    line, results = np.zeros((x.shape[0], *taps.shape)), []
    for features in real(x, calls) @ real(weights).T:
        line = np.concatenate([line[..., 1:], features[..., None]], axis=2)
        results.append((line * real(taps)).reshape(x.shape[0], *bias.shape, -1).sum(2) + real(bias))
    return np.array(results)


@pytest.mark.parametrize(("dtype", "tap_step", "error"), [("int8", 2**-8, 0.1), ("int16", 2**-16, 0.02)])
def test_svdf_with_an_int8_state_or_sums_beyond_32_bits(run, dtype, tap_step, error):
    sizes = dict(batch=2, units=11, rank=2, memory=4, dtype=dtype, tap_step=tap_step)
    model, layer, calls = one_layer("SVDF", "int8", svdf, **sizes)
    result = layer.outputs[0]
    expected = np.clip(real_svdf(layer, calls), *real(result, np.array([-128, 127])))
    assert np.abs(real(result, run(model, calls)) - expected).max() < error
