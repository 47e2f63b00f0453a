"""Compiles random PyTorch modules, and compares a few calls with PyTorch's own."""

import argparse
import copy
import os
import random
import re
import sys
import warnings
from pathlib import Path

import torch
from torch import nn

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "python"))

import tine  # noqa: E402

# Of x, of an earlier value y of its shape, and of what `settings` draws. One that raises is left out.
EXPRESSIONS = """
x + y; x - 0.5 * y; x * y; torch.add(x, y, alpha=k); torch.maximum(x, y); x / (y.abs() + 1)
torch.lerp(x, y, 0.3); torch.addcmul(x, x, y, value=0.5); F.relu(x); F.gelu(x); F.silu(x); F.hardswish(x)
F.elu(x, 0.7); F.softplus(x); F.leaky_relu(x, 0.1); F.mish(x); x.tanh(); x.sigmoid(); x.clamp(-0.5, 0.7)
(x.abs() + 1).log(); F.glu(x, a); x.softmax(a); x.log_softmax(a); F.normalize(x + 3, dim=a)
x.mean(a, keepdim=keep); x.sum((a, b), keepdim=keep); x.amax(a, keepdim=keep)
x.var(a, correction=0, keepdim=keep); x.logsumexp(a); x.cumsum(a); x.sort(a).values; x.topk(k, a).values
x - x.mean(a, keepdim=True); x.transpose(a, b); x.movedim(a, b); x.flatten(a); x.unsqueeze(a); x.squeeze()
x.unflatten(a, (k, -1)); x.reshape(k, -1); x.flip(a); x.roll(k, a); x.narrow(a, 1, k); x.select(a, -1)
x[..., ::k]; x[:, k:]; x.chunk(2, a)[-1]; x.unfold(a, k, 2); x.diagonal(0, a, b); x.tril(k - 2)
x.repeat(*[k] * x.dim()); x.repeat_interleave(k, a); x.unsqueeze(0).expand(k, *x.shape)
torch.cat([x, y], a); torch.stack([y, x], a); x.index_select(a, torch.tensor([0, k - 1, 0]))
F.pad(x, (k, 1)); F.pad(x, (1, k), 'reflect'); F.pad(x, (k, k), 'replicate'); F.pad(x, (1, k), 'circular')
F.pad(x, (-1, k)); x @ y.transpose(-1, -2) / 4; torch.einsum('...ij,...ik->...jk', x, y) / 4
F.scaled_dot_product_attention(x, y, x, is_causal=keep)
F.interpolate(x, scale_factor=1.5, mode='bilinear', align_corners=keep); F.interpolate(x, size=k + 2)
F.pixel_shuffle(x, 2); F.pixel_unshuffle(x, 2); F.adaptive_avg_pool2d(x, (k, 2))
F.max_pool2d(x, k, 2, k // 2, ceil_mode=keep); F.avg_pool1d(x, k, 2, k // 2, count_include_pad=keep)
torch.fft.rfft(x, dim=a).abs() / 3; torch.fft.irfft(torch.fft.rfft(x) * 0.5, n=x.shape[-1] + k)
written(x, a, lambda part: part.mul_(2)); written(x, a, lambda part: part.copy_(y.narrow(a, 0, 1)))
written(x.transpose(a, b), a, torch.Tensor.zero_); x.clone().add_(y).relu_()
"""


