"""Random weights that behave like trained ones.

Default initial values hide faults: norms are the identity, heads and layer scales start at zero, and the
signal fades in a deep stack until the output is the last layer's bias.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.utils.parametrize import is_parametrized
from torch.utils._pytree import tree_leaves

WEIGHTED_LAYERS = (nn.Linear, nn.Conv1d, nn.Conv2d, nn.ConvTranspose1d, nn.ConvTranspose2d)
LIVELY_RMS = (1e-2, 1e2)
LEAST_OUTPUT_CHANGE = 1e-2

# Batch norms remove only this share of each channel's mean. Removing it all makes a random network chaotic:
# rounding errors then grow from layer to layer.
MEAN_REMOVED = 0.25


@torch.no_grad()
def seed_weights(model: nn.Module, batch: tuple[Tensor, ...], norm_bias: float = 0) -> None:
    """Redraws the weights, then fits each layer's gain and statistics to its input in one forward pass."""
    for parameter in model.parameters():
        if parameter.min() == parameter.max():
            parameter.add_(torch.empty_like(parameter).uniform_(-0.3, 0.3))
    hooks = []
    for layer in model.modules():
        if isinstance(layer, WEIGHTED_LAYERS) and not is_parametrized(layer):
            layer.weight.normal_(0, 1 / math.sqrt(layer.weight[0].numel()))
            hooks.append(layer.register_forward_pre_hook(_fit_gain))
        elif isinstance(layer, _BatchNorm):
            layer.bias.add_(norm_bias)
            hooks.append(layer.register_forward_pre_hook(_fit_statistics))
    model(*batch)
    for hook in hooks:
        hook.remove()


@torch.no_grad()
def check_lively(model: nn.Module, sample: tuple[Tensor, ...], other_sample: tuple[Tensor, ...]) -> None:
    """Raises ValueError if a layer's output dies or explodes, or the model all but ignores its input."""
    names: dict[nn.Module, str] = {
        layer: name for name, layer in model.named_modules() if isinstance(layer, WEIGHTED_LAYERS)
    }

    def check_level(layer: nn.Module, _inputs: object, output: Tensor) -> None:
        if not LIVELY_RMS[0] < _rms(output) < LIVELY_RMS[1]:
            raise ValueError(f"the output of {names[layer]} has an RMS of {_rms(output):.3g}")

    hooks = [layer.register_forward_hook(check_level) for layer in names]
    output, other_output = (tree_leaves(model(*inputs))[0] for inputs in (sample, other_sample))
    for hook in hooks:
        hook.remove()
    change = _rms(output - other_output) / _rms(output)
    if not change > LEAST_OUTPUT_CHANGE:
        raise ValueError(f"another input changes the output by only {change:.2%}")


def _fit_gain(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
    assert isinstance(layer, WEIGHTED_LAYERS)
    layer.weight.div_(_rms(layer.forward(inputs[0])))


def _fit_statistics(norm: _BatchNorm, inputs: tuple[Tensor, ...]) -> None:
    assert norm.running_mean is not None and norm.running_var is not None
    channels = inputs[0].transpose(0, 1).flatten(1)
    norm.running_mean.copy_(MEAN_REMOVED * channels.mean(1))
    power = (channels - norm.running_mean[:, None]).square().mean(1)
    # Late layers have few positions per channel, so the layer's average steadies the estimate.
    norm.running_var.copy_((power + power.mean()) / 2)


def _rms(values: Tensor) -> float:
    return float(values.square().mean().sqrt())
