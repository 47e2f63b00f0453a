"""Recurrent layers with int8 weights: the evaluator's results on every target, and close to the real ones."""

import itertools

import numpy as np
import pytest

from graphs import Graph
from steps import EXACTLY, TARGETS, Cases, Encoding

GATES = {"lstm": 4, "projected": 4, "gru": 3, "tanh": 1, "relu": 1}


def sigmoid(x):
    return (1 + np.tanh(x / 2)) / 2


def step_cell(kind, x, h, state):
    """The result and the new state, from both shares of each gate."""
    if kind == "gru":
        update = sigmoid(x[1] + h[1])
        return (1 - update) * np.tanh(x[2] + sigmoid(x[0] + h[0]) * h[2]) + update * state, None
    if GATES[kind] == 1:
        return np.tanh(x[0] + h[0]) if kind == "tanh" else np.maximum(x[0] + h[0], 0), None
    state = sigmoid(x[1] + h[1]) * state + sigmoid(x[0] + h[0]) * np.tanh(x[2] + h[2])
    return sigmoid(x[3] + h[3]) * np.tanh(state), state


class Product:
    def __init__(self, cases, rows, depth, gain, has_bias=True):
        self.cases, numbers = cases, cases.graph.numbers
        self.weights = numbers.integers(-127, 128, (rows, depth))
        self.scales = (numbers.uniform(0.5, 1, rows) * gain / 127 / np.sqrt(depth)).astype(np.float32)
        self.bias = numbers.uniform(-0.5, 0.5, rows) * has_bias

    def __call__(self, x):
        return x @ self.weights.T * self.scales + self.bias

    def operands(self, encoding):
        bias = np.rint(self.bias / encoding.scale / self.scales).astype(np.int64)
        constant = self.cases.constant
        return constant(self.weights, "i8"), constant(bias, "i64"), constant(self.scales)


def add_layer(cases, kind, shape, gates, hidden, *, reverse=False, gain=1, cell=None, steps_off=np.inf):
    """The gates are noise over their whole range. `steps_off` is the error allowed."""
    steps, batch, cells = shape
    numbers, count, width = cases.graph.numbers, GATES[kind], 5 if kind == "projected" else cells
    cell = cell or Encoding(16, 2**-12)
    x = gates.clip(
        numbers.integers(-(2 ** (gates.bits - 1)), 2 ** (gates.bits - 1), (steps, batch, count * cells))
    )
    first_hidden = hidden.store(numbers.uniform(-1, 1, (batch, width)))
    first_cell = cell.store(numbers.uniform(-2, 2, (batch, cells)))
    recurrence = Product(cases, count * cells, width, gain)
    projection = Product(cases, width, cells, gain, has_bias=False)

    h, c, results, peak = hidden.real(first_hidden), cell.real(first_cell), np.zeros((steps, batch, width)), 0
    for time in range(steps)[:: -1 if reverse else 1]:
        peak = max(peak, np.abs(recurrence(h)).max())
        shares = np.split(gates.real(x[time]), count, 1), np.split(recurrence(h), count, 1)
        h, c = step_cell(kind, *shares, h if kind == "gru" else c)
        h = results[time] = projection(h) if kind == "projected" else h

    weights, bias, scales = recurrence.operands(hidden)
    operands = [cases.input(x, gates), cases.input(first_hidden, hidden), weights, bias, None, None, scales]
    if kind == "projected":
        operands[5], projection_bias, projection_scales = projection.operands(Encoding(16, 2**-15))
        operands += [projection_scales, projection_bias]
    attributes = {"reverse": reverse, "shares": Encoding.holding(1.1 * peak, 16).text}
    if count == 4:
        operands[4] = cases.input(first_cell, cell)
        y, last_cell = cases.graph.apply_with_two_results("lstm", *operands, **attributes)
        cases.expect(
            last_cell, cell, c, steps_off if hidden.bits == 16 else steps_off * hidden.scale / cell.scale
        )
    else:
        y = cases.graph.apply("gru" if count == 3 else "rnn", *operands, relu=kind == "relu", **attributes)
    cases.expect(y, hidden, results, steps_off)