def written(x, axis, change):
    result = x.clone()
    change(result.narrow(axis, x.shape[axis] // 2, 1))
    return result


class Memory(nn.Module):
    def __init__(self, shape):
        super().__init__()
        self.kept = nn.Buffer(torch.randn(shape))

    def forward(self, x):
        before = self.kept.clone()
        self.kept.mul_(0.5).add_(x.detach())
        return before - x


class First(nn.Module):
    def __init__(self, layer, copies=1):
        super().__init__()
        self.layer, self.copies = layer, copies

    def forward(self, x):
        return self.layer(*[x] * self.copies)[0]


def random_layer(r, x):
    channels, last, width = x.shape[min(1, x.dim() - 1)], x.shape[-1], r.choice([1, 3, 4, 8])
    groups, kind = r.choice([1, channels]), "2d" if x.dim() == 4 else "1d"
    window = dict(
        stride=r.randint(1, 2),
        padding=r.randint(0, 2),
        dilation=r.randint(1, 2),
        groups=groups,
        bias=r.random() < 0.7,
    )
    norm = getattr(nn, f"BatchNorm{kind}")(channels)
    norm.running_mean.normal_(), norm.running_var.uniform_(0.5, 2), nn.init.normal_(norm.weight)
    recurrent = r.choice([nn.LSTM, nn.GRU, nn.RNN])
    return r.choice(
        [
            lambda: nn.Linear(last, width),
            lambda: getattr(nn, f"Conv{kind}")(channels, groups * width, r.randint(1, 3), **window),
            lambda: getattr(nn, f"Conv{kind}")(
                channels, width, 3, padding="same", padding_mode=r.choice(["zeros", "reflect"])
            ),
            lambda: getattr(nn, f"ConvTranspose{kind}")(channels, groups * width, r.randint(2, 4), **window),
            lambda: norm,
            lambda: r.choice([nn.LayerNorm, nn.RMSNorm])(x.shape[-r.randint(1, 2) :], eps=0.1),
            lambda: nn.GroupNorm(groups, channels, eps=0.1),
            lambda: nn.PReLU(channels),
            lambda: First(
                recurrent(last, width, batch_first=r.random() < 0.5, bidirectional=r.random() < 0.3)
            ),
            lambda: First(nn.MultiheadAttention(last, r.choice([1, 2]), batch_first=True), 3),
            lambda: Memory(x.shape),
        ]
    )()


class RandomModule(nn.Module):
    def __init__(self, seed):
        super().__init__()
        r = random.Random(seed)
        torch.manual_seed(seed)
        self.shape = [r.choice([1, 2]), *(r.choice([2, 3, 4, 5, 8, 9]) for _ in range(r.randint(1, 3)))]
        self.layers, self.steps, values = nn.ModuleList(), [], [torch.randn(self.shape)]
        for _ in range(r.randint(4, 16)):
            at = len(values) - 1 if r.random() < 0.8 else r.randrange(len(values))
            x = values[at]
            other = r.choice([i for i, value in enumerate(values) if value.shape == x.shape])
            settings = dict(
                a=r.randrange(x.dim()), b=r.randrange(x.dim()), k=r.randint(1, 3), keep=r.random() < 0.5
            )
            try:
                if r.random() < 0.35:
                    self.layers.append(random_layer(r, x).eval())
                    step = f"self.layers[{len(self.layers) - 1}](x)", at, other, {}
                else:
                    step = r.choice(re.split("; |\n", EXPRESSIONS.strip())), at, other, settings
                result = self.take(step, values)
            except (RuntimeError, ValueError, IndexError, AssertionError):
                continue
            if 0 < result.dim() < 6 and 0 < result.numel() < 4000 and result.abs().max() < 30:
                self.steps.append(step)
                values.append(result)
        self.second = r.randrange(len(values))

    def take(self, step, values):
        expression, at, other, settings = step
        return eval(
            expression,
            globals() | settings | {"self": self, "F": nn.functional, "x": values[at], "y": values[other]},
        )

    def forward(self, x):
        values = [x]
        for step in self.steps:
            values.append(self.take(step, values))
        return values[-1] * 1, values[self.second] + 1


def outcome(seed, target):
    module = RandomModule(seed).eval()
    inputs = torch.randn(3, *module.shape)
    try:
        program = torch.export.export(copy.deepcopy(module), (inputs[0].clone(),))
        program = program.run_decompositions() if seed % 3 == 0 else program
    except Exception:
        return "not exported"
    try:
        with tine.compile(program, target=target) as model:
            for x in inputs:
                torch.testing.assert_close(model(x), module(x), rtol=1e-4, atol=1e-4)
    except (AssertionError, tine.Error) as fault:
        print(f"== seed {seed}, {module.shape}: {module.steps}\n{module.layers}\n{fault}", flush=True)
        return "refused" if "cannot be compiled" in str(fault) else "wrong"
    return "right"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, nargs="?", default=0)
    parser.add_argument("count", type=int, nargs="?", default=1000)
    parser.add_argument("--target", default="host")
    options = parser.parse_args()
    os.environ.setdefault("TINE", str(ROOT / "build/tine"))
    os.environ.setdefault("TINE_CACHE", "off")
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    with torch.no_grad():
        outcomes = [
            outcome(seed, options.target) for seed in range(options.first, options.first + options.count)
        ]
    print({kind: outcomes.count(kind) for kind in sorted(set(outcomes))})
    sys.exit("wrong" in outcomes)


if __name__ == "__main__":
    main()
