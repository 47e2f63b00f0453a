"""Turns PyTorch's own operator samples (OpInfo) into modules whose tensor arguments are inputs."""

import fnmatch
import itertools
import random

import torch
from torch import nn
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils import _pytree as pytree

RANDOM = [
    "*dropout*", "*fractional_max_pool*", "*_lowrank", "*rrelu", "bernoulli", "cauchy", "exponential",
    "geometric", "log_normal", "multinomial", "normal*", "rand*", "uniform",
]  # fmt: skip
UNINITIALISED = ["empty*", "new_empty*", "resize_", "resize_as_"]

# Complex numbers are tried on the transforms, and on the arithmetic that surrounds them in audio models.
TAKES_COMPLEX = [
    "fft.*", "stft", "istft", "abs", "add", "angle", "cat", "conj", "conj_physical", "div.no_rounding_mode",
    "exp", "imag", "mul", "neg", "permute", "real", "reshape", "stack", "sub", "sum", "transpose",
    "view_as_real",
]  # fmt: skip

# Which of several equal values these pick is unspecified, and only floats are drawn without ties.
BREAKS_TIES_FREELY = ["kthvalue", "median", "mode", "nanmedian", "topk"]

NPZ_TYPES = {
    torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64,
    torch.float16, torch.float32, torch.float64,
}  # fmt: skip


def _matches(name, patterns):
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


OPINFOS = {info.full_name: info for info in op_db if not _matches(info.full_name, RANDOM + UNINITIALISED)}


class Call(nn.Module):
    """One call of an operator. Complex tensors enter and leave as pairs of floats."""

    def __init__(self, function, sample):
        super().__init__()
        self.function = function
        self.arguments, self.structure = pytree.tree_flatten(((sample.input, *sample.args), sample.kwargs))
        self.description = ", ".join(
            [_describe(value) for value in (sample.input, *sample.args)]
            + [f"{name}={_describe(value)}" for name, value in sample.kwargs.items()]
        )
        self.copies_inputs = False

    def example_inputs(self):
        tensors = [_as_real(argument) for argument in self.arguments if torch.is_tensor(argument)]
        # A model needs an input even if the call, such as that of `arange`, does not.
        return [tensor.clone(memory_format=torch.contiguous_format) for tensor in tensors] or [torch.zeros(1)]

    def forward(self, *inputs):
        unused = iter([tensor.clone() for tensor in inputs] if self.copies_inputs else inputs)
        leaves = [_like(leaf, next(unused)) if torch.is_tensor(leaf) else leaf for leaf in self.arguments]
        arguments, keywords = pytree.tree_unflatten(leaves, self.structure)
        results = pytree.tree_leaves(self.function(*arguments, **keywords))
        return [_as_real(result) for result in results if result is not None]


def draw_calls(name, limit):
    """Up to `limit` calls per element type, spread evenly over the samples. The same on every run."""
    info = OPINFOS[name]
    calls = []
    for dtype in _types_to_try(info):
        random.seed(0)
        torch.manual_seed(0)
        samples = list(info.sample_inputs("cpu", dtype))
        candidates = [Call(info.op, sample) for sample in _spread(samples, limit)]
        calls += [call for call in candidates if _prepare(call)]
    return calls


def _types_to_try(info):
    types = [torch.float32]
    if not _matches(info.full_name, BREAKS_TIES_FREELY):
        types += [torch.int64, torch.bool]
    if _matches(info.full_name, TAKES_COMPLEX):
        types.append(torch.complex64)
    return [dtype for dtype in types if dtype in info.supported_dtypes("cpu")]


def _spread(items, limit):
    if len(items) <= limit:
        return items
    # One from each stretch: a fixed stride would lock on to one value of the samples' innermost loop.
    bounds = [index * len(items) // limit for index in range(limit + 1)]
    chooser = random.Random(0)
    return [chooser.choice(items[start:end]) for start, end in itertools.pairwise(bounds)]


def _prepare(call):
    """Tries the call, and returns whether it can be a model: dense tensors in, dense tensors out."""
    try:
        inputs = call.example_inputs()
        outputs = call(*inputs)
    except Exception:  # Some samples rely on the strides or the layout that their copies have lost.
        return False
    if not outputs or not all(_fits_npz(tensor) for tensor in inputs + outputs):
        return False
    # A model may not write to its caller's buffers, so an operator that works in place gets copies.
    call.copies_inputs = not all(
        after.shape == before.shape and torch.allclose(after, before, rtol=0, atol=0, equal_nan=True)
        for after, before in zip(inputs, call.example_inputs(), strict=True)
    )
    return True


def _fits_npz(value):
    return torch.is_tensor(value) and value.layout == torch.strided and value.dtype in NPZ_TYPES


def _as_real(value):
    if not torch.is_tensor(value) or not value.is_complex():
        return value
    return torch.view_as_real(value.resolve_conj() if value.is_conj() else value)


def _like(original, tensor):
    return torch.view_as_complex(tensor) if original.is_complex() else tensor


def _describe(value):
    if torch.is_tensor(value):
        return f"{str(value.dtype).removeprefix('torch.')}{list(value.shape)}"
    if isinstance(value, (list, tuple)):
        return f"({', '.join(_describe(item) for item in value)})"
    return repr(value)
