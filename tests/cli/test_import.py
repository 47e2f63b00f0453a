"""The PyTorch importer, on the models in tests/models and on damaged copies of them."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

MODELS = Path(__file__).parent.parent / "models"
SPECIAL, REFUSED, VERSIONS = MODELS / "special", MODELS / "refuse", MODELS / "versions"
DOCS = MODELS.parent.parent / "docs"


def output_of(tine, *arguments):
    result = tine(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(tine, *arguments):
    result = tine(*arguments)
    assert result.returncode == 1, result.stderr
    return result.stderr


def describe(tine, model, *options):
    return json.loads(output_of(tine, "inspect", model, "--json", *options))


def assert_gives_stored_answers(tine, folder, model, *options, tolerance=1e-4):
    answers = model.with_name(model.name.partition(".")[0] + ".npz")
    output_of(tine, "run", model, "-i", answers, "-o", folder / "outputs.npz", *options)
    expected = [array for name, array in np.load(answers).items() if name.startswith("output_")]
    outputs = np.load(folder / "outputs.npz").values()
    for index, (got, want) in enumerate(zip(outputs, expected, strict=True)):
        assert (got.dtype, got.shape) == (want.dtype, want.shape), f"output {index}"
        if want.dtype.kind == "f" and want.size:
            slack = tolerance * max(np.median(np.abs(want)), 0.1)
            np.testing.assert_allclose(got, want, rtol=tolerance, atol=slack, err_msg=f"output {index}")
        else:
            np.testing.assert_array_equal(got, want, err_msg=f"output {index}")


@pytest.mark.parametrize(
    "model",
    sorted([*MODELS.glob("*.pt2"), *VERSIONS.glob("*.pt2"), SPECIAL / "ports.pt2"]),
    ids=lambda path: path.stem,
)
def test_matches_pytorch(tine, tmp_path, model):
    assert_gives_stored_answers(tine, tmp_path, model)


def test_example_inputs_of_the_oldest_version_are_read(tine):
    assert "Verified" in output_of(tine, "verify", VERSIONS / "torch_2_7.pt2")


def test_ports_have_the_authors_names(tine):
    model = describe(tine, SPECIAL / "ports.pt2")
    assert [port["name"] for port in model["inputs"]] == ["audio", "cache_left", "gain"]
    assert [port["name"] for port in model["outputs"]] == ["level", "scores_best", "same_0"]


@pytest.mark.parametrize("name", ["streaming.pt2", "streaming.decomposed.pt2"])
def test_written_buffers_are_state(tine, name):
    assert [port["name"] for port in describe(tine, MODELS / name)["state"]] == [
        "past",
        "hidden",
        "keys",
        "position",
    ]


@pytest.mark.parametrize("options", [[], ["--precision", "f32"]], ids=str)
def test_float16_outputs_are_saved_as_such(tine, tmp_path, options):
    assert_gives_stored_answers(tine, tmp_path, SPECIAL / "float16.pt2", *options, tolerance=2e-3)


def test_dynamic_sizes_default_to_the_example(tine):
    assert describe(tine, SPECIAL / "dynamic.pt2")["inputs"][0]["shape"] == [2, 2, 20]


def test_one_shape_settles_the_sizes_tied_to_it(tine, tmp_path):
    assert_gives_stored_answers(tine, tmp_path, SPECIAL / "dynamic.pt2", "--shape", "signal=3x2x31")


@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        (["signal=9x2x20"], "axis 0 of signal was exported for sizes of at most 8"),
        (["signal=2x2x3"], "axis 2 of signal was exported for sizes of at least 9"),
        (["signal=2x3x20"], "axis 1 of signal was exported with the fixed size 2"),
        (["signal=3x2x20", "gain=2x1x1"], "axis 0 of gain is tied to another axis, which makes it 3"),
        (["signal=2x20"], "signal has 3 axes"),
        (["sound=2x2x20"], "the inputs are: signal, gain"),
    ],
)
def test_impossible_shapes_are_refused(tine, shapes, cause):
    options = [word for shape in shapes for word in ("--shape", shape)]
    assert cause in refusal(tine, "inspect", SPECIAL / "dynamic.pt2", *options)


def test_a_shape_must_take_the_exported_branch(tine):
    assert describe(tine, SPECIAL / "branching.pt2", "--shape", "signal=12")["outputs"][0]["shape"] == [12]
    assert "% 4) == 0" in refusal(tine, "inspect", SPECIAL / "branching.pt2", "--shape", "signal=13")


def test_a_shape_must_meet_the_graph_s_assertions(tine):
    assert describe(tine, SPECIAL / "asserting.pt2", "--shape", "signal=12")["outputs"][0]["shape"] == [12]
    assert "only where Eq(Mod(" in refusal(tine, "inspect", SPECIAL / "asserting.pt2", "--shape", "signal=13")


@pytest.mark.parametrize(
    ("guard", "status", "message"),
    [
        ("L['signal'].size()[0] != 1", 0, ""),
        ("(L['signal'].size()[0] % 2) != 1", 1, "only where"),
        ("((1 + L['signal'].size()[0]) // 2) != 1", 0, "only if the model branches"),
        ("L['flat_args'][0].size()[0] > 4", 1, "only where"),
        (None, 0, "did not record"),
    ],
)
def test_guards_in_each_form(tine, tmp_path, guard, status, message):
    def set_guard(text):
        program = json.loads(text)
        del program["guards_code"]
        return json.dumps(program | ({"guards_code": [guard]} if guard else {}))

    model = changed_copy(tmp_path, "models/model.json", set_guard, SPECIAL / "branching.pt2")
    result = tine("inspect", model, "--shape", "signal=1")
    assert (result.returncode, bool(result.stderr)) == (status, bool(message))
    assert message in result.stderr


@pytest.mark.parametrize(("row", "column"), [(0, 4), (1, -5), (-4, 3), (2**62, 0)])
def test_each_subscript_is_checked_against_its_own_axis(tine, tmp_path, row, column):
    np.savez(tmp_path / "inputs.npz", input_0=np.zeros((3, 4), np.float32), input_1=[row], input_2=[column])
    assert "out of range" in refusal(tine, "run", SPECIAL / "subscripts.pt2", "-i", tmp_path / "inputs.npz")


def test_one_message_lists_every_unknown_operator(tine, tmp_path):
    message = refusal(tine, "compile", REFUSED / "unknown_operators.pt2", "-o", tmp_path / "folder")
    listed = re.findall(r"^  (aten\.\w+):|^    in module (\d), at cases\.py:\d+$", message, re.MULTILINE)
    assert ["".join(groups) for groups in listed] == ["aten.linalg_matrix_exp", "0", "2", "aten.lgamma", "2"]


@pytest.mark.parametrize(
    ("name", "fragments"),
    [
        ("training_mode", ["aten.batch_norm", "aten.dropout", "call .eval()"]),
        ("data_dependent_shape", ["aten.index", "depends on the data"]),
        ("unknown_argument", ["aten.scatter_reduce", 'reduce="prod"']),
        ("converting_out", ["aten.add", "an `out` of another type"]),
        ("overlapping_state", ["writes to first, which shares memory with second"]),
    ],
)
def test_refusals_name_the_cause(tine, name, fragments):
    message = refusal(tine, "inspect", REFUSED / f"{name}.pt2")
    assert [fragment for fragment in fragments if fragment not in message] == []


def assert_refused_in_one_line(tine, path, cause):
    [line] = refusal(tine, "inspect", path).splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        ((VERSIONS / "torch_2_10.pt2").read_bytes()[:9000], "cut off"),
        (b"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19.", "torch.export.save(torch.export.export("),
        (b'\x08\0\0\0\0\0\0\0{"a":{}}', "safetensors"),
        (b"\x08\x07\x12\x07pytorch", "holds no graph"),
        (b"\x1c\0\0\0TFL3", "cut off"),
        (b"import torch\n", "not a model"),
    ],
    ids=["empty", "cut", "old checkpoint", "safetensors", "onnx", "tflite", "text"],
)
def test_other_files_are_named(tine, tmp_path, contents, cause):
    (tmp_path / "model.pt2").write_bytes(contents)
    assert_refused_in_one_line(tine, tmp_path / "model.pt2", cause)


def test_a_missing_file_is_named(tine, tmp_path):
    assert_refused_in_one_line(tine, tmp_path / "absent.pt2", "absent.pt2: No such file")


def test_a_checkpoint_is_told_from_torchscript(tine, tmp_path):
    checkpoint = zipfile.ZipFile(VERSIONS / "torch_2_7.pt2").extract("serialized_state_dict.pt", tmp_path)
    assert_refused_in_one_line(tine, checkpoint, "a torch.save checkpoint")
    with zipfile.ZipFile(checkpoint, "a") as archive:
        archive.writestr("archive/constants.pkl", b"\x80\x02).")
    assert_refused_in_one_line(tine, checkpoint, "a TorchScript model")


def changed_copy(folder, entry, change, model=VERSIONS / "torch_2_10.pt2"):
    path = folder / "changed.pt2"
    with zipfile.ZipFile(model) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name.endswith(entry) else source.read(name))
    return path


def test_a_newer_schema_is_refused(tine, tmp_path):
    model = changed_copy(tmp_path, "model.json", lambda text: text.replace(b'"major": 8', b'"major": 9'))
    assert_refused_in_one_line(tine, model, "update Tine")


def test_short_weights_are_refused(tine, tmp_path):
    assert_refused_in_one_line(tine, changed_copy(tmp_path, "weight_0", lambda data: data[:-4]), "too small")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("mirrored", {"as_bool": True}, "its argument `mirrored`"),
        ("stride", {"as_ints": [2]}, "where PyTorch has"),
    ],
)
def test_no_argument_is_ignored_and_no_shape_is_trusted(tine, tmp_path, name, value, cause):
    def add_argument(text):
        program = json.loads(text)
        program["graph_module"]["graph"]["nodes"][0]["inputs"].append({"name": name, "arg": value})
        return json.dumps(program)

    message = refusal(tine, "inspect", changed_copy(tmp_path, "model.json", add_argument))
    assert re.search(f"aten.conv1d: .*{cause}", message)


def test_a_copy_with_other_strides_keeps_the_elements(tine, tmp_path):
    def copy_first_result(text):
        program = json.loads(text)
        graph = program["graph_module"]["graph"]
        first, source = graph["nodes"][0], {"as_tensor": {"name": "source"}}
        record = graph["tensor_values"][first["outputs"][0]["as_tensor"]["name"]]
        graph["tensor_values"]["source"] = dict(record)
        strides = np.cumprod([1] + [size["as_int"] for size in record["sizes"][:-1]]).tolist()
        record["strides"] = [{"as_int": stride} for stride in strides]
        inputs = [{"name": "a", "arg": source}, {"name": "stride", "arg": {"as_ints": strides}}]
        copy = first | {"target": "torch.ops.prims.copy_strided.default", "inputs": inputs}
        graph["nodes"][:1] = [first | {"outputs": [source]}, copy]
        return json.dumps(program)

    model = changed_copy(tmp_path, "model.json", copy_first_result)
    shutil.copy(VERSIONS / "torch_2_10.npz", model.with_suffix(".npz"))
    assert_gives_stored_answers(tine, tmp_path, model)


def test_the_operator_table_is_current(tine):
    operators = json.loads(output_of(tine, "inspect", "--operators", "--json"))["operators"]
    tables = [page.read_text().partition("operator_table.py writes")[2] for page in DOCS.glob("*.md")]
    listed = sorted(re.findall(r"`([\w.]+)`", "".join(tables)))
    operators = sorted(re.sub(r"^(aten|onnx|tflite)\.", "", name) for name in operators)
    assert listed == operators, "run scripts/operator_table.py"
