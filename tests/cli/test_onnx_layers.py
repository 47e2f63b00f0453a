"""ONNX's views, products, recurrent layers, transforms and quantized forms."""

import numpy as np
import pytest

from onnx_text import assert_close, check, noise, parse, reference, run, save
from tools import report


def layers(tine, folder, model):
    summary = report(tine("compile", save(folder, model), "-o", folder / "c", "--json"))
    return [layer["operation"] for layer in summary["layers"]], summary


def test_views_and_sequences(tine, tmp_path):
    text = """(float[2,8,4,6] x) => (float a, float b, float c, float d, float e, float f, float g, float h) {
        a = Slice(x, starts, ends, axes, steps)
        first, second, b = Split<axis=1, num_outputs=3>(x)
        c = Concat<axis=-3>(second, first)
        deep = SpaceToDepth<blocksize=2>(x)
        d = DepthToSpace<blocksize=2, mode="CRD">(deep)
        turned = Transpose(x)
        e = Flatten<axis=-1>(turned)
        wider = Unsqueeze(b, axes)
        narrower = Squeeze(wider)
        f = Tile(narrower, repeats)
        rows = SplitToSequence<axis=2, keepdims=0>(x)
        last = SequenceAt(rows, minus_one)
        g = Expand(last, sizes)
        fewer = SequenceErase(rows)
        rolled = SequenceInsert(fewer, last, zero)
        h = ConcatFromSequence<axis=-1, new_axis=1>(rolled)
    }"""
    lists = dict(starts=[-1, 1], ends=[-(2**63), 2**63 - 1], axes=[-1, 1], steps=[-2, 3])
    model = parse(text, **lists, repeats=[1, 2, 1, 3], sizes=[2, 1, 1, 1], minus_one=-1, zero=0)
    check(tine, tmp_path, model, x=noise(2, 8, 4, 6))


def test_shape_arithmetic_costs_nothing(tine, tmp_path):
    text = """(float[2,3,4] x) => (float y) {
        size = Size(x)
        tail = Shape<start=-1>(x)
        half = Div(tail, two)
        rest = Sub(size, size)
        zero = Unsqueeze(rest, axes)
        shape = Concat<axis=0>(zero, minus_one, half)
        shaped = Reshape(x, shape)
        y = Tanh(shaped)
    }"""
    model = parse(text, two=2, axes=[0], minus_one=[-1])
    check(tine, tmp_path, model, x=noise(2, 3, 4))
    assert layers(tine, tmp_path, model)[0] == ["tanh"]


def test_convolutions_and_products(tine, tmp_path):
    text = """(float[1,4,7,6] x, float[2,4,9] signal, float[4,3] m)
            => (float a, float b, float c, float d, float e, float f, float g, float h) {
        a = Conv<pads=[0,1,2,0], strides=[2,1], dilations=[1,2], group=2>(x, grouped, bias)
        b = Conv<auto_pad="SAME_LOWER", strides=[1,2]>(x, square)
        c = Conv<auto_pad="SAME_UPPER">(signal, taps)
        d = ConvTranspose<strides=[2,3], pads=[1,0,0,1], output_padding=[1,2]>(x, square, bias)
        e = ConvTranspose<strides=[3], auto_pad="SAME_UPPER">(signal, taps)
        f = Gemm<transA=1, transB=1>(m, matrix, bias)
        g = Gemm<transB=1, alpha=0.5, beta=2.0>(m, m, matrix)
        h = MatMul(matrix, signal)
    }"""
    weights = dict(grouped=noise(4, 2, 3, 2), square=noise(4, 4, 2, 3), taps=noise(4, 4, 4))
    model = parse(text, **weights, bias=noise(4), matrix=noise(4, 4))
    check(tine, tmp_path, model, x=noise(1, 4, 7, 6), signal=noise(2, 4, 9), m=noise(4, 3))


@pytest.mark.parametrize("pads", ["0,0,0,0", "10,1,10,2", "3,0,12,3", "11,4,0,0"])
def test_a_dilated_transposed_convolution_without_a_stride_multiplies_no_zeros(
    tine, tmp_path, pads: str
) -> None:
    text = f"""(float[1,4,13,6] x) => (float a, float b) {{
        a = ConvTranspose<dilations=[5,2], pads=[{pads}]>(x, w)
        b = ConvTranspose<dilations=[5,2], strides=[1,3], pads=[{pads}]>(x, w)
    }}"""
    model = parse(text, w=noise(4, 2, 3, 3))
    check(tine, tmp_path, model, x=noise(1, 4, 13, 6))
    top, left, bottom, right = map(int, pads.split(","))
    most = (23 - min(top, 10) - min(bottom, 10)) * (10 - left - right) * 4 * 2 * 3 * 3
    assert min(layer["macs"] for layer in layers(tine, tmp_path, model)[1]["layers"] if layer["macs"]) <= most


GATES = {"LSTM": 4, "GRU": 3, "RNN": 1}


