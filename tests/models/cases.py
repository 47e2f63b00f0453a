"""The test models. Each holds many related operators, since each costs a run of the C compiler."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
import torch.nn.functional as F
from torch import nn


class Function(nn.Module):
    """A module from a function, whose first argument reaches the keyword layers and buffers."""

    def __init__(self, function, **parts):
        super().__init__()
        self.function = function
        for name, part in parts.items():
            (self.add_module if isinstance(part, nn.Module) else self.register_buffer)(name, part)

    def forward(self, *xs):
        return self.function(self, *xs)


class Each(nn.ModuleList):
    """Several layers side by side on one input."""

    def forward(self, x):
        return [layer(x) for layer in self]


def stateless(function):
    return lambda: Function(lambda _, *xs: function(*xs))


def integers(low, high, *shape):
    return lambda: torch.randint(low, high, shape)


@dataclass
class Case:
    build: Callable[[], nn.Module]
    inputs: list[Any]  # the shape of normal noise, or a function that draws the input
    samples: int = 1
    decomposed_too: bool = False
    dtype: torch.dtype = torch.float32
    options: dict[str, Any] = field(default_factory=dict)  # for torch.export.export
    answer_inputs: list[Any] | None = None  # if the answers are for other shapes than the export


def arithmetic(a, b):
    unit = a.tanh() * 0.9
    return (
        torch.sub(a, b, alpha=2), 1 - a, a / b, torch.div(a, b, rounding_mode="floor"), a % b, a.lerp(b, 0.3),
        a.clamp(min=b), a.round(decimals=1), a.abs() ** 0.3, 2**a, unit.asin(), unit.acos(), unit.atanh(),
        a.sinh(), a.asinh(), a.sinc(), torch.hypot(a * 1e30, b), torch.logaddexp(a, b), a.abs().log10(),
        torch.where((a > b) & ~(a > 1), a, 0.0), a.log().nan_to_num(3), a.masked_fill(b < 0, -1.5).triu(1),
    )  # fmt: skip


def exact_integers(i, j):
    large = i * (2**53 + 1) + j
    return (
        large, large // 7, large % -5, torch.div(large, 3, rounding_mode="trunc"), large.sum(),
        large.cumsum(1), large > 2**53, i @ j.T, (i << 3) ^ j, i / 2, i.to(torch.uint8) + 200,
        (i > 0) + (j > 0), i.clamp(-1, 2),
    )  # fmt: skip


def activations(x):
    functions = (
        F.relu6, F.silu, F.hardswish, F.hardsigmoid, F.leaky_relu, F.elu, F.selu, F.softplus, F.mish, F.gelu,
        F.logsigmoid, F.softshrink, F.glu, lambda y: y.softmax(0), lambda y: y.log_softmax(1),
    )  # fmt: skip
    return [function(x * 4) for function in functions]


def convolutions():
    return Each([
        nn.Sequential(nn.Conv2d(4, 6, 3, padding=1), nn.BatchNorm2d(6), nn.ReLU(inplace=True), nn.PReLU(6)),
        nn.Conv2d(4, 4, (2, 3), padding="same", dilation=(3, 1), groups=4),
        nn.Conv2d(4, 2, 3, stride=(2, 1), padding=2, padding_mode="circular"),
        nn.ConvTranspose2d(4, 2, 3, stride=2, padding=1, output_padding=1, groups=2),
        nn.Sequential(nn.Flatten(2), nn.Conv1d(4, 3, 5, 4, 2, padding_mode="reflect")),
        nn.Sequential(nn.Flatten(2), nn.ConvTranspose1d(4, 1, 4, 3)),
        nn.Sequential(nn.Unfold(2, padding=1, stride=2), nn.Fold((5, 6), 2, padding=1, stride=2)),
    ])  # fmt: skip


def pooling(x):
    maxima, indices = F.max_pool2d(x, 2, return_indices=True)
    return (
        F.max_pool2d(x, 3, 2, 1, ceil_mode=True), indices, F.max_unpool2d(maxima, indices, 2),
        F.avg_pool2d(x, 3, 2, 1, ceil_mode=True), F.avg_pool2d(x, 3, 2, 1, count_include_pad=False),
        F.avg_pool2d(x, 2, 1, 1, divisor_override=3), F.avg_pool1d(x[0, 0], 3),
        F.adaptive_avg_pool2d(x, (4, 3)), F.adaptive_avg_pool2d(x, 1), F.adaptive_max_pool2d(x, (4, 3)),
        F.local_response_norm(x, 2, alpha=1.0),
    )  # fmt: skip


def resizing(x, grid):
    return (
        F.interpolate(x, scale_factor=1.7), F.interpolate(x, (3, 9), mode="nearest-exact"),
        F.interpolate(x, (7, 4), mode="bilinear"),
        F.interpolate(x, (7, 4), mode="bicubic", align_corners=True),
        F.interpolate(x, (2, 3), mode="bicubic", antialias=True),
        F.interpolate(x[0], scale_factor=2.5, mode="linear"), F.pixel_shuffle(x, 2),
        F.grid_sample(x, grid, align_corners=False),
        F.grid_sample(x, grid, padding_mode="reflection", align_corners=True),
    )  # fmt: skip


def norms():
    return Each([
        nn.LayerNorm((4, 7)), nn.RMSNorm(7), nn.GroupNorm(2, 4), nn.InstanceNorm1d(4, affine=True),
        nn.BatchNorm1d(4), nn.BatchNorm1d(4, track_running_stats=False),
        nn.utils.parametrizations.weight_norm(nn.Conv1d(4, 3, 2)),
    ])  # fmt: skip


def reductions(x):
    return (
        x.mean((0, 2)), x.sum(1, keepdim=True), x.prod(0), x.amin(2), x.var(-1),
        *torch.std_mean(x, 0, correction=0), x.norm(p=3, dim=1), x.logsumexp(2), (x > 1).any(1), *x.max(0),
        x.argmin(), *x.topk(2, 1, largest=False), *x.sort(2), x.median(), x.cumsum(1), *x.cummax(2),
        x.diff(2), x[:, :0].sum(1),
    )  # fmt: skip


def products(a, b):
    return (
        a @ b, a @ b[:, 0], torch.einsum("bij,jk,bil->lk", a, b, a), torch.einsum("...ii", a[..., :3]),
        torch.addmm(b[0], a[0], b, beta=2, alpha=0.5), torch.tensordot(a, b, ([2], [0])), b[0].outer(b[1]),
        F.cosine_similarity(a[0], a[1]), torch.cdist(a[0], b.T),
    )  # fmt: skip


def layout(x):
    return (
        x[:, 1::2, -3:], x[0, -1], x.flip(0, 2), x.roll((1, -2), (1, 2)), x.permute(2, 0, 1).reshape(5, 8),
        torch.cat([*x.chunk(3, 2), x[..., :0]], 2), torch.stack(x.unbind(1), -1), x.repeat(1, 2, 1),
        x.repeat_interleave(2, 0), x.unfold(2, 3, 2), x.diagonal(1, 1, 2), x.mT.as_strided((2, 3), (7, 2), 1),
        F.pad(x, (2, -1, 0, 1), value=1.5), F.pad(x, (1, 2), "replicate"), x[:, :0],
    )  # fmt: skip


def indexing(x, i):
    positive = i % 4
    constant_mask = torch.arange(4) % 3 == 0
    spread = positive.expand(3, 2, 2)
    return (
        x[:, i], x[i % 3, :, i], x[:, i, -i], x[:, constant_mask], F.embedding(positive, x[0]),
        x.gather(1, spread), x.scatter_add(2, spread, x), x.index_add(1, positive[0], x[:, :2]),
        F.one_hot(positive, 4), x.index_put((i % 3, i), x[0, 0], accumulate=True),
        x.index_put((x > 0,), torch.tensor(2.0)),
    )  # fmt: skip


def creation(x):
    return (
        x + torch.arange(6), x * torch.linspace(-1, 2, 6), torch.eye(3, 6) + x,
        torch.full((2, 6), 0.5).tril() * x, x * torch.hann_window(6), x * torch.kaiser_window(6, False, 5.0),
        torch.arange(0.5, 2, 0.25) - x, x.new_ones(2, dtype=torch.int32),
        x * torch.tensor([3, 1]).max().item(),
    )  # fmt: skip


def writes_through_views(x):
    y = x * 2
    earlier_view, snapshot = y[1], y.clone()
    y[:, 1:3] += 1
    y.T[::2].mul_(-1)
    y.diagonal().zero_()
    y.reshape(-1)[5] = 7  # a view
    y.T.reshape(-1).add_(100)  # a copy
    y.contiguous().float()[2].relu_()  # the tensor itself
    y.T.contiguous().sub_(100)  # a copy
    left, right = y.chunk(2, 1)
    left.copy_(right.flip(0))
    y[y > 3] = 3
    return y, earlier_view, snapshot


def recurrent():
    def run(self, x):
        cell = self.gru_cell(self.lstm_cell(x[0])[0])
        return self.lstm(x), self.gru(x), self.rnn(x[:, 0]), cell

    return Function(
        run,
        lstm=nn.LSTM(3, 4, 2, bidirectional=True, proj_size=2),
        gru=nn.GRU(3, 4, batch_first=True, bias=False),
        rnn=nn.RNN(3, 2, nonlinearity="relu"),
        lstm_cell=nn.LSTMCell(3, 4),
        gru_cell=nn.GRUCell(4, 2),
    )


def attention():
    def run(self, query, key):
        attend = F.scaled_dot_product_attention
        return (
            attend(query, key, key, is_causal=True, enable_gqa=True),
            attend(query[0], key[0, :1], key[0, 1:], query[0, 0, :, :3] > 0, scale=0.3),
            self.layer(query[0]),
        )

    return Function(run, layer=nn.TransformerEncoderLayer(4, 2, 6, batch_first=True))


def spectra(x):
    window = torch.hann_window(12)
    spectrum = torch.stft(x, 16, 4, 12, window, return_complex=True)
    masked = spectrum * torch.polar(spectrum.abs().sigmoid(), spectrum.real) / (spectrum.conj() + 9j)
    return (
        torch.istft(masked, 16, 4, 12, window, length=38),
        torch.view_as_real(torch.fft.fft2(x, norm="ortho")[:, 1::3].T),
        torch.fft.irfft(torch.fft.rfft(x, 30).exp().roll(1, 0), 15, norm="forward"),
    )


def streaming():
    def step(self, x):
        window = torch.cat([self.past, x], -1)
        self.past.copy_(window[..., 1:])
        y, hidden = self.gru(self.conv(window).mT, self.hidden)
        self.hidden[:] = hidden
        self.keys.index_copy_(1, self.position, y)
        seen = torch.arange(4) <= self.position
        self.position.add_(1)
        return F.scaled_dot_product_attention(y, self.keys, self.keys, seen[None])

    return Function(
        step,
        conv=nn.Conv1d(2, 3, 3),
        gru=nn.GRU(3, 4),
        past=torch.randn(1, 2, 2),
        hidden=torch.randn(1, 1, 4),
        keys=torch.zeros(1, 4, 4),
        position=torch.zeros(1, dtype=torch.long),
    )


class SharedWeights(nn.Module):
    def __init__(self):
        super().__init__()
        self.encode, self.decode = nn.Linear(5, 5), nn.Linear(5, 5)
        self.decode.weight = self.encode.weight
        storage = torch.randn(8, 5)
        self.register_buffer("rows", storage[2:].T)
        self.register_buffer("column", storage[:6, 3], persistent=False)
        self.register_buffer("brain_float", torch.randn(6).bfloat16())
        self.rotation = torch.randn(6, dtype=torch.complex64)

    def forward(self, x):
        y = self.decode(self.encode(x)) @ self.rows + self.column + self.brain_float
        return (y * self.rotation).imag


class Ports(nn.Module):
    def forward(self, audio, repeats, cache, *, gain):
        with torch.no_grad():
            level = audio.abs() * repeats
        with torch.autocast("cpu", enabled=False):
            mixed = level * gain + cache["left"]
        return {"level": level, "nothing": None, "scores": {"best": mixed.amax()}, "same": [audio]}


class Dynamic(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv1d(2, 3, 3, stride=2)

    def forward(self, signal, gain):
        y = self.conv(signal * gain)
        return (
            y[..., : y.shape[2] // 2].flatten(1) * signal.shape[2] ** -0.5 + torch.arange(y.size(0))[:, None]
        )


class Branching(nn.Module):
    def forward(self, signal):
        return signal * 2 if signal.size(0) % 4 == 0 else signal


BATCH = torch.export.Dim("batch", max=8)
IMAGE = (1, 4, 5, 6)

CASES = {
    "arithmetic": Case(stateless(arithmetic), [(3, 5), (5,)]),
    "exact_integers": Case(stateless(exact_integers), [integers(-9, 9, 2, 3)] * 2),
    "activations": Case(stateless(activations), [(3, 6)]),
    "convolutions": Case(convolutions, [IMAGE], decomposed_too=True),
    "pooling": Case(stateless(pooling), [(1, 2, 6, 8)]),
    "resizing": Case(stateless(resizing), [IMAGE, (1, 2, 3, 2)]),
    "norms": Case(norms, [(2, 4, 7)], decomposed_too=True),
    "reductions": Case(stateless(reductions), [(3, 4, 5)]),
    "products": Case(stateless(products), [(2, 3, 4), (4, 5)]),
    "layout": Case(stateless(layout), [(2, 4, 5)]),
    "indexing": Case(stateless(indexing), [(3, 4, 5), integers(-4, 4, 2, 2)], samples=2),
    "creation": Case(stateless(creation), [(6,)]),
    "writes_through_views": Case(stateless(writes_through_views), [(3, 4)], decomposed_too=True),
    "recurrent": Case(recurrent, [(4, 2, 3)]),
    "attention": Case(attention, [(1, 4, 3, 4), (1, 2, 3, 4)], decomposed_too=True),
    "spectra": Case(stateless(spectra), [(2, 40)]),
    "streaming": Case(streaming, [(1, 2, 1)], samples=4, decomposed_too=True),
    "shared_weights": Case(SharedWeights, [(2, 5)]),
    "float64": Case(lambda: nn.Sequential(nn.Linear(5, 3), nn.Tanh()), [(2, 5)], dtype=torch.float64),
}

# These need options or a look at their ports, and have tests of their own.
SPECIAL_CASES = {
    "float16": Case(lambda: nn.Linear(5, 3), [(2, 5)], dtype=torch.float16),
    "ports": Case(
        Ports,
        [(4,), lambda: 3, lambda: {"left": torch.randn(4)}],
        options={"kwargs": {"gain": torch.tensor(0.5)}},
    ),
    "dynamic": Case(
        Dynamic,
        [(2, 2, 20), (2, 1, 1)],
        options={"dynamic_shapes": ({0: BATCH, 2: torch.export.Dim.DYNAMIC(max=100)}, {0: BATCH})},
        answer_inputs=[(3, 2, 31), (3, 1, 1)],
    ),
    "branching": Case(Branching, [(8,)], options={"dynamic_shapes": ({0: torch.export.Dim.AUTO},)}),
    "asserting": Case(
        Branching,
        [(8,)],
        options={
            "dynamic_shapes": ({0: torch.export.Dim.AUTO},),
            "prefer_deferred_runtime_asserts_over_guards": True,
        },
    ),
    "subscripts": Case(stateless(lambda x, i, j: x[i, j]), [(3, 4), integers(0, 3, 1), integers(0, 4, 1)]),
}


def unknown_operators():
    first = Function(lambda _, x: torch.linalg.matrix_exp(x))
    second = Function(lambda _, x: x.lgamma() + torch.linalg.matrix_exp(x))
    return nn.Sequential(first, nn.ReLU(), second).eval()


def overlapping_state():
    storage = torch.zeros(4)
    return Function(
        lambda self, x: self.first.add_(x[0, :3]) + self.second, first=storage[:3], second=storage[1:]
    )


# Each takes a 4 x 4 matrix.
REFUSED = {
    "unknown_operators": unknown_operators,
    "training_mode": lambda: nn.Sequential(nn.BatchNorm1d(4), nn.Dropout()).train(),
    "data_dependent_shape": stateless(lambda x: x[x > 0].exp().sum()),
    "unknown_argument": stateless(lambda x: x.scatter_reduce(0, x.argsort(), x, "prod")),
    "overlapping_state": overlapping_state,
    "converting_out": stateless(lambda x: torch.add(x.byte(), x.byte(), out=torch.empty_like(x))),
}
