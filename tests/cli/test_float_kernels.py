"""Every float32 and FP16 kernel against the reference evaluator."""

import pytest

import float_cases as cases
from graphs import Graph

FAMILIES = {
    "products": [cases.dense_layers, cases.matrix_products],
    "windows": [cases.convolutions, cases.pools, cases.resampling],
    "sequences": [cases.attention, cases.recurrent_layers, cases.fourier_transforms],
    "rows": [
        cases.normalisations,
        cases.reductions,
        cases.running_totals,
        cases.rankings,
        cases.numbers_that_are_not_finite,
    ],
    "elements": [cases.float_functions, cases.integer_functions],
}


@pytest.mark.parametrize("target", ["host", "portable", "hexagon", "aarch64", "c66x"])
@pytest.mark.parametrize("family", FAMILIES)
def test_kernels_match_the_evaluator(verify, family, target):
    graph = Graph()
    for add_cases in FAMILIES[family]:
        add_cases(graph)
    assert "Verified" in verify(graph.text, "--target", target, "--min-sqnr", 90, inputs=graph.inputs)


HALF_FAMILIES = {
    "layers": [
        cases.dense_layers,
        cases.matrix_products,
        cases.convolutions,
        cases.long_half_sums,
        cases.half_activations,
        cases.recurrent_layers,
    ],
    "others": [
        cases.pools,
        cases.resampling,
        cases.attention,
        cases.normalisations,
        cases.reductions,
        cases.rankings,
        cases.numbers_that_are_not_finite,
        cases.float_functions,
        cases.half_loops,
    ],
}
HALF_TARGETS = [(target, {}) for target in ["host", "portable", "aarch64", "cortex-m4", "cortex-m55"]]
HALF_TARGETS += [("cortex-m55", {"TINE_CORTEX_M_CC": "arm-none-eabi-gcc"})]


@pytest.mark.parametrize(("target", "compiler"), HALF_TARGETS)
@pytest.mark.parametrize("family", HALF_FAMILIES)
def test_half_kernels_match_the_evaluator(verify, family, target, compiler):
    graph = Graph(floats="f16")
    for add_cases in HALF_FAMILIES[family]:
        add_cases(graph)
    assert "Verified" in verify(
        graph.text, "--target", target, "--min-sqnr", 50, inputs=graph.inputs, env=compiler
    )
