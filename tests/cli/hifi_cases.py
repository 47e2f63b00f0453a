"""Graphs that between them call every function that Tine uses of Cadence's NN library."""

import numpy as np

from networks import Network
from steps import Cases, Encoding

BYTES, SHORTS = Encoding(8, 0.05, -7), Encoding(16, 0.0002)


def layers():
    """For any precision. Every result is an output, so that no layer hides another's fault."""
    network = Network()
    image, signal, odd = network.input(2, 9, 7, 8), network.input(1, 300, 12), network.input(1, 6, 5, 3)
    results = [
        network.conv(image, 12, low=0),
        network.conv(image, 12, 3, padding=(0, 0), low=-0.5, high=0.5),
        network.conv(image, 5, 3, 2),
        network.conv(image, 8, 3, groups=8, low=0),
        network.conv(image, 16, 3, dilation=2, groups=8),
        network.conv(image, 6, 3, dilation=2, groups=2),
        network.conv(signal, 4, 5, padding=(4, 0)),
        network.conv(signal, 12, 9, 2, groups=12),
        network.conv(odd, 7, 3),
        network.pool("max_pool", image, 3, 2),
        network.pool("average_pool", image, 3, 2),
        network.pool("max_pool", network.input(1, 3, 3, 4), 3, 3),  # its window reads only two rows
        network.mean(image),
        network.apply("reduce_max", image, axes=6),
        network.apply("softmax", image),
    ]
    for result in results:
        network.output(result)
    return network


def float_elements(graph):
    a, b, row = (
        graph.input(3, 5, 7),
        graph.input(3, 5, 7, low=0.5, high=9),
        graph.input(1, 5, 1, low=1, high=2),
    )
    for function in ["sigmoid", "tanh", "sqrt", "rsqrt"]:
        graph.output(graph.apply(function, b))
    for operator in ["add", "sub", "mul", "div", "minimum", "maximum"]:
        graph.output(graph.apply(operator, a, b))
        graph.output(graph.apply(operator, a, row))
    graph.output(graph.apply("clamp", a, -0.25, 0.5))
    graph.output(graph.transpose(a, (2, 0, 1)))


def integer_elements(graph):
    cases = Cases(graph)
    for encoding in [BYTES, SHORTS]:
        top = 2 ** (encoding.bits - 1)
        a, b, row = (
            cases.input(graph.numbers.integers(-top, top, shape), encoding)
            for shape in [(3, 5, 70), (3, 5, 70), (3, 1, 70)]
        )
        coarser = encoding._replace(scale=2.7 * encoding.scale)
        for operator in ["add", "sub", "mul"]:
            graph.output(graph.apply(f"integer_{operator}", a, b, output=coarser.text, low=-1))
            graph.output(graph.apply(f"integer_{operator}", row, a, output=coarser.text))
        for operator in ["minimum", "maximum"]:
            graph.output(graph.apply(f"integer_{operator}", a, b, output=encoding.text))
        graph.output(graph.apply("requantize", a, output=encoding.text, low=0))
        for factor in [0.5, 3.3, 256]:
            for bits in [8, 16]:
                graph.output(
                    graph.apply("requantize", a, output=Encoding(bits, factor * encoding.scale).text)
                )
        graph.output(graph.transpose(a, (2, 0, 1)))
        graph.output(graph.slice(a, 1, 1, 3))
        graph.output(graph.apply("integer_matmul", a, graph.transpose(b, (0, 2, 1)), output=coarser.text))
        graph.output(graph.apply("dequantize", a))
    graph.output(graph.apply("table_softmax", cases.input(graph.numbers.integers(-128, 128, (4, 35)), BYTES)))


def ties(graph):
    """Each half step, and its neighbours."""
    for encoding in [Encoding(8, 0.25, 3), Encoding(8, 0.3, -100), Encoding(16, 0.125)]:
        halves = (np.arange(-300, 300) + 0.5).astype(np.float32) * np.float32(encoding.scale)
        x = graph.given(
            np.stack([halves, np.nextafter(halves, 0 * halves), np.nextafter(halves, 2 * halves)])
        )
        for operator in ["quantize", "quantize_away"]:
            graph.output(graph.apply(operator, x, output=encoding.text))
