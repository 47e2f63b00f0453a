"""Models that are exported in half precision."""

import torch
import torch.nn.functional as F
from torch import nn

from cases import Case, Function, integers


def gated():
    activations = [nn.SiLU(), nn.GELU(), nn.Sigmoid(), nn.Hardswish()]
    return nn.Sequential(*(nn.Sequential(nn.Conv2d(4, 4, 3, padding=1), each) for each in activations))


def widened_activations(_, x):
    x = x * 6
    wide = x.float()
    functions = [F.softplus, F.mish, F.elu, F.leaky_relu, F.hardsigmoid, F.logsigmoid, F.softsign]
    return *(f(x) for f in functions), (wide * wide.sigmoid()).half(), wide * 30000, (x * 22).var(-1)


class Mixed(nn.Module):
    """Its float32 part would overflow in half."""

    def __init__(self):
        super().__init__()
        self.narrow, self.wide = nn.Linear(6, 6), nn.Linear(6, 6)

    def forward(self, x):
        y = self.narrow(x)
        large = F.linear(y.float() * 1e6, self.wide.weight.float())
        promoted = y * large
        y[:, :3] = large[:, 3:] / 1e6
        return y, promoted, F.softmax(y, -1, dtype=torch.float32)


class Decoder(nn.Module):
    """Only its weights and results say that it is in half."""

    def __init__(self):
        super().__init__()
        self.embedding, self.heads = nn.Embedding(64, 16), nn.Linear(16, 32)
        self.register_buffer("keys", torch.zeros(1, 1, 8, 16))

    def forward(self, token):
        wide = self.embedding(token).float()
        x = (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).half()
        query, key = self.heads(x)[None].chunk(2, -1)
        self.keys.copy_(torch.cat([self.keys[:, :, 1:], key], 2))
        return F.scaled_dot_product_attention(query, self.keys, self.keys)


def in_half(build, inputs, **options):
    return Case(build, inputs, dtype=torch.float16, **options)


HALF_CASES = {
    "gated": in_half(gated, [(1, 4, 5, 6)], decomposed_too=True),
    "widened": in_half(lambda: Function(widened_activations), [(3, 9)], decomposed_too=True),
    "mixed": in_half(Mixed, [(2, 6)], decomposed_too=True),
    "decoder": in_half(Decoder, [integers(0, 64, 1, 1)], samples=4, decomposed_too=True),
}
