"""Integer operators on the row lengths and strides at which an instruction set changes its method."""

import itertools

import pytest

from graphs import Graph
from steps import EXACTLY, TARGETS, Cases, Encoding


def noise(cases, bits, *shape):
    top = 2 ** (bits - 1)
    stored = cases.graph.numbers.integers(-top, top, shape)
    return cases.input(stored, Encoding(bits, 2 / top, -19 if bits == 8 else 0))


def broadcasts(cases):
    """Short rows, with an operand that is the same in all of them or in each group."""
    shapes = [
        ((64, 8), (1, 8)),
        ((48, 24), (1, 24)),
        ((3, 8, 32), (3, 1, 32)),
        ((2, 3, 12, 96), (2, 1, 1, 96)),
        ((7, 32), (1, 32)),
        ((16, 64), (16, 1)),
    ]
    operators = itertools.cycle(["integer_mul", "integer_sub", "integer_div", "integer_add"])
    for (whole, part), bits in itertools.product(shapes, [8, 16]):
        operands = [noise(cases, bits, *whole), noise(cases, 16, *part)][:: 1 if bits == 8 else -1]
        cases.graph.output(
            cases.graph.apply(next(operators), *operands, output=Encoding(bits, 2.0 ** (3 - bits)).text)
        )


def interleavings(cases):
    graph = cases.graph
    for bits in [8, 16]:
        odd = graph.slice(noise(cases, bits, 3, 8, 64), 2, 1, 32, step=2)
        graph.output(graph.apply("integer_mul", odd, noise(cases, 16, 3, 1, 32), output="i8(0.03,4)"))
        graph.output(odd)
        graph.output(graph.transpose(noise(cases, bits, 3, 201), [1, 0]))
        graph.output(graph.transpose(noise(cases, bits, 201, 3), [1, 0]))
        graph.output(graph.transpose(noise(cases, bits, 11, 4096), [1, 0]))
        graph.output(graph.transpose(noise(cases, bits, 7, 13, 9), [2, 0, 1]))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("build", [broadcasts, interleavings])
def test_kernels_equal_the_evaluator(verify, build, target):
    cases = Cases(Graph(samples=1))
    build(cases)
    verify(cases.graph.text, "--target", target, *EXACTLY, inputs=cases.graph.inputs)
