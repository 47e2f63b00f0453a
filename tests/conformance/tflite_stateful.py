"""Samples of the TFLite operators that keep state between calls, or run other subgraphs."""

import numpy as np

from tflite_samples import case, encoding_of

GATES = range(4)  # input, forget, cell, output


def variable(s, shape, encoding):
    return s.graph.tensor(shape, *encoding, is_variable=True)


LSTMS = (
    dict(batch=1, steps=7, cells=20),
    dict(batch=3, steps=4, cells=9, time_major=True),
    dict(batch=2, steps=1, cells=32),
    dict(batch=2, steps=5, cells=8, cell_clip=0.5),
    dict(batch=1, steps=5, cells=12, cell_clip=0.0, coupled=True),
)
LONG_AND_LOUD = dict(batch=2, steps=60, cells=37, cell_clip=0.0, gain=6)


@case(
    "UNIDIRECTIONAL_SEQUENCE_LSTM",
    "int8",
    *LSTMS,
    *(dict(LONG_AND_LOUD, cell_bits=bits) for bits in (9, 10, 12, 15)),
)
@case("UNIDIRECTIONAL_SEQUENCE_LSTM", "float32 hybrid", *LSTMS, dict(LSTMS[1], width=5))
def lstm(
    s, batch, steps, cells, time_major=False, cell_clip=10.0, coupled=False, width=None, cell_bits=11, gain=1
):
    """`coupled` leaves the input gate out, and `width` asks for a projection."""
    leading, features, outputs = (steps, batch) if time_major else (batch, steps), 11, width or cells
    x, hidden = s.input((*leading, features), -2, 3), s.encoding(-1, 1)

    def per_gate(make):
        return [None if coupled and gate == 0 else make(gate) for gate in GATES]

    weights = per_gate(lambda _: s.weights((cells, features), features / gain**2))
    inputs = [
        x,
        *weights,
        *per_gate(lambda _: s.weights((cells, outputs), outputs / gain**2)),
        *[None] * 3,  # peepholes
        *per_gate(lambda gate: s.bias(cells, x, weights[gate])),
        s.weights((width, cells), cells) if width else None,
        None,  # the projection's bias
        variable(s, (batch, outputs), hidden),
        variable(s, (batch, cells), ("int16", 2.0**-cell_bits) if s.is_quantized else ["float32"]),
        *[None] * 4,  # layer norms
    ]
    inner = [["float32"]] * 4 + [hidden] if s.is_quantized else []
    s.apply(
        inputs,
        (*leading, outputs),
        hidden,
        intermediates=[s.graph.tensor((0,), *encoding) for encoding in inner],
        fused_activation_function="TANH",
        cell_clip=cell_clip,
        time_major=time_major,
    )


@case(
    "SVDF",
    "float32 hybrid int8",
    dict(batch=1, units=16, rank=1, memory=4),
    dict(batch=2, units=5, rank=2, memory=3, has_bias=False),
    dict(batch=3, units=7, rank=3, memory=1),
)
def svdf(s, batch, units, rank, memory, has_bias=True, dtype="int16", tap_step=0.001):
    """`dtype` is that of a quantized state and its taps."""
    x, filters = s.input((batch, 24), -3), units * rank
    state = variable(
        s, (batch, memory * filters), s.encoding(-7, 9, dtype) if s.is_quantized else ["float32"]
    )
    if s.is_quantized:
        over_time = s.constant((filters, memory), -0.5, 0.5, (dtype, np.float32(tap_step), 0))
    else:
        over_time = s.weights((filters, memory), memory * rank)
    inputs = [
        x,
        s.weights((filters, 24), 24),
        over_time,
        s.bias(units, state, over_time) if has_bias else None,
    ]
    s.apply([*inputs, state], (batch, units), s.encoding(0, 4), rank=rank, fused_activation_function="RELU")


def handle(graph, name):
    result = graph.tensor((), "resource")
    graph.apply("VAR_HANDLE", [], [result], container="", shared_name=name)
    return result


@case("READ_VARIABLE", "float32 int8 16x8", dict(kept=3, fresh=1), dict(kept=2, fresh=4))
def delay_line(s, kept, fresh):
    """What a streaming convolution does: CALL_ONCE, VAR_HANDLE, READ_VARIABLE and ASSIGN_VARIABLE."""
    x = s.input((1, fresh, 5))
    encoding, shape, graph = encoding_of(x), (1, kept, 5), s.graph
    setup, index = s.model.add_subgraph()
    initial = setup.constant(s.constant(shape, encoding=encoding).data, *encoding)
    setup.apply("ASSIGN_VARIABLE", [handle(setup, s.name), initial], [])
    graph.apply("CALL_ONCE", [], [], init_subgraph_index=index)

    past, latest, line = graph.tensor(shape, *encoding), graph.tensor(shape, *encoding), handle(graph, s.name)
    window = graph.output((1, kept + fresh, 5), *encoding)
    graph.apply("READ_VARIABLE", [line], [past])
    graph.apply("CONCATENATION", [past, x], [window], axis=1)
    graph.apply("SLICE", [window, s.integers([0, fresh, 0]), s.integers(shape)], [latest])
    graph.apply("ASSIGN_VARIABLE", [line, latest], [])
    s.apply([line], shape, encoding)


@case("IF", "float32 int8", dict(condition=True), dict(condition=False), dict(condition=None))
def branch(s, condition):
    """A condition of None is an input."""
    a, b, result = s.input((3, 4)), s.input((3, 4)), s.encoding(-8, 8)
    indices = []
    for operator in ("ADD", "MUL"):
        body, index = s.model.add_subgraph()
        operands = [body.input(x.shape, *encoding_of(x)) for x in (a, b)]
        body.apply(operator, operands, [body.output(a.shape, *result)], fused_activation_function="NONE")
        indices.append(index)
    flag = (
        s.input((1,), encoding=("bool", None, 0))
        if condition is None
        else s.graph.constant([condition], "bool")
    )
    s.apply([flag, a, b], a.shape, result, then_subgraph_index=indices[0], else_subgraph_index=indices[1])
