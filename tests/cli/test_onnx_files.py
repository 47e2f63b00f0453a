"""What surrounds the operators in an ONNX file: inputs, branches, functions, stored tensors and damage."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

from onnx_text import assert_close, check, noise, parse, problems, run, save
from tools import output, refusal, report

# Like a streaming detector: it has a dynamic size, a branch on the rate, and explicit state.
STREAMING = parse(
    """(int64 rate, float[batch,?] x, float[batch,3] memory) => (float next, float y) {
        is_wide = Equal(rate, wide)
        step = If(is_wide) <
            then_branch = wide () => (float a) { a = Relu(x) },
            else_branch = narrow () => (float b) { b = Neg(x) }>
        next = Add(memory, step)
        y = Mul(next, next)
    }""",
    wide=16000,
)
SIGNAL = noise(4, 1, 3)


def test_samples_fix_shapes_and_the_branch(tine, tmp_path, arrays_file):
    inputs = dict(input_0=np.full(4, 8000), input_1=SIGNAL, input_2=2 * SIGNAL)
    assert_close(run(tine, tmp_path, STREAMING, inputs), [SIGNAL, SIGNAL**2])
    result = tine("verify", save(tmp_path, STREAMING), "-i", arrays_file(**inputs))
    assert result.returncode == 0
    assert result.stderr.count("rate decides a branch or a shape, and is 8000 in every sample") == 1


def test_npy_files_fix_shapes_too(tine, tmp_path):
    np.save(tmp_path / "x.npy", SIGNAL)
    options = ["--const", "rate=1", "--state", "memory=next", "-i", tmp_path / "x.npy", "--json"]
    assert report(tine("run", save(tmp_path, STREAMING), *options))["samples"] == len(SIGNAL)


def test_any_name_is_safe_in_c(tine, tmp_path):
    names = ["a:0", "a/0", "*/ int\n??/", "é"]
    nodes = [
        helper.make_node("Sub", names[:2], names[2:3], "*/\n#error"),
        helper.make_node("Neg", names[2:3], names[3:], "/*/*/\\"),
    ]
    ports = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [2]) for name in names]
    graph = helper.make_graph(nodes, "graph", ports[:2], [*ports[2:], ports[2], ports[0]])
    a, b = noise(2, 2)
    results = run(tine, tmp_path, helper.make_model(graph), dict(input_0=a, input_1=b))
    assert_close(results, [a - b, b - a, a - b, a])


def test_a_setting_that_varies_between_files_is_refused(tine, tmp_path, arrays_file):
    files = [arrays_file(f"{rate}", rate=rate, x=SIGNAL[0], memory=SIGNAL[0]) for rate in (8000, 16000)]
    result = tine("run", save(tmp_path, STREAMING), "-i", *files)
    assert result.returncode == 1
    assert "--const rate=VALUE" in result.stderr


def test_state_is_carried_and_the_other_ports_keep_their_numbers(tine, tmp_path, arrays_file):
    options = ["--const", "rate=16000", "--state", "memory=next"]
    want = np.cumsum(np.maximum(SIGNAL, 0), 0) ** 2
    assert_close(run(tine, tmp_path, STREAMING, dict(x=SIGNAL), *options), [want])
    answers = arrays_file(input_1=SIGNAL, output_0=SIGNAL, output_1=want)
    path = save(tmp_path, STREAMING)
    output(tine("verify", path, "-i", answers, *options))
    output(tine("verify", path, "-i", answers, *options, "--precision", "int16", "--calibrate", answers))
    listing = report(tine("inspect", path, "--shape", "x=2x3", *options, "--json"))
    ports = [
        [(port["name"], port["shape"]) for port in listing[kind]] for kind in ("inputs", "outputs", "state")
    ]
    assert ports == [[("x", [2, 3])], [("y", [2, 3])], [("memory", [2, 3])]]


def test_what_is_left_open_is_listed_with_its_remedy(tine, tmp_path):
    message = problems(tine, tmp_path, STREAMING)
    for remedy in ["[batch,?] is dynamic", "--shape x=1x1", "--shape memory=1x3", "--const rate=VALUE"]:
        assert remedy in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--const", "sr=1"], "the inputs are: rate, x, memory"),
        (["--const", "rate=0.5"], "one number of that type"),
        (["--const", "x=1,2"], "or 3 with commas"),
        (["--shape", "memory=1x4"], "its shape is [batch,3]"),
        (["--state", "memory=z"], "the outputs are: next, y"),
        (["--state", "memory=y", "--state", "x=y"], "the output y twice"),
        (["--state", "rate=y"], "named twice"),
        (["--shape", "x=1x1", "--state", "x=y"], "must be alike"),
    ],
)
def test_wrong_choices(tine, tmp_path, options, cause):
    assert cause in problems(tine, tmp_path, STREAMING, "--shape", "x=1x3", "--const", "rate=1", *options)


def test_const_and_state_serve_other_formats(tine, graph_file, arrays_file):
    graph = graph_file(
        "input gain: f32[2]\ninput h: f32[2]\ninput x: f32[2]\n"
        "g = neg(gain)\nm = mul(x, g)\ns = add(h, m)\noutput kept = s\noutput y = s\n"
    )
    options = ["--const", "gain=-2,3", "--state", "h=kept", "-i", arrays_file(x=np.ones((2, 2)))]
    [y] = report(tine("run", graph, *options, "--json"))["outputs"]
    assert y["values"] == [2, -3, 4, -6]
    assert "sr=16000" in tine("run", graph, "--const", "gain").stderr


def test_functions_take_attributes_and_optional_inputs(tine, tmp_path):
    text = """(float[6] x) => (float a, float b) {
        a = own.Bent<slope=0.5>(x, top)
        b = own.Bent(x)
    }
    <domain: "own", opset_import: ["": 21]> Bent<slope: float=0.25>(x, limit) => (y) {
        bent = LeakyRelu<alpha: float=@slope>(x)
        y = Clip(bent, , limit)
    }"""
    x = np.float32([-2, -1, 0, 1, 2, 3])
    expected = [np.float32([-1, -0.5, 0, 1, 1.5, 1.5]), np.float32([-0.5, -0.25, 0, 1, 2, 3])]
    assert_close(run(tine, tmp_path, parse(text, top=np.float32(1.5)), dict(x=x)), expected)


def test_a_function_that_calls_itself_is_refused(tine, tmp_path):
    text = """(float[1] x) => (float y) { y = own.Again(x) }
    <domain: "own", opset_import: ["": 21]> Again(x) => (y) { a = own.Again(x)  y = own.Again(x) }"""
    assert "calls itself" in problems(tine, tmp_path, parse(text))


def test_tensors_stored_as_lists_of_numbers(tine, tmp_path):
    kinds = ["FLOAT", "DOUBLE", "FLOAT16", "BFLOAT16", "INT8", "INT16", "INT32", "INT64", "INT4"]
    casts = " ".join(f"{kind}_cast = Cast<to=1>({kind}_list)" for kind in kinds)
    terms = ", ".join(f"{kind}_cast" for kind in kinds)
    total = f"all = Sum({terms}) wide = Cast<to=11>(all) y = Add(x, wide)"
    model = parse(f"(double[3] x) => (double y) {{ {casts} {total} }}")
    for kind in kinds:
        model.graph.initializer.append(
            helper.make_tensor(f"{kind}_list", getattr(TensorProto, kind), [3], [-3, 0, 7])
        )
    check(tine, tmp_path, model, x=np.float64([1, 2, 3]))


@pytest.mark.parametrize("options", [[], ["--precision", "f32"]], ids=str)
def test_float16_outputs_are_saved_as_such(tine, tmp_path, options):
    model = parse("(float16[2] x) => (float16 y) { y = Mul(x, w) }", w=np.float16([0.5, -3]))
    results = run(tine, tmp_path, model, dict(x=np.float16([3, 2])), *options)
    assert_close(results, [np.float16([1.5, -6])])


def with_external_weights(location, offset=4):
    model = parse("(float[2] x) => (float y) { y = Add(x, w) }", w=np.zeros(2, np.float32))
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], location, offset, 8)
    model.graph.initializer[0].ClearField("raw_data")
    return model


def test_external_data_comes_only_from_the_models_folder(tine, tmp_path):
    folder, outside = tmp_path / "model", tmp_path / "model_weights"
    (folder / "below").mkdir(parents=True)
    for path in (folder / "below" / "weights", outside):
        np.float32([9, 10, 20]).tofile(path)
    (folder / "link").symlink_to(outside)
    results = run(tine, folder, with_external_weights("below/weights"), dict(x=np.float32([1, 2])))
    assert_close(results, [np.float32([11, 22])])
    for location in ("../model_weights", str(outside), "link"):
        assert "outside the model's folder" in problems(tine, folder, with_external_weights(location))
    assert "ends too early" in problems(tine, folder, with_external_weights("below/weights", 8))
    assert "No such file" in problems(tine, folder, with_external_weights("lost"))


def test_one_message_lists_every_cause(tine, tmp_path):
    text = """(float[4] x, string[1] label) => (float y) <float[4] custom> {
        [mystery] custom = own.Mystery(x)
        odd = Relu<slope=2.0>(custom)
        looped = Loop(, , odd) <body = step (int64 i, bool on, float a) => (bool on, float a) {}>
        y = RandomNormalLike(looped)
    }"""
    message = problems(tine, tmp_path, parse(text))
    causes = [
        "type string",
        "own.Mystery: it is a custom",
        "mystery",
        "`slope`",
        "no loops",
        "random numbers",
    ]
    assert [cause for cause in causes if cause not in message] == []


@pytest.mark.parametrize("opset", [6, 99])
def test_an_unknown_opset_is_refused(tine, tmp_path, opset):
    assert f"opset {opset}" in problems(
        tine, tmp_path, parse("(float[1] x) => (float y) { y = Neg(x) }", opset)
    )


def test_graphs_nest_only_so_deep(tine, tmp_path):
    def field(number, payload):
        length = bytes(len(payload) >> shift & 127 | 128 for shift in (0, 7, 14)) + b"\0"
        return bytes([number << 3 | 2]) + length + payload

    graph = b""
    for _ in range(10_000):
        graph = field(1, field(5, field(6, graph)))  # a node, its attribute, and that one's graph
    path = tmp_path / "deep.onnx"
    path.write_bytes(b"\x08\x0a" + field(7, graph))
    assert "nests graphs" in refusal(tine("inspect", path))


def test_damaged_copies_never_crash(tine, tmp_path):
    whole = STREAMING.SerializeToString()
    random = np.random.default_rng(0)
    path = tmp_path / "damaged.onnx"
    for position in range(1, len(whole), 5):
        flipped = bytearray(whole)
        flipped[position] ^= 1 << random.integers(8)
        for copy in (whole[:position], flipped):
            path.write_bytes(copy)
            result = tine("inspect", path, "--shape", "x=1x3", "--const", "rate=1")
            assert result.returncode in (0, 1), result.stderr
