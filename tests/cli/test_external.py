"""--delegate external: modules and operators as calls of the user's function."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from onnx_text import assert_close, noise, parse, problems, run
from tflite_writer import Model
from tools import CROSS_COMPILERS, STRICT, call, output, refusal, report

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/external"
DENOISER = EXAMPLE / "denoiser.pt2"
EXTERNAL = ["--delegate", "external"]
CHECKED = [DENOISER, "-i", EXAMPLE / "denoiser.npz", *EXTERNAL]
ACCELERATOR = ["--external-source", EXAMPLE / "accelerator.c"]


@pytest.fixture
def port(tmp_path):
    """port(body, prepared) writes a C file whose run function has that body, and returns its option."""

    def write(body, prepared="0"):
        path = tmp_path / "port.c"
        path.write_text(
            '#include "external.h"\n'
            f"static int prepare(void *context, const tine_call *call) {{ return {prepared}; }}\n"
            "static int run(void *context, const tine_call *call, const void *const *in, void *const *out)\n"
            f"{{\n{body}\n}}\nconst tine_external tine_external_port = {{0, prepare, run}};\n"
        )
        return ["--external-source", path]

    return write


@pytest.fixture
def edited(tmp_path):
    """edited(change) copies the example, after change(node) on its custom operator's node."""

    def write(change):
        path = tmp_path / "edited.pt2"
        with zipfile.ZipFile(DENOISER) as source, zipfile.ZipFile(path, "w") as target:
            for name in source.namelist():
                contents = source.read(name)
                if name.endswith("models/model.json"):
                    model = json.loads(contents)
                    [node] = [n for n in model["graph_module"]["graph"]["nodes"] if "shrink" in n["target"]]
                    change(node)
                    contents = json.dumps(model).encode()
                target.writestr(name, contents)
        return path

    return write


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--external", "encoder"],
        ["--external", "encoder", "--external", "decoder", "--arena-io"],
        ["--external", "conv", "-O0"],
        ["--external", "encoder", "--ram", "6K"],
        ["--external", "encoder", "--dma", "--pool", "fast=2K", "--pool", "slow=64K"],
        ["--external", "encoder", "--target", "cortex-m55"],
        ["--external", "encoder", "--target", "hexagon"],
    ],
    ids=" ".join,
)
def test_the_example_gives_the_answers_of_pytorch(tine, options):
    assert report(tine("verify", *CHECKED, *ACCELERATOR, *options, "--json"))["passed"]


def test_the_example_builds_as_its_readme_says(tine, tmp_path):
    output(tine("compile", DENOISER, "-o", "out", *EXTERNAL, "--external", "encoder", cwd=tmp_path))
    sources = [EXAMPLE / "main.c", EXAMPLE / "accelerator.c", *tmp_path.glob("out/*.c")]
    call("cc", *STRICT, "-O2", "-Iout", "-Iout/denoiser_kernels", *sources, "-o", "firmware", cwd=tmp_path)
    assert call(tmp_path / "firmware").splitlines()[:2] == ["channel 0: 91% loud", "channel 1: 69% loud"]


def test_descriptions_need_no_ram_and_no_library(tine, tmp_path):
    output(
        tine("compile", DENOISER, "-o", tmp_path, *EXTERNAL, "--external", "encoder", "--target", "cortex-m4")
    )
    call(*CROSS_COMPILERS["m4-gcc"], *STRICT, "-O2", "-c", "denoiser.c", cwd=tmp_path)
    _, data, zeros, *_ = call("size", tmp_path / "denoiser.o").splitlines()[1].split()
    assert (data, zeros) == ("0", "0")


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("encoder", [("encoder", 2), ("demo.shrink", 1)]),
        ("encoder.2", [("encoder.2", 1), ("demo.shrink", 1)]),
        ("conv", [("conv", 1), ("conv", 1), ("demo.shrink", 1), ("conv", 1)]),
        ("aten.tanh", [("demo.shrink", 1), ("aten.tanh", 1)]),
    ],
)
def test_a_module_is_one_call_and_an_operator_one_each(tine, tmp_path, name, calls):
    costs = report(tine("compile", DENOISER, "-o", tmp_path, *EXTERNAL, "--external", name, "--json"))
    assert [(part["name"], part["nodes"]) for part in costs["delegate"]["partitions"]] == calls
    assert costs["partitions"] == len(calls) and costs["macs"] == 64 * 8 * (5 + 24 + 3)


def test_one_of_the_files_operators_is_judged_by_the_evaluator(tine, port):
    model = ROOT / "tests/models/arithmetic.pt2"
    tanh = (
        "for (size_t i = 0; i < call->tensors[0].bytes / 4; i++)\n"
        "    ((float *)out[0])[i] = {} * __builtin_tanhf(((const float *)in[0])[i]);\nreturn 0;"
    )
    options = [*EXTERNAL, "--external", "aten.tanh"]
    output(tine("verify", model, *options, *port(tanh.format(1))))
    assert "check your function" in refusal(tine("verify", model, *options, *port(tanh.format(2))))


