"""Exports the models in quantized/, with PyTorch's answers. Needs torchao.

per_tensor and per_channel were saved by PyTorch 2.8, and are not rewritten.
"""

import warnings

import torch
from torch import nn
from torchao.quantization.pt2e import MinMaxObserver, move_exported_model_to_eval
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e, prepare_qat_pt2e
from torchao.quantization.pt2e.quantizer import QuantizationConfig, QuantizationSpec
from torchao.testing.pt2e._xnnpack_quantizer import XNNPACKQuantizer, get_symmetric_quantization_config

from generate import FOLDER, enliven, save_answers, save_program

OPERATORS = torch.ops.quantized_decomposed


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2)
        )
        self.body = nn.Conv2d(8, 8, 3, padding=1)
        self.head = nn.Linear(72, 10)

    def forward(self, x):
        x = self.stem(x)
        return self.head(torch.relu(x + self.body(x)).flatten(1))


class Conversions(nn.Module):
    """Integers at the ports, and grids that integer kernels do not have."""

    def forward(self, x, stored):
        def rounded(real, *grid):
            return OPERATORS.dequantize_per_tensor(OPERATORS.quantize_per_tensor(real, *grid), *grid)

        channels = (torch.tensor([0.01, 0.02, 0.04]), torch.tensor([3, 0, -7]), 1, -128, 127, torch.int8)
        fine = rounded(x, 0.011, 5, -128, 127, torch.int8)
        return (
            OPERATORS.quantize_per_tensor(x, 0.013, 100, 0, 255, torch.uint8),
            OPERATORS.dequantize_per_tensor(stored, 0.5, 3, -128, 127, torch.int8),
            rounded(fine, 0.07, 2, -8, 7, torch.int8),
            rounded(x, 4e-5, 1000, -32768, 32767, torch.int16),
            OPERATORS.dequantize_per_channel(OPERATORS.quantize_per_channel(x, *channels), *channels),
        )


def activations_as(dtype, least, most, scheme=torch.per_tensor_affine):
    spec = QuantizationSpec(dtype, MinMaxObserver, least, most, scheme)
    return QuantizationConfig(spec, spec, get_symmetric_quantization_config(is_per_channel=True).weight, None)


CONFIGURATIONS = {
    "uint8": activations_as(torch.uint8, 0, 255),
    "seven_bits": activations_as(torch.uint8, 0, 127),
    "int16": activations_as(torch.int16, -32768, 32767, torch.per_tensor_symmetric),
    "qat": get_symmetric_quantization_config(is_per_channel=True, is_qat=True),
}


def write(name, model, samples):
    save_program(torch.export.export(model, samples[0]), FOLDER / "quantized" / f"{name}.pt2")
    save_answers(model, samples, {}, FOLDER / "quantized" / f"{name}.npz")


def main():
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    for name, configuration in CONFIGURATIONS.items():
        samples = [(torch.randn(1, 3, 6, 6),) for _ in range(8)]
        model = torch.export.export(enliven(Residual()).train(configuration.is_qat), samples[0]).module()
        prepare = prepare_qat_pt2e if configuration.is_qat else prepare_pt2e
        observed = prepare(model, XNNPACKQuantizer().set_global(configuration))
        for sample in samples[:4]:  # so that the others saturate here and there
            observed(*sample)
        write(name, move_exported_model_to_eval(convert_pt2e(observed)), samples)
    samples = [(torch.randn(2, 3, 20), torch.randint(-128, 128, (9,), dtype=torch.int8)) for _ in range(2)]
    write("conversions", Conversions(), samples)


if __name__ == "__main__":
    main()
