"""ONNX's operators against the onnx package's reference evaluator. `make conformance` runs more cases."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from tools import output, report

RANDOM = np.random.default_rng(0)
INPUTS = {
    "image": RANDOM.standard_normal((2, 4, 5, 6), np.float32),
    "volume": RANDOM.standard_normal((1, 2, 4, 5, 3), np.float32),
    "rows": RANDOM.standard_normal((2, 3, 8), np.float32),
    "grid": RANDOM.uniform(-1.3, 1.3, (2, 3, 2, 2)).astype(np.float32),
    "list": np.float32([0.5, 2, 1.25, 3]),
    "number": np.float32(0.75),
    "edges": np.float32([0, 1e-3, 0.0029296875, 0.47, 17, 19, -464, 465, 61440, np.inf, -np.inf]),
    "whole": np.int32([[7, -7, 300], [-70000, 5, 5]]),
    "picks": np.int64([[1, -1, 0], [0, 1, -2]]),
    "lengths": np.int64([3, 2]),
}


def ints(*numbers):
    return np.int64(numbers)


def floats(*numbers):
    return np.float32(numbers)


class Node:
    """Inputs are names in INPUTS, constant arrays, other nodes, or None."""

    def __init__(self, operator, *inputs, results=1, **attributes):
        self.operator, self.inputs, self.results, self.attributes = operator, inputs, results, attributes

    def add_to(self, graph):
        inputs = [self._add_input(graph, source) for source in self.inputs]
        outputs = [f"{self.operator}_{len(graph.node)}_{i}" for i in range(self.results)]
        graph.node.append(helper.make_node(self.operator, inputs, outputs, **self.attributes))
        return outputs

    @staticmethod
    def _add_input(graph, source):
        if isinstance(source, Node):
            return source.add_to(graph)[0]
        if source is None or isinstance(source, str):
            return source or ""
        graph.initializer.append(numpy_helper.from_array(np.asarray(source), f"c{len(graph.initializer)}"))
        return graph.initializer[-1].name


def declaration(name, array):
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)


def build(nodes, opset):
    """The model, its inputs, and the names of its outputs, which are not declared yet."""
    graph = onnx.GraphProto()
    names = [name for node in nodes for name in node.add_to(graph)]
    inputs = {name: array for name, array in INPUTS.items() if any(name in node.input for node in graph.node)}
    graph.input.extend(declaration(name, array) for name, array in inputs.items())
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)]), inputs, names


@pytest.fixture
def check(tine, tmp_path, arrays_file):
    """check(nodes, opset, expected) runs them as one model. By default the reference evaluator judges."""

    def run(nodes, opset=25, expected=None):
        model, inputs, names = build(nodes, opset)
        expected = expected or ReferenceEvaluator(model).run(names, inputs)
        model.graph.output.extend(map(declaration, names, expected))
        path = tmp_path / "model.onnx"
        onnx.save(model, path)
        output(
            tine("run", path, "-i", arrays_file(**inputs), "-o", tmp_path / "out.npz", "--target", "portable")
        )
        with np.load(tmp_path / "out.npz") as results:
            for name, got, want in zip(names, results.values(), expected, strict=True):
                tolerance = 1e-5 if want.dtype == np.float32 else 0
                np.testing.assert_allclose(got, want, tolerance, tolerance, err_msg=name, strict=True)
        return path

    return run


def through(element_type, source, **attributes):
    return Node("Cast", Node("Cast", source, to=element_type, **attributes), to=onnx.TensorProto.FLOAT)


UINT16 = Node("Cast", "whole", to=onnx.TensorProto.UINT16)
HEADS = {"q_num_heads": 2, "kv_num_heads": 2}
CACHE = RANDOM.standard_normal((2, 2, 2, 4), np.float32)
ANGLES = RANDOM.standard_normal((2, 2), np.float32)
SMALL_FLOATS = [
    getattr(onnx.TensorProto, f"FLOAT8{name}") for name in ("E4M3FN", "E4M3FNUZ", "E5M2", "E5M2FNUZ")
]

FAMILIES = {
    "arithmetic": [
        Node("Div", "whole", np.int32(2)),
        Node("Mod", "whole", np.int32(-4)),
        Node("Mod", "rows", "number", fmod=1),
        Node("Pow", "list", ints(2)),
        Node("Pow", "picks", np.float32(3)),
        Node("Mean", "list", "number", floats(1, 2, 3, 4)),
        Node("Clip", "rows", None, "number"),
        Node("Clip", "whole", np.int32(-2), np.int32(6)),
        Node("Where", Node("GreaterOrEqual", "list", "number"), "list", np.float32(9)),
        Node("IsInf", "edges", detect_positive=0),
        Node("BitShift", "whole", np.int32(2), direction="RIGHT"),
    ],
    "casts": [
        Node(
            "DequantizeLinear", Node("Cast", "picks", to=onnx.TensorProto.INT16), floats(2), np.int16([-1024])
        ),
        *(through(kind, "edges", saturate=saturate) for kind in SMALL_FLOATS for saturate in (0, 1)),
        *(through(kind, "whole") for kind in (onnx.TensorProto.INT4, onnx.TensorProto.UINT32)),
        Node("CastLike", Node("Mul", UINT16, UINT16), "whole"),
        Node("CastLike", Node("Sub", np.uint32([3, 4_000_000_000]), np.uint32(5)), "picks"),
        *(
            Node(
                "CastLike", np.arange(256, dtype=np.uint8).view(helper.tensor_dtype_to_np_dtype(kind)), "list"
            )
            for kind in SMALL_FLOATS
        ),
    ],
    "activations": [
        *(
            Node(name, "rows")
            for name in ("Selu", "HardSigmoid", "HardSwish", "Softplus", "Softsign", "Mish")
        ),
        *(Node(name, "rows", alpha=0.4) for name in ("LeakyRelu", "Elu", "Celu", "ThresholdedRelu", "Swish")),
        *(Node(name, "rows", axis=1) for name in ("Softmax", "LogSoftmax", "Hardmax")),
        Node("PRelu", "image", floats(1, 2, 3, 4).reshape(4, 1, 1)),
        Node("Gelu", "rows", approximate="tanh"),
        Node("Shrink", "rows", bias=0.25),
    ],
    "reductions": [
        *(
            Node(f"Reduce{name}", "image", ints(1, -1), keepdims=0)
            for name in ("L1", "L2", "LogSumExp", "Min")
        ),
        Node("ReduceMean", "whole"),
        Node("ReduceSumSquare", "rows", noop_with_empty_axes=1),
        Node("ArgMax", "whole", axis=1, select_last_index=1),
        Node("TopK", "rows", ints(2), largest=0, results=2),
        Node("CumSum", "rows", np.int64(1), exclusive=1, reverse=1),
        Node("Einsum", "rows", "rows", equation="bij,bkj->bik"),
    ],
    "norms": [
        Node(
            "BatchNormalization", "image", "list", floats(1, 0, 2, 3), floats(0, 1, -1, 2), floats(1, 2, 3, 4)
        ),
        Node("InstanceNormalization", "image", "list", floats(1, 0, 2, 3)),
        Node("GroupNormalization", "image", "list", floats(1, 0, 2, 3), num_groups=2),
        Node("LayerNormalization", "image", np.arange(6, dtype=np.float32), "number", axis=2, results=3),
        Node("RMSNormalization", "rows", np.arange(8, dtype=np.float32)),
        Node("LpNormalization", "rows", p=1, axis=1),
        Node("MeanVarianceNormalization", "image"),
        Node("LRN", "image", size=2, alpha=0.5),
    ],
    "indices": [
        Node("Gather", "image", "picks", axis=2),
        Node("GatherElements", "whole", "picks", axis=1),
        Node("GatherND", "image", "picks", batch_dims=1),
        Node("ScatterElements", "whole", "picks", "whole", reduction="add"),
        Node("ScatterND", "rows", "picks", floats(5, 6)),
        Node("ScatterND", "rows", ints([1, 1], [1, 2]), np.ones((2, 8), np.float32)),
        Node("ScatterND", "rows", ints([0, 0], [1, 0], [0, 1], [1, 1]), RANDOM.random((4, 8), np.float32)),
        Node("ReverseSequence", "rows", "lengths", batch_axis=0, time_axis=1),
        Node("Compress", "rows", np.array([True, False, True]), axis=1),
    ],
    "creation": [
        Node("OneHot", "picks", np.int64(3), floats(2, 5), axis=1),
        Node("Trilu", "rows", np.int64(1), upper=0),
        Node("EyeLike", "whole", k=1),
        Node("Add", "list", Node("Range", np.float32(5), np.float32(1.5), np.float32(-1))),
        Node("Pad", "rows", ints(1, -2, 0, 3), "number", ints(1, -1)),
        Node("Pad", "whole", ints(0, 1, 1, 0), np.int32(2**30 + 1)),
        *(Node("Pad", "rows", ints(0, 2, -1, 0, 0, 3), mode=mode) for mode in ("reflect", "edge", "wrap")),
    ],
    "pooling": [
        Node("MaxPool", "image", kernel_shape=[2, 3], strides=[2, 2], ceil_mode=1, results=2),
        Node("MaxPool", "volume", kernel_shape=[2, 2, 2], dilations=[2, 1, 1]),
        Node("AveragePool", "image", kernel_shape=[2, 3], strides=[2, 2], auto_pad="SAME_LOWER"),
        Node("AveragePool", "rows", kernel_shape=[3], dilations=[2], pads=[1, 2], count_include_pad=1),
        Node("LpPool", "image", kernel_shape=[2, 2], p=3),
        Node("GlobalAveragePool", "volume"),
    ],
    "resizing": [
        Node("Resize", "image", None, floats(1, 1, 2, 1.5)),
        Node("Resize", "image", None, None, ints(2, 4, 3, 11), mode="cubic", exclude_outside=1),
        Node("Resize", "image", None, floats(0.5), mode="linear", antialias=1, axes=[3]),
        Node(
            "Resize",
            "rows",
            None,
            None,
            ints(2, 3, 5),
            mode="linear",
            coordinate_transformation_mode="align_corners",
        ),
        Node("GridSample", "image", "grid"),
        Node("GridSample", "image", "grid", mode="cubic", padding_mode="reflection"),
    ],
    "attention": [
        Node("Attention", "rows", "rows", "rows", is_causal=1, **HEADS),
        Node(
            "Attention",
            "rows",
            "rows",
            "rows",
            None,
            CACHE,
            CACHE,
            is_causal=1,
            softcap=2.0,
            qk_matmul_output_mode=2,
            results=4,
            **HEADS,
        ),
        Node("Attention", "rows", "rows", "rows", None, None, None, "lengths", left_window_size=1, **HEADS),
        Node(
            "RotaryEmbedding",
            "rows",
            ANGLES,
            ANGLES.T,
            Node("Mod", "picks", np.int64(2)),
            num_heads=2,
            interleaved=1,
        ),
    ],
}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_agrees_with_the_reference(check, family):
    check(FAMILIES[family])


def test_early_opsets_flatten_softmax_and_take_attributes(check):
    powers = np.exp(INPUTS["rows"])
    nodes = [
        Node("Softmax", "rows"),
        Node("Clip", "list", max=2.0),
        Node("Pad", "list", pads=[1, 0], value=7.0),
        Node("Upsample", "list", floats(1.5)),
    ]
    expected = [
        powers / powers.sum((1, 2), keepdims=True),
        floats(0.5, 2, 1.25, 2),
        floats(7, 0.5, 2, 1.25, 3),
        floats(0.5, 0.5, 2, 1.25, 1.25, 3),
    ]
    check(nodes, 9, expected)


def test_an_average_does_not_count_what_hangs_over_the_padding(check):
    signal = Node("Reshape", "list", ints(1, 1, 4))
    pool = Node(
        "AveragePool", signal, kernel_shape=[3], strides=[2], pads=[1, 1], ceil_mode=1, count_include_pad=1
    )
    check([pool], expected=[floats(2.5 / 3, 6.25 / 3, 3 / 2).reshape(1, 1, 3)])


def test_log_softmax_keeps_a_small_log_probability(check):
    nodes = [Node("Mul", Node("LogSoftmax", Node("Mul", "list", np.float32(20))), floats(0, 0, 0, 1e9))]
    check(nodes, expected=[floats(0, 0, 0, -1e9 * np.exp(-20))])


def test_a_scatter_into_a_block_needs_no_indices(check, tine, tmp_path):
    path = check([Node("ScatterND", "rows", ints([1, 1], [1, 2]), np.ones((2, 8), np.float32))])
    layers = report(tine("compile", path, "-o", tmp_path / "c", "--json"))["layers"]
    assert not [layer for layer in layers if "scatter" in layer["kernel"]]


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        (Node("Resize", "rows", None, floats(1, 1, 2), mode="area"), 'mode="area"'),
        (Node("Resize", "rows", None, floats(1, 1, 1e30)), "do not fit"),
        (Node("Resize", "whole", None, floats(1, 2), mode="linear"), "between integers"),
        (Node("Range", np.int64(0), np.int64(4), np.int64(0)), "do not fit"),
        (Node("MaxPool", "rows", kernel_shape=[9]), "does not fit"),
        (Node("TopK", "rows", ints(9), results=2), "do not fit"),
        (Node("NonZero", "rows"), "depends on the inputs"),
        (Node("Cast", "rows", to=onnx.TensorProto.STRING), "string"),
        (Node("Relu", "rows", slope=2.0), "slope"),
    ],
    ids=lambda value: getattr(value, "operator", ""),
)
def test_a_refusal_names_the_operator_and_the_cause(tine, tmp_path, node, cause):
    model, _, names = build([node], 25)
    model.graph.output.append(helper.make_tensor_value_info(names[0], onnx.TensorProto.FLOAT, None))
    onnx.save(model, tmp_path / "model.onnx")
    result = tine("compile", tmp_path / "model.onnx", "-o", tmp_path / "c")
    assert result.returncode == 1
    assert f"{node.operator}: " in result.stderr
    assert cause in result.stderr
