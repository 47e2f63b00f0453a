"""Rewrites of graphs that are quantized already. Verifying compares them with the graph as it was read."""

import json

import pytest

WINDOW = "stride=[1] dilation=[1] before=[{0}] after=[{0}]"

# The second of the first layer's three filters is all zero.
CHAIN = """
    input x: i8[1,16,2](0.05,3)
    const w: i8[3,1,2] = [90, -20, 0, 0, -40, 70]
    const b: i32[3] = [100, {bias}, -300]
    const s: f32[3] = [0.01, 0.01, 0.01]
    const d: i8[3,3,1] = [20, 50, -10, 30, 40, 20, -60, 10, 30]
    const t: i8[256](0.05,-7) = random(1)
    const v: i8[4,1,3] = random(2)
    const c: i32[4] = [5, -700, 900, 0]
    const r: f32[4] = 0.004
    a = conv(x, w, b, _, s) {plain} output=(0.05,-9)
    m = {middle}
    y = conv(m, v, c, _, r) {plain} output=(0.04,2)
    output y = y
"""
DEPTHWISE = "conv(a, d, b, _, s) groups=3 output=(0.05,-20) "


@pytest.fixture
def exact_macs(tine, verify, graph_file, tmp_path):
    def run(text):
        verify(text, "--min-sqnr", "200")
        return json.loads(tine("compile", graph_file(text), "-o", tmp_path / "out", "--json").stdout)["macs"]

    return run


@pytest.mark.parametrize(
    ("middle", "bias", "macs"),
    [
        ("lookup(a, t)", 4000, 16 * 2 * (2 + 4)),
        ("integer_add(a, a) output=(0.11,5)", 4000, 16 * 2 * (2 + 4)),
        ("integer_mean(a) output=(0.03,5)", 4000, 16 * 2 * 2 + 2 * 4),
        (DEPTHWISE + WINDOW.format(0), 4000, 16 * 2 * 2 + 14 * 2 * (3 + 4)),
        (DEPTHWISE + WINDOW.format(1), 0, 16 * 2 * (2 + 3 + 4)),
        # Padding makes the borders differ, so the channel stays.
        (DEPTHWISE + WINDOW.format(1), 4000, 16 * 3 * (2 + 3 + 4)),
    ],
)
def test_a_constant_channel_goes_only_where_the_result_stays(exact_macs, middle, bias, macs):
    assert exact_macs(CHAIN.format(middle=middle, bias=bias, plain=WINDOW.format(0))) == macs


@pytest.mark.parametrize(("filler", "is_folded"), [(0, True), (1, False)])
def test_a_pad_with_zero_joins_the_convolution(tine, verify, graph_file, tmp_path, filler, is_folded):
    text = f"""
        input x: i8[1,16,2](0.05,3)
        const w: i8[3,3,2] = random(1)
        const b: i32[3] = [100, 20, -300]
        const s: f32[3] = 0.004
        p = pad(x) before=[0,2,0] after=[0,1,0] value={filler}
        y = conv(p, w, b, _, s) {WINDOW.format(0)} output=(0.05,-9)
        output y = y
    """
    verify(text, "--min-sqnr", "200")
    dump = tine("compile", graph_file(text), "-o", tmp_path / "out", "--dump-after", "integer-pads")
    assert "conv(" in dump.stdout + dump.stderr
    assert ("pad(" not in dump.stdout + dump.stderr) == is_folded


def test_a_stored_model_keeps_its_formats_and_can_expose_them(tine, graph_file, tmp_path):
    text = """
        input x: f32[2,9]
        q = quantize_away(x) output=(0.02,5)
        p = table_softmax(q)
        y = dequantize(p)
        output y = y
    """
    result = tine("compile", graph_file(text), "-o", tmp_path, "--io", "quantized", "--precision", "int16")
    assert "keeps its formats" in result.stderr
    [header] = [path.read_text() for path in tmp_path.glob("*.h") if "_run(" in path.read_text()]
    assert "const int8_t *x, int8_t *y" in header


@pytest.mark.parametrize("target", ["host", "portable", "hexagon"])
def test_tflites_roundings_match_the_evaluator_on_every_target(verify, target):
    text = """
        input x: f32[3,131]
        input n: i8[2,600](0.004,0)
        q = quantize_away(x) output=(0.004,-3)
        w = quantize_away(x) output=i16(0.00002,0)
        p = table_softmax(q) beta=30
        e = table_softmax(n)
        output q = q
        output w = w
        output p = p
        output e = e
    """
    verify(text, "--min-sqnr", "200", "--target", target)