def recurrent(operator, attributes, directions=1, more="", **weights):
    rows, lengths = GATES[operator] * 4, "lengths" if "lengths" in weights else ""
    text = f"""(float[5,2,3] x, float[{directions},2,4] h) => (float y, float last) {{
        y, last = {operator}<hidden_size=4 {attributes}>(x, w, r, b, {lengths}, h {more})
    }}"""
    w, r, b = noise(directions, rows, 3), noise(directions, rows, 4), noise(directions, 2 * rows)
    return parse(text, w=w, r=r, b=b, **weights)


@pytest.mark.parametrize(
    ("operator", "attributes", "more", "is_fused"),
    [
        ("LSTM", "", ", h", True),
        ("GRU", ", linear_before_reset=1", "", True),
        ("RNN", "", "", True),
        ("LSTM", "", ", h, peepholes", False),
        ("GRU", "", "", False),
    ],
)
def test_recurrent_layers_in_both_directions(tine, tmp_path, operator, attributes, more, is_fused):
    model = recurrent(operator, attributes + ', direction="bidirectional"', 2, more, peepholes=noise(2, 12))
    check(tine, tmp_path, model, x=noise(5, 2, 3), h=noise(2, 2, 4))
    assert layers(tine, tmp_path, model)[0].count(operator.lower()) == 2 * is_fused


def test_a_sequence_ends_at_its_length(tine, tmp_path):
    x, h = noise(5, 2, 3), noise(1, 2, 4)
    whole = recurrent("LSTM", ', direction="reverse"')
    y, last = reference(whole, dict(x=x, h=h))
    short, short_last = reference(whole, dict(x=x[:3], h=h))
    y[:3, :, 1], y[3:, :, 1], last[:, 1] = short[:, :, 1], 0, short_last[:, 1]
    model = recurrent("LSTM", ', direction="reverse"', lengths=np.int32([5, 3]))
    assert_close(run(tine, tmp_path, model, dict(x=x, h=h)), [y, last])


def test_fourier_transforms(tine, tmp_path):
    text = """(float[1,40,1] x) => (float frames, float whole, float back, float signal) {
        window = HannWindow(length)
        frames = STFT(x, hop, window)
        whole = DFT(x, length)
        back = DFT<inverse=1>(whole)
        half = DFT<onesided=1>(x)
        signal = DFT<inverse=1, onesided=1>(half)
    }"""
    x = noise(1, 40, 1)
    pieces = np.lib.stride_tricks.sliding_window_view(x[..., 0], 12, 1)[:, ::5] * np.hanning(13)[:12]
    spectra = [np.fft.rfft(pieces), np.fft.fft(x[:, :12, 0]), x[:, :12, 0] + 0j]
    expected = [np.stack([z.real, z.imag], -1).astype(np.float32) for z in spectra]
    assert_close(run(tine, tmp_path, parse(text, length=12, hop=5), dict(x=x)), [*expected, x])


def test_the_square_of_a_norm_joins_a_log_spectrum(tine, tmp_path):
    text = """(float[3,8,2] bins) => (float y) {
        magnitude = ReduceL2<keepdims=0>(bins, last)
        power = Pow(magnitude, two)
        bands = MatMul(power, bank)
        y = Log(bands)
    }"""
    model = parse(text, last=[-1], two=np.float32(2), bank=np.abs(noise(8, 4)))
    check(tine, tmp_path, model, bins=noise(3, 8, 2))
    assert layers(tine, tmp_path, model)[0] == ["log_spectrum"]


def integers(dtype, *shape):
    limits = np.iinfo(dtype)
    return np.random.default_rng(shape).integers(limits.min + 1, limits.max, shape, dtype, endpoint=True)


def quantized_weights(dtype):
    """Activations span about -4 to 4."""
    zero_point = {np.int8: -3, np.uint8: 125, np.int16: 0, np.uint16: 32768}[dtype]
    scale = np.float32(8 / 256 ** np.dtype(dtype).itemsize)
    scales = np.float32([1, 1.5, 0.75, 1.25]) / 512
    weights = dict(w=integers(np.int8, 4, 3, 3, 3), ws=scales, wz=np.zeros(4, np.int8))
    return weights | dict(s=scale, z=dtype(zero_point), b=np.int32([900, -700, 0, 30]), bs=scale * scales)


CONVERSIONS = """(float[1,3,8,8] x) => (float y) {
    q = QuantizeLinear(x, s, z)
    rounded = DequantizeLinear(q, s, z)
    weights = DequantizeLinear<axis=0>(w, ws, wz)
    bias = DequantizeLinear<axis=0>(b, bs)
    sums = Conv(rounded, weights, bias)
    stored = QuantizeLinear(sums, s, z)
    y = DequantizeLinear(stored, s, z)
}"""

