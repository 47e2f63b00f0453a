"""The Python package with PyTorch."""

import os
from pathlib import Path

import pytest
import torch
import torchvision
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import tine

os.environ.setdefault("TINE", str(Path(__file__).parents[2] / "build/tine"))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_a_torchvision_model_becomes_int8_for_a_cortex_m55(tmp_path):
    net = torchvision.models.squeezenet1_1().eval()
    loader = DataLoader(TensorDataset(torch.rand(4, 3, 96, 96), torch.arange(4)), batch_size=3)
    model = tine.compile(
        net, torch.zeros(1, 3, 96, 96), target="cortex-m55", precision="int8", calibrate=loader
    )
    verdict = model.verify(loader, min_sqnr=20, report=tmp_path / "report.html")
    assert (verdict["samples"], verdict["reference"]) == (4, "the answers in the file") and "top1" in verdict
    assert (model.save(tmp_path / "c") / "squeezenet.h").is_file() and model.costs["float_nodes"] == 0


class Nested(nn.Module):
    def forward(self, pair, times, *, shift):
        spectrum = torch.fft.rfft(pair[0] * times + shift)
        return {"spectrum": spectrum, "rest": (pair[1].argmax(), None, pair[0].double())}


def test_structures_and_types_are_the_modules():
    pair, shift = (torch.randn(2, 8), torch.randn(5, requires_grad=True)), torch.randn(8)
    model = tine.compile(torch.export.export(Nested(), (pair, 3), {"shift": shift}))
    torch.testing.assert_close(model(pair, shift=shift), Nested()(pair, 3, shift=shift), rtol=1e-5, atol=1e-5)
    assert model.verify()["passed"] and model.verify([(pair, shift)] * 2)["samples"] == 2
    with pytest.raises(TypeError, match="tensors alone"):
        model(pair, 4, shift=shift)


def test_a_dictionary_goes_by_its_keys():
    class Difference(nn.Module):
        def forward(self, pair):
            return pair["a"] - pair["b"]

    model = tine.compile(Difference(), ({"a": torch.ones(1), "b": torch.ones(1)},))
    assert model({"b": torch.ones(1), "a": torch.full((1,), 5.0)}).item() == 4


class Echo(nn.Module):
    def __init__(self):
        super().__init__()
        self.last = nn.Buffer(torch.ones(1, 4))

    def forward(self, x):
        self.last.mul_(0.5).add_(x)
        return self.last * 2


@pytest.mark.parametrize("target", ["host", "hexagon"])
def test_state_follows_the_modules(target):
    net, steps = Echo(), torch.randn(5, 1, 4)
    model = tine.compile(net, {"x": steps[0]}, target=target)
    for step in steps:
        torch.testing.assert_close(model(step), net(step))
    assert model.verify(steps)["samples"] == 5 and model.verify([{"x": step} for step in steps])["passed"]


def test_what_cannot_be_compiled_is_an_error():
    class Inverse(nn.Module):
        def forward(self, x):
            return torch.linalg.inv(x)

    with pytest.raises(tine.Error, match=r"linalg_inv(.|\n)*test_modules.py"):
        tine.compile(Inverse(), torch.eye(3))
    with pytest.raises(tine.Error, match="must be"):
        tine.compile(nn.Tanh(), torch.zeros(1, 3)).verify([torch.zeros(1, 4)])
