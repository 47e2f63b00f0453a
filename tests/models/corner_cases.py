"""Models whose answers rest on PyTorch's less obvious rules."""

import torch
import torch.nn.functional as F

from cases import Case, stateless


def fixed(numbers, dtype):
    return lambda: torch.tensor(numbers, dtype=dtype)


def promotion(u, i, h):
    return (
        u > -1, u == 300, u < i[0], u < i, u.clamp(-1, 300), u.clone().remainder_(i), u.clone().clamp_(max=i),
        torch.maximum(i * 1.0, i * 0, out=torch.empty(4)), h == 0.1, h < 0.1, h.nan_to_num(),
        h.bfloat16().nan_to_num().float() > 3.39e38,
    )  # fmt: skip


def sharing(x):
    y, z = x * 2, torch.complex(x, x)
    torch.einsum("ii->i", y).add_(1)  # a view
    torch.einsum("ij->i", y[:, :1]).add_(100)  # a copy
    z.conj().resolve_conj().mul_(100)  # a copy
    z.resolve_conj().add_(1)  # the tensor itself
    torch.einsum("ji", z)[0].mul_(1j)
    torch.einsum("...ii->...i", z).mul_(3)
    return y, z.real, torch.ones_like(z, dtype=x.dtype) + x, x.flatten().tensor_split(torch.tensor(2))[1]


def nearest(x):
    """PyTorch's kernel depends on the rank, the size and the layout."""
    return (
        F.interpolate(x[:, :1], scale_factor=(1.2, 2.2)), F.interpolate(x[:, 0], scale_factor=2.2),
        F.interpolate(x[:, :1, :1], scale_factor=(130.0, 1.2)), F.interpolate(x[None], scale_factor=1.2),
        F.interpolate(x[:, None].permute(0, 4, 1, 2, 3), scale_factor=1.2),
    )  # fmt: skip


CORNER_CASES = {
    "promotion": Case(
        stateless(promotion),
        [
            fixed([0, 44, 200, 255], torch.uint8),
            fixed([300, 7, -3, 1000], torch.int32),
            fixed([torch.inf, -torch.inf, torch.nan, 0.1], torch.float16),
        ],
    ),
    "sharing": Case(stateless(sharing), [(3, 3)]),
    "nearest": Case(stateless(nearest), [(1, 2, 3, 4)]),
}
