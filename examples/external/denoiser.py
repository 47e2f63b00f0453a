"""Writes denoiser.pt2, and denoiser.npz with inputs and PyTorch's answers. Run it with PyTorch installed."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

FOLDER = Path(__file__).parent
CHANNELS, LENGTH, SAMPLES = 8, 64, 3


@torch.library.custom_op("demo::shrink", mutates_args=())
def shrink(x: torch.Tensor, thresholds: torch.Tensor, leak: float) -> tuple[torch.Tensor, torch.Tensor]:
    """Damps what lies within each channel's threshold, and gives each channel's share of the rest."""
    is_loud = x.abs() > thresholds[:, None]
    return torch.where(is_loud, x, leak * x), is_loud.float().mean(-1)


@shrink.register_fake
def shrink_shapes(
    x: torch.Tensor, thresholds: torch.Tensor, leak: float
) -> tuple[torch.Tensor, torch.Tensor]:
    return x.new_empty(x.shape), x.new_empty(x.shape[:-1])


class Denoiser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv1d(1, CHANNELS, 5, padding=2), nn.ReLU(), nn.Conv1d(CHANNELS, CHANNELS, 3, padding=1)
        )
        self.thresholds = nn.Parameter(torch.linspace(0.05, 0.4, CHANNELS))
        self.decoder = nn.Conv1d(CHANNELS, 1, 3, padding=1)

    def forward(self, audio: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features, activity = shrink(self.encoder(audio), self.thresholds, 0.125)
        return torch.tanh(self.decoder(features)), activity


def main() -> None:
    torch.manual_seed(0)
    model = Denoiser().eval()
    audio = torch.randn(SAMPLES, 1, 1, LENGTH)
    program = torch.export.export(model, (audio[0].clone(),))
    for node in program.graph.nodes:
        node.meta.pop("stack_trace", None)  # it names this machine's folders
    torch.export.save(program, FOLDER / "denoiser.pt2")
    with torch.no_grad():
        clean, activity = (torch.stack(column) for column in zip(*map(model, audio), strict=True))
    np.savez(FOLDER / "denoiser.npz", input_0=audio, output_0=clean, output_1=activity)


if __name__ == "__main__":
    main()