OPERATORS = """(float[1,3,8,8] x) => (float y) {
    q = QuantizeLinear(x, s, z)
    stored = QLinearConv(q, s, z, w, ws, wz, s, z, b)
    pooled = MaxPool<kernel_shape=[2,2], strides=[2,2]>(stored)
    turned = Transpose<perm=[0,2,3,1]>(pooled)
    product = QLinearMatMul(turned, s, z, m, ms, mz, s, z)
    y = DequantizeLinear(product, s, z)
}"""


@pytest.mark.parametrize(
    ("text", "dtype"),
    [(CONVERSIONS, dtype) for dtype in (np.int8, np.uint8, np.int16, np.uint16)] + [(OPERATORS, np.uint8)],
    ids=["int8", "uint8", "int16", "uint16", "operators"],
)
def test_quantized_models_run_in_integer_kernels(tine, tmp_path, text, dtype):
    weights = quantized_weights(dtype)
    model = parse(text, **weights, m=integers(np.int8, 4, 5), ms=np.float32(1 / 400), mz=np.int8(0))
    inputs = dict(x=noise(1, 3, 8, 8))
    [got], [want] = run(tine, tmp_path, model, inputs), reference(model, inputs)
    assert np.abs(got - want).max() <= 1.01 * weights["s"]
    assert np.mean(got == want) > 0.9
    summary = layers(tine, tmp_path, model)[1]
    assert (summary["float_nodes"], summary["casts"]) == (0, 2)


def test_sixteen_bits_with_a_zero_point_keep_their_range_in_integer_kernels(tine, tmp_path):
    weights = quantized_weights(np.uint16) | dict(z=np.uint16(5000))
    model, inputs = parse(CONVERSIONS, **weights), dict(x=noise(1, 3, 8, 8))
    assert_close(run(tine, tmp_path, model, inputs), reference(model, inputs), 2e-4)
    assert layers(tine, tmp_path, model)[1]["float_nodes"] == 0


def test_onnx_runtimes_quantized_operators(tine, tmp_path):
    text = """(uint8[1,4,6] a, uint8[1,4,6] b) => (uint8 sum, uint8 gate, uint8 joined, float product) {
        sum = com.microsoft.QLinearAdd(a, s, z, b, s, z, wide, z)
        gate = com.microsoft.QLinearSigmoid(a, s, z, fine, zero)
        joined = com.microsoft.QLinearConcat<axis=2>(wide, z, a, s, z, sum, wide, z)
        flat = Flatten(a)
        product = com.microsoft.QGemm<transB=1>(flat, s, z, w, fine, wz, bias)
    }"""
    w, bias = integers(np.int8, 2, 24), np.int32([500, -500])
    scales = dict(s=np.float32(0.03), wide=np.float32(0.07), fine=np.float32(1 / 256))
    model = parse(text, **scales, z=np.uint8(120), zero=np.uint8(0), w=w, wz=np.int8(0), bias=bias)
    a, b = integers(np.uint8, 2, 1, 4, 6)
    x, y = (a - 120.0) * 0.03, (b - 120.0) * 0.03
    *stored, product = run(tine, tmp_path, model, dict(a=a, b=b))
    steps = [(x + y) / 0.07 + 120, 256 / (1 + np.exp(-x)), np.concatenate([x, x + y], 2) / 0.07 + 120]
    for got, want in zip(stored, steps, strict=True):
        assert np.abs(got - want).max() < 0.51
    assert_close([product], [np.float32((x.reshape(1, 24) @ w.T + bias * 0.03) / 256)])


def test_a_dynamically_quantized_lstm_computes_in_float(tine, tmp_path):
    layer = "(float[5,2,3] x) => (float y) {{ y = {}<hidden_size=4>(x, w, r {}) }}".format
    w, r, scales = integers(np.uint8, 1, 3, 16), integers(np.int8, 1, 4, 16), np.abs(noise(1, 16)) / 100
    grids = dict(ws=np.float32([0.01]), wz=np.uint8([120]), rs=scales, rz=np.zeros((1, 16), np.int8))
    model = parse(layer("com.microsoft.DynamicQuantizeLSTM", ", , , , , , ws, wz, rs, rz"), w=w, r=r, **grids)
    plain = parse(layer("LSTM", ""), w=(np.float32(w.mT) - 120) / 100, r=(r * scales).mT)
    inputs = dict(x=noise(5, 2, 3))
    assert_close(run(tine, tmp_path, model, inputs), reference(plain, inputs))


def test_integer_products_are_exact_beyond_a_floats_digits(tine, tmp_path):
    text = """(uint8[2,900] a, uint8[1,200,4,4] x) => (int32 product, int32 sums) {
        product = MatMulInteger(a, b, z)
        sums = ConvInteger<group=2, pads=[1,0,0,0]>(x, w, z)
    }"""
    b, w = integers(np.uint8, 900, 3) | 192, integers(np.uint8, 2, 100, 3, 3) | 192
    inputs = dict(a=integers(np.uint8, 2, 900) | 192, x=integers(np.uint8, 1, 200, 4, 4) | 192)
    check(tine, tmp_path, parse(text, b=b, w=w, z=np.uint8(3)), **inputs)
