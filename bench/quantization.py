"""Compares Tine's int8 with PyTorch's per-channel PT2E quantization on a trained ResNet-18.

Both calibrate on crops of half of the photographs, and are judged on crops of the others, in dB against
float. The exit status is 1 if Tine is further from float.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image
from torch import Tensor, nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
from torchao.testing.pt2e._xnnpack_quantizer import XNNPACKQuantizer, get_symmetric_quantization_config
from torchvision import transforms

from program import DEFAULT_PROGRAM, Build, decibels

MODEL = "hf_hub:timm/resnet18.a1_in1k"
CROP = transforms.Compose(
    [
        transforms.RandomResizedCrop(224, scale=(0.2, 1)),
        transforms.RandomHorizontalFlip(),
        transforms.ToTensor(),
        transforms.Normalize(timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD),
    ]
)


def crops(paths: list[Path], count: int) -> Tensor:
    """[count, 1, 3, 224, 224], from each photograph in turn."""
    photographs = [Image.open(path).convert("RGB") for path in paths]
    return torch.stack([CROP(photographs[i % len(paths)])[None] for i in range(count)])


def answers(model: nn.Module, samples: Tensor) -> np.ndarray:
    with torch.no_grad():
        return torch.stack([model(sample) for sample in samples]).numpy()


def quantize_in_pytorch(program: torch.export.ExportedProgram, calibration: Tensor) -> nn.Module:
    quantizer = XNNPACKQuantizer().set_global(get_symmetric_quantization_config(is_per_channel=True))
    observed = prepare_pt2e(program.module(), quantizer)
    answers(observed, calibration)
    converted: nn.Module = convert_pt2e(observed)
    return converted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path, metavar="OUT_DIR")
    parser.add_argument("photographs", type=Path, nargs="+", metavar="PHOTOGRAPH")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--crops", type=int, default=100, help="for each half (default: 100)")
    args = parser.parse_args()
    if len(args.photographs) < 2:
        parser.error("give at least two photographs")

    torch.manual_seed(0)
    calibration, held_out = (crops(args.photographs[half::2], args.crops) for half in (0, 1))
    model, example = timm.create_model(MODEL, pretrained=True).eval(), (calibration[0].clone(),)
    want = answers(model, held_out)
    folder = args.out_dir
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "calibration.npz", input_0=calibration.numpy())
    np.savez(folder / "held_out.npz", input_0=held_out.numpy(), output_0=want)
    program = torch.export.export(model, example)
    torch.export.save(program, folder / "float.pt2")
    converted = quantize_in_pytorch(program, calibration)
    torch.export.save(torch.export.export(converted, example), folder / "pt2e.pt2")

    inputs = folder / "held_out.npz"
    int8 = ("--precision", "int8", "--calibrate", folder / "calibration.npz")
    results = {
        "PyTorch": answers(converted, held_out),
        "Tine with PyTorch's scales": Build(args.tine, folder / "pt2e.pt2").outputs(inputs)[0],
        "Tine": Build(args.tine, folder / "float.pt2", int8).outputs(inputs)[0],
    }
    for name, got in results.items():
        agreement = np.mean(got.argmax(-1) == want.argmax(-1))
        print(f"{name:28}{decibels(got, want):5.1f} dB, and float's best class for {agreement:.0%}")
    sys.exit(decibels(results["Tine"], want) < decibels(results["PyTorch"], want))


if __name__ == "__main__":
    main()