def ordinary_layers(cases):
    """Each rounding feeds the next step, and one step of the cell is 8 of an int16 hidden state."""
    shapes = itertools.cycle([(1, 1, 1), (6, 2, 37), (4, 5, 8), (3, 1, 70), (5, 3, 32)])
    for bits, kind in itertools.product([(16, 16), (16, 8), (8, 16), (8, 8)], GATES):
        if kind == "lstm":
            next(shapes)
        peak = {"relu": 8, "projected": 2}.get(kind, 1)
        gates, hidden = (
            Encoding.holding([-0.9 * top, top], n) for top, n in zip([3, peak], bits, strict=True)
        )
        hidden = Encoding.holding([-peak, 1.2 * peak], 8) if bits[1] == 8 else hidden
        shape = next(shapes)
        add_layer(
            cases, kind, shape, gates, hidden, reverse=shape[1] % 2 == 0, steps_off=8 if bits[1] == 16 else 1
        )


def extreme_layers(cases):
    for kind in GATES:
        add_layer(cases, kind, (4, 2, 9), Encoding(16, 1e4), Encoding(16, 1e-7), cell=Encoding(16, 1e-9))
        add_layer(
            cases, kind, (4, 2, 9), Encoding(16, 1e-12), Encoding(8, 0.5, -128), gain=50, cell=Encoding(16, 9)
        )


def built(builder):
    cases = Cases(Graph(samples=1))
    builder(cases)
    return cases


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("builder", [ordinary_layers, extreme_layers])
def test_kernels_give_the_evaluators_bytes(verify, builder, target):
    graph = built(builder).graph
    verify(graph.text, *EXACTLY, "--target", target, inputs=graph.inputs)


def test_results_are_close_to_the_real_numbers(tine, graph_file, arrays_file):
    built(ordinary_layers).check_accuracy(tine, graph_file, arrays_file)


def float_layer(kind, hidden="input h: f32[2,{width}]", weights="const"):
    count, width = GATES[kind], 5 if kind == "projected" else 9
    call = {
        "lstm": "y, last = lstm(x, h, w, b, c)",
        "projected": "y, last = lstm(x, h, w, b, c, p) reverse=true",
        "gru": "y = gru(x, h, w, b) reverse=true",
    }.get(kind, f"y = rnn(x, h, w) relu={str(kind == 'relu').lower()}")
    return f"""
        input x: f32[6,2,{9 * count}]
        {hidden.format(width=width)}
        {weights} w: f32[{9 * count},{width}] {"= random(1, -0.3, 0.3)" if weights == "const" else ""}
        const b: f32[{9 * count}] = random(2)
        const c: f32[2,9] = random(3)
        const p: f32[5,9] = random(4, -0.5, 0.5)
        {call}
        output y = y
    """


def noise(kind, **shapes):
    numbers = np.random.default_rng(0)
    shapes["x"] = (6, 2, 9 * GATES[kind])
    return {name: numbers.normal(size=(4, *shape)).astype(np.float32) for name, shape in shapes.items()}


@pytest.mark.parametrize(("precision", "decibels"), [("int8", 22), ("int16", 42), ("w8", 42)])
@pytest.mark.parametrize("kind", GATES)
def test_float_layers_are_quantized(quantized, kind, precision, decibels):
    """The initial state is far outside the range of the results, and must not be clipped to it."""
    summary = quantized(
        float_layer(kind), precision, decibels, noise(kind, h=(2, 5 if kind == "projected" else 9))
    )
    assert summary["float_nodes"] == (precision == "w8")


def test_computed_weights_stay_float(quantized):
    text = float_layer("gru", hidden="const h: f32[2,9] = zeros", weights="input")
    assert quantized(text, "int16", 40, noise("gru", w=(27, 9)))["float_nodes"] == 1


def test_the_cell_holds_its_peak_between_the_first_and_the_last_step(quantized):
    """It counts up to 40 and back to 0. Clipped on the way, it would end far below 0."""
    gates = np.full((1, 80, 1, 4), 12, np.float32)
    gates[:, 40:, :, 2] = -12
    text = """
        input x: f32[80,1,4]
        const zero: f32[1,1] = zeros
        const w: f32[4,1] = zeros
        y, last = lstm(x, zero, w, _, zero)
        output y = y
    """
    assert quantized(text, "int16", 50, {"x": gates})["float_nodes"] == 0


def test_state_stays_quantized_between_calls(quantized):
    text = """
        input x: f32[1,2,36]
        state h: f32[2,9] = zeros
        state c: f32[2,9] = zeros
        const w: f32[36,9] = random(1, -0.3, 0.3)
        y, last = lstm(x, h, w, _, c)
        flat = reshape(y) shape=[2,9]
        next h = flat
        next c = last
        output y = y
    """
    inputs = {"x": np.random.default_rng(0).normal(size=(20, 1, 2, 36)).astype(np.float32)}
    assert quantized(text, "int16", 50, inputs)["state_bytes"] <= 128
