"""Corners of ONNX's specification that its node tests leave out. The right values are written down here."""

import numpy as np
import pytest

from onnx_text import assert_close, check, noise, parse, problems, run

PORTABLE = ("--target", "portable")
NO_AXES = np.int64([])


def test_empty_lists_and_unusual_ranks(tine, tmp_path):
    text = """(float[1,3,1] x, float[3] list) => (float a, float b, float c, float d, float e) {
        a = Squeeze(x, none)
        b = Squeeze(x, "")
        c = Pad(list, none, "", none)
        d = Pad<mode="wrap">(list, far)
        e = BatchNormalization<epsilon=0.0>(list, four, one, one, four)
    }"""
    model = parse(text, none=NO_AXES, far=[4, 7], one=np.float32([1]), four=np.float32([4]))
    numbers = np.float32([1, 2, 3])
    inputs = dict(x=numbers.reshape(1, 3, 1), list=numbers)
    expected = [inputs["x"], numbers, numbers, np.pad(numbers, (4, 7), "wrap"), 2 * numbers - 1]
    assert_close(run(tine, tmp_path, model, inputs, *PORTABLE), expected)


def test_integers_keep_all_their_digits(tine, tmp_path):
    text = """(int64[3] x, float[3] exponents) => (int64 a, int64 b, int64 up, int64 down) {
        a = Pow(x, eleven)
        b = Pow(x, exponents)
        up = Range(low, high, two)
        down = Range(high, low, minus_two)
    }"""
    low = 2**60
    model = parse(text, eleven=np.float32(11), low=low, high=low + 3, two=2, minus_two=-2)
    inputs = dict(x=np.int64([-3, 7, 10]), exponents=np.float32([17, 20, 0.5]))
    expected = [[-(3**11), 7**11, 10**11], [-(3**17), 7**20, 3], [low, low + 2], [low + 3, low + 1]]
    for got, want in zip(run(tine, tmp_path, model, inputs, *PORTABLE), expected, strict=True):
        assert got.tolist() == want


def test_the_nearest_pixel_follows_its_mode_at_a_tie(tine, tmp_path):
    text = """(float[20] x, float[14] short) => (float up, float down) {
        up = Resize<nearest_mode="round_prefer_ceil">(x, "", "", six)
        down = Resize(short, "", "", nine)
    }"""
    inputs = dict(x=np.arange(20, dtype=np.float32), short=np.arange(14, dtype=np.float32))
    expected = [np.float32([1, 5, 8, 11, 15, 18]), np.float32([0, 2, 3, 5, 6, 8, 10, 11, 13])]
    assert_close(run(tine, tmp_path, parse(text, six=[6], nine=[9]), inputs, *PORTABLE), expected)


@pytest.mark.parametrize(("opset", "of_infinity"), [(23, np.nan), (24, 1)])
def test_an_infinity_saturates_in_the_fnuz_types_from_opset_24(tine, tmp_path, opset, of_infinity):
    text = """(float[3] x) => (float a, float b, float c) {
        e4m3fnuz = Cast<to=18>(x)
        e5m2fnuz = Cast<to=20>(x)
        e4m3fn = Cast<to=17>(x)
        a = Cast<to=1>(e4m3fnuz)
        b = Cast<to=1>(e5m2fnuz)
        c = Cast<to=1>(e4m3fn)
    }"""
    results = run(tine, tmp_path, parse(text, opset), dict(x=np.float32([np.inf, -np.inf, 1e9])), *PORTABLE)
    signs = np.float32([of_infinity, -of_infinity, 1])
    np.testing.assert_array_equal(results, [240 * signs, 57344 * signs, [448, -448, 448]])


@pytest.mark.parametrize(("opset", "last"), [(9, 0), (11, 1)])
def test_one_hot_counts_from_the_end_from_opset_11(tine, tmp_path, opset, last):
    text = "(int32[2] x) => (float y) { y = OneHot(x, three, values) }"
    model = parse(text, opset, three=3, values=np.float32([0, 1]))
    [y] = run(tine, tmp_path, model, dict(x=np.int32([-1, 1])), *PORTABLE)
    assert y.tolist() == [[0, 0, last], [0, 1, 0]]


def test_an_early_transposed_convolution_is_cropped_like_a_later_one(tine, tmp_path):
    text = """(float[1,1,2] x) => (float upper, float lower, float sized) {
        upper = ConvTranspose<strides=[2], auto_pad="SAME_UPPER">(x, w)
        lower = ConvTranspose<strides=[2], auto_pad="SAME_LOWER">(x, w)
        sized = ConvTranspose<strides=[2], output_shape=[4]>(x, w)
    }"""
    model, whole = parse(text, 10, w=np.float32([[[1, 2, 3]]])), np.float32([[[1, 2, 13, 20, 30]]])
    results = run(tine, tmp_path, model, dict(x=np.float32([[[1, 10]]])), *PORTABLE)
    assert_close(results, [whole[..., :-1], whole[..., 1:], whole[..., 1:]])