def test_integer_tensors_come_with_their_scales(tine, graph_file, arrays_file, port):
    model = graph_file("input x: f32[2,8]\nconst w: f32[4,8] = random(1)\ny = dense(x, w)\noutput y = y\n")
    data = arrays_file(x=np.random.default_rng(0).uniform(-1, 1, (16, 2, 8)).astype(np.float32))
    dense = """
        const int32_t *ids = call->operations->inputs;
        const tine_tensor *x = &call->tensors[0], *y = &call->tensors[1];
        const int8_t *weights = call->tensors[ids[1]].constant;
        for (int i = 0; i < 8; i++) {
            int32_t sum = ((const int32_t *)call->tensors[ids[2]].constant)[i % 4];
            for (int k = 0; k < 8; k++)
                sum += (((const int8_t *)in[0])[i / 4 * 8 + k] - x->zero_point) * weights[i % 4 * 8 + k];
            float real = sum * x->scale * ((const float *)call->tensors[ids[4]].constant)[i % 4];
            float steps = __builtin_rintf(real / y->scale) + y->zero_point + OFFSET;
            ((int8_t *)out[0])[i] = steps < -128 ? -128 : steps > 127 ? 127 : steps;
        }
        return x->element != TINE_ELEMENT_I8;"""
    command = ["verify", model, "-i", data, "--precision", "int8", "--calibrate", data]
    command += [*EXTERNAL, "--external", "dense"]
    output(tine(*command, "--min-sqnr", 35, *port(dense.replace("OFFSET", "0"))))
    assert "first layer that goes wrong is 1 (y: partition 0" in refusal(
        tine(*command, *port(dense.replace("OFFSET", "9")))
    )


def test_a_wrong_second_output_points_to_its_call(tine, graph_file, arrays_file, port):
    model = graph_file(
        "input x: f32[1,1,4]\nconst w: f32[4,1] = 0\nconst h: f32[1,1] = 0\n"
        "y, c = lstm(x, h, w, _, h)\nz = cos(c)\noutput y = y\noutput z = z\n"
    )
    wrong = port("*(float *)out[0] = 0, *(float *)out[1] = 1;\nreturn 0;")
    zeros = arrays_file(x=np.zeros((1, 1, 4), np.float32))
    message = refusal(tine("verify", model, "-i", zeros, *EXTERNAL, "--external", "lstm", *wrong, "-O0"))
    assert "the cause may be partition 0" in message


def test_every_kind_of_argument_is_described(tine, edited, port):
    arguments = {
        "mode": {"as_string": 'a"??/\\é'},
        "sizes": {"as_ints": [3, -(2**40)]},
        "none": {"as_ints": []},
        "gains": {"as_floats": [0.5, "Infinity"]},
        "flag": {"as_bool": True},
        "absent": {"as_none": True},
    }
    model = edited(lambda node: node["inputs"].extend({"name": n, "arg": a} for n, a in arguments.items()))
    check = r"""
        const tine_operation *op = call->operations;
        #define OF(name) tine_find_attribute(op, name)
        return !(tine_same_name(OF("mode")->text, "a\"?\?/\\\303\251") && OF("sizes")->count == 2 &&
                 OF("sizes")->integers[1] == -1099511627776 && OF("none")->count == 0 &&
                 OF("gains")->reals[0] == 0.5 && OF("gains")->reals[1] > 3e38 &&
                 OF("flag")->integers[0] == 1 && !OF("absent") && op->attribute_count == 6 &&
                 tine_same_name(op->input_names[1], "thresholds"));"""
    output(tine("run", model, *EXTERNAL, *port(check)))


def functionalize(node):
    """As run_decompositions leaves an operator that writes to its arguments."""
    node["inputs"].insert(0, {"name": "", "arg": {"as_operator": node["target"]}})
    node["outputs"].insert(0, {"as_none": True})
    node["target"] = "torch.ops.higher_order.auto_functionalized"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda node: node.update(target="torch.ops.demo.shrink_.default"), "may not change its arguments"),
        (lambda node: node.update(target="torch.ops.demo.shrink.Tensor_out"), "may not change its arguments"),
        (functionalize, "changes its arguments (mutates_args)"),
        (lambda node: node["inputs"].pop(0), "does not depend on the model's inputs"),
        (lambda node: node["inputs"].append({"name": "to", "arg": {"as_scalar_type": 7}}), "`to` cannot be"),
    ],
)
def test_custom_operators_that_cannot_be_handed_over(tine, edited, tmp_path, change, cause):
    result = tine("compile", edited(change), "-o", tmp_path / "out", *EXTERNAL)
    assert result.returncode == 1 and cause in result.stderr