def test_a_float32_result_of_halves_is_not_rounded_to_one(tine, tmp_path):
    text = """(int8[2] q, float16 scale, float[1] x, float16[1] two, float16[3] row)
            => (float real, float rounded, float mean) {
        real = DequantizeLinear<output_dtype=1>(q, scale)
        square = Pow(x, two)
        half = Cast<to=10>(square)
        rounded = Cast<to=1>(half)
        normal, mean = LayerNormalization(row, ones)
    }"""
    halves = dict(scale=np.float16(1001), two=np.float16([2]), row=np.float16([1000, 1, 0]))
    inputs = dict(q=np.int8([100, 3]), x=np.float32([45.27]), **halves)
    results = run(tine, tmp_path, parse(text, 23, ones=np.ones(3, np.float16)), inputs, *PORTABLE)
    assert_close(results, [np.float32([100100, 3003]), np.float32([2050]), np.float32([1001 / 3])])


def test_what_dequantizes_to_halves_is_rounded(tine, tmp_path):
    halves = [
        "DequantizeLinear(weights, tenth)",
        "DequantizeLinear(weights, literal)",
        "DequantizeLinear<output_dtype=10>(weights, single)",
        "DequantizeLinear(wide, scale)",
        "DequantizeLinear<output_dtype=10>(wide, single)",
        "DequantizeLinear(small, tenth)",
    ]
    nodes = " ".join(f"half{i} = {node} y{i} = Cast<to=1>(half{i})" for i, node in enumerate(halves))
    outputs = ", ".join(f"float y{i}" for i in range(len(halves)))
    text = f"""(int8[3] q, int32[3] wide, float16 scale) => ({outputs}) {{
        literal = Constant<value=float16 {{{np.float16(0.1).view(np.uint16)}}}>()
        small = Cast<to=17>(q)
        {nodes}
    }}"""
    q, tenth = np.int8([104, 3, -72]), np.float16(0.1)
    model = parse(text, 23, weights=q, tenth=tenth, single=np.float32(tenth))
    results = run(tine, tmp_path, model, dict(q=q, wide=np.int32(q), scale=tenth), *PORTABLE)
    np.testing.assert_array_equal(results, [q * tenth] * len(halves))


def test_integer_kernels_take_half_scales(tine, tmp_path):
    text = """(int8[1,3] q) => (int8 y) {
        x = DequantizeLinear(q, tenth)
        w = DequantizeLinear(weights, tenth)
        product = MatMul(x, w)
        y = QuantizeLinear(product, two, zero)
    }"""
    constants = dict(weights=np.int8([[1, 2], [30, 100], [7, -9]]), zero=np.int8(0))
    model = parse(text, tenth=np.float16(0.1), two=np.float16(2), **constants)
    [y] = run(tine, tmp_path, model, dict(q=np.int8([[101, 120, -77]])), *PORTABLE)
    assert y.tolist() == [[16, 64]]


@pytest.mark.parametrize("window", ["Hann", "Hamming", "Blackman"])
def test_a_window_of_halves_is_rounded(tine, tmp_path, window):
    text = f"""() => (float single, float rounded) {{
        single = {window}Window(seven)
        half = {window}Window<output_datatype=10>(seven)
        rounded = Cast<to=1>(half)
    }}"""
    single, rounded = run(tine, tmp_path, parse(text, seven=7), {}, *PORTABLE)
    assert rounded.tolist() == np.float16(single).tolist() != single.tolist()


@pytest.mark.parametrize(
    ("node", "dtype"),
    [
        ("EyeLike(half)", np.float16),
        ("EyeLike<dtype=1>(half)", np.float32),
        ("EyeLike<dtype=10>(x)", np.float16),
        ("Constant<value=float16 {0}>()", np.float16),
        ("ConstantOfShape<value=float16[1] {0}>(shape)", np.float16),
    ],
)
def test_a_made_tensor_has_the_precision_that_it_states(tine, tmp_path, node, dtype):
    text = f"""(float[1,1] x, float16[1,1] half) => (float y) {{
        made = {node}
        alike = CastLike(x, made)
        y = Cast<to=1>(alike)
    }}"""
    inputs = dict(x=np.float32([[0.1]]), half=np.float16([[0]]))
    [y] = run(tine, tmp_path, parse(text, shape=[1]), inputs, *PORTABLE)
    assert y.item() == float(dtype(0.1))