# y = gain * x + the last input; the second output, if it is wanted, is the number of the last input.
SCALE = """
    const tine_operation *op = call->operations;
    const tine_attribute *gain = tine_find_attribute(op, "gain");
    const float *last = call->tensors[op->inputs[1]].constant;
    for (int i = 0; i < 4; i++)
        ((float *)out[0])[i] = (gain ? gain->reals[0] : 1) * ((const float *)in[0])[i] + last[i];
    if (op->output_count > 1 && op->outputs[1] != TINE_NO_TENSOR)
        *(int64_t *)out[1] = *op->input_names[1] - '0';
    return 0;"""


@pytest.mark.parametrize("outputs", ["float[4] y, int64 n", "float[4] y"])
def test_a_custom_operator_in_onnx(tine, tmp_path, port, outputs):
    body = "{ s, n = own.Scale<gain=3.0>(x, , w)\n y = Relu(s) }"
    x, w = noise(4), noise(1, 4)[0]
    model = parse(f"(float[4] x) => ({outputs}) <float[4] s, int64 n> {body}", w=w)
    expected = [np.maximum(3 * x + w, 0), np.array(2)][: len(model.graph.output)]
    assert_close(run(tine, tmp_path, model, {"x": x}, *EXTERNAL, *port(SCALE)), expected)
    undeclared = parse(f"(float[4] x) => ({outputs}) {body}", w=w)
    assert "value_info" in problems(tine, tmp_path, undeclared, *EXTERNAL)


def test_a_custom_operator_in_tflite(tine, tmp_path, arrays_file, port):
    x, w = noise(4), noise(1, 4)[0]
    model = Model()
    operands = [model.main.input((4,)), model.main.constant(w, "float32")]
    model.main.outputs = [model.main.tensor((4,))]
    model.main.apply("Scale", operands, model.main.outputs)
    (tmp_path / "model.tflite").write_bytes(model.serialize())
    data = arrays_file(input_0=x, output_0=x + w)
    output(tine("verify", tmp_path / "model.tflite", "-i", data, *EXTERNAL, *port(SCALE)))


@pytest.mark.parametrize(("precision", "decibels"), [("w8", 30), ("f16", 40)])
def test_a_custom_operator_among_other_formats(tine, precision, decibels):
    verdict = report(tine("verify", *CHECKED, *ACCELERATOR, "--precision", precision, "--json"))
    assert verdict["min_sqnr_db"] == decibels and "equals_quantized_graph" not in verdict["outputs"][0]


def test_an_operator_of_a_model_that_pytorch_quantized(tine, port):
    model = ROOT / "tests/models/quantized/per_channel.pt2"
    relu = port(
        "for (size_t i = 0; i < call->tensors[0].bytes / 4; i++)\n"
        "    ((float *)out[0])[i] = __builtin_fmaxf(((const float *)in[0])[i], 0);\nreturn 0;"
    )
    output(
        tine("verify", model, "-i", model.with_suffix(".npz"), *EXTERNAL, "--external", "aten.relu", *relu)
    )


def test_a_custom_operator_points_to_the_delegate(tine):
    result = tine("inspect", DENOISER)
    assert result.returncode == 1 and "--delegate external" in result.stdout + result.stderr
    assert report(tine("inspect", DENOISER, *EXTERNAL, "--json"))["problems"] == []


def test_failures_of_the_function_are_reported(tine, port):
    assert "prepare function refused" in refusal(tine("run", *CHECKED, *port("return 0;", prepared="1")))
    for command in ("run", "bench"):
        assert "delegate reported a failure" in refusal(tine(command, *CHECKED, *port("return 1;")))
    assert "port.c" in tine("run", *CHECKED, *port("not C")).stderr.splitlines()[0]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["run", *CHECKED], 2, "add --external-source"),
        (["run", *CHECKED, "--external-source", "absent.c"], 2, "absent.c is none"),
        (["run", DENOISER, "--external", "encoder"], 2, "--external needs --delegate external"),
        (["run", *CHECKED, *ACCELERATOR, "--external", "encode"], 1, "names no module or operator"),
        (["run", ROOT / "tests/cli/api/total.txt", *EXTERNAL, *ACCELERATOR], 1, "has nothing to take"),
        (["verify", DENOISER, *EXTERNAL, *ACCELERATOR], 1, "a file with output_N arrays"),
        (
            ["run", *CHECKED, *ACCELERATOR, "--precision", "int8", "--calibrate", EXAMPLE / "denoiser.npz"],
            1,
            "quantize it before exporting",
        ),
        (
            [
                *["run", *CHECKED, *ACCELERATOR, "--external", "encoder"],
                *["--pool", "fast=64K", "--place-weights", "encoder=fast"],
            ],
            1,
            "encoder is delegated",
        ),
    ],
)
def test_what_cannot_work_is_refused(tine, arguments, status, cause):
    result = tine(*arguments)
    assert result.returncode == status and cause in result.stderr