# Functions that have parameters take them from the lists in turn, and defaults once those run out.
ACTIVATIONS = [
    ('"Softplus", "LeakyRelu"', "[0.3]", "[0.0]", lambda x: [np.log1p(np.exp(x)), np.maximum(x, 0.3 * x)]),
    (
        '"Elu", "Affine"',
        "[0.5, 2.0]",
        "[3.0]",
        lambda x: [np.where(x > 0, x, 0.5 * np.expm1(x)), 2 * x + 3],
    ),
    (
        '"ScaledTanh", "HardSigmoid"',
        "[2.0, 0.4]",
        "[0.7]",
        lambda x: [2 * np.tanh(0.7 * x), np.clip(0.4 * x + 0.5, 0, 1)],
    ),
    ('"ThresholdedRelu", "Softsign"', "[0.6]", "[0.0]", lambda x: [x * (x >= 0.6), x / (1 + np.abs(x))]),
]


def test_recurrent_activations_and_their_parameters(tine, tmp_path):
    nodes = [
        f"""all{i}, y{i} = RNN<hidden_size=1, direction="bidirectional", activations=[{names}],
                               activation_alpha={alphas}, activation_beta={betas}>(x, one, one)"""
        for i, (names, alphas, betas, _) in enumerate(ACTIVATIONS)
    ]
    text = f"(float[1,4,1] x) => (float y0, float y1, float y2, float y3) {{ {' '.join(nodes)} }}"
    x = np.float32([-2, -0.5, 0.75, 3]).reshape(1, 4, 1)
    results = run(tine, tmp_path, parse(text, one=np.ones((2, 1, 1), np.float32)), dict(x=x), *PORTABLE)
    assert_close(results, [np.concatenate(row[-1](x)) for row in ACTIVATIONS])


def test_a_sequence_of_no_steps_ends_in_zeros(tine, tmp_path):
    text = """(float[1,2,1] x, int32[2] lengths) => (float hidden, float cell) {
        y, hidden, cell = LSTM<hidden_size=1>(x, zeros, zeros, "", lengths, x, x)
    }"""
    inputs = dict(x=np.ones((1, 2, 1), np.float32), lengths=np.int32([1, 0]))
    results = run(tine, tmp_path, parse(text, zeros=np.zeros((1, 4, 1), np.float32)), inputs, *PORTABLE)
    cell = np.float32([0.5, 0]).reshape(1, 2, 1)
    assert_close(results, [np.tanh(cell) / 2, cell])


def test_quantized_forms_with_batched_scales_and_a_default_axis(tine, tmp_path):
    text = """(uint8[2,2,3] a) => (uint8 product, uint8 shares) {
        product = QLinearMatMul(a, rows, row_zeros, b, columns, column_zeros, one, zero)
        shares = com.microsoft.QLinearSoftmax<opset=11>(a, one, zero, fine, zero)
    }"""
    a, b = np.arange(12, dtype=np.uint8).reshape(2, 2, 3) + 4, np.ones((2, 3, 2), np.int8)
    rows, columns = np.float32([1, 2, 3, 4]).reshape(2, 2, 1), np.float32([1, 2, 2, 1]).reshape(2, 1, 2)
    zeros = dict(row_zeros=np.uint8(rows), column_zeros=np.zeros((2, 1, 2), np.int8), zero=np.uint8(0))
    model = parse(text, b=b, rows=rows, columns=columns, one=np.float32(1), fine=np.float32(1 / 256), **zeros)
    expected = [np.uint8((a - rows) * rows @ (b * columns)), np.tile(np.uint8([23, 63, 170]), (2, 2, 1))]
    assert_close(run(tine, tmp_path, model, dict(a=a), *PORTABLE), expected)


def test_an_integer_convolution_is_exact_where_floats_take_winograds_method(tine, tmp_path):
    text = "(uint8[1,28,12,12] x) => (int32 y) { y = ConvInteger(x, w) }"
    w, x = (np.uint8(255 - 9 * np.abs(noise(*shape))) for shape in [(8, 28, 3, 3), (1, 28, 12, 12)])
    check(tine, tmp_path, parse(text, w=w), x=x)


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ("GridSample(whole, x)", "cast the image to float"),
        ("MelWeightMatrix(eight, eight, eight, low, high)", "lower it to 4 Hz"),
        ('RNN<activations=["Affine"]>(one, one, one)', "`activation_alpha` and `activation_beta`"),
    ],
)
def test_a_refusal_names_the_remedy(tine, tmp_path, node, cause):
    text = f"(int32[1,1,2,2] whole, float[1,1,2,2] x) => (float y) {{ y = {node} }}"
    model = parse(text, eight=8, low=np.float32(0), high=np.float32(5), one=np.ones((1, 1, 1), np.float32))
    assert cause in problems(tine, tmp_path, model)
