"""A spoken-digit classifier that takes raw samples: the log-mel front end is part of the model."""

import torch
import torchaudio
from torch import Tensor, nn

SAMPLE_RATE = 8000
CLIP_LENGTH = 8192
WINDOW_LENGTH = 256
HOP_LENGTH = 128
MEL_BANDS = 32
POWER_FLOOR = 1e-5
DIGITS = 10


class LogMel(nn.Module):
    """Turns [batch, samples] into [batch, bands, frames]. Each frame depends on its own window alone."""

    def __init__(self) -> None:
        super().__init__()
        # A periodic window is a view of a longer tensor; the copy saves just its own samples.
        self.window = nn.Buffer(torch.hann_window(WINDOW_LENGTH).clone())
        filters = torchaudio.functional.melscale_fbanks(
            WINDOW_LENGTH // 2 + 1, f_min=60, f_max=3800, n_mels=MEL_BANDS, sample_rate=SAMPLE_RATE
        )
        self.filters = nn.Buffer(filters.T.contiguous())

    def forward(self, audio: Tensor) -> Tensor:
        spectrum = torch.stft(
            audio, WINDOW_LENGTH, HOP_LENGTH, window=self.window, center=False, return_complex=True
        )
        power = spectrum.abs().square()
        return (self.filters @ power).clamp(min=POWER_FLOOR).log()


def convolution(inputs: int, outputs: int, kernel: int, stride: int = 1, groups: int = 1) -> nn.Sequential:
    """Has no padding, so that frame-by-frame and whole-clip results are the same."""
    return nn.Sequential(
        nn.Conv1d(inputs, outputs, kernel, stride, groups=groups, bias=False),
        nn.BatchNorm1d(outputs),
        nn.ReLU(),
    )


def separable(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        convolution(inputs, inputs, 5, stride, groups=inputs), convolution(inputs, outputs, 1)
    )


class DigitClassifier(nn.Module):
    """Turns [batch, 8192] samples at 8 kHz, in -1..1, into a logit for each digit."""

    def __init__(self) -> None:
        super().__init__()
        self.front_end = LogMel()
        self.stem = convolution(MEL_BANDS, 64, 3)
        self.blocks = nn.Sequential(
            separable(64, 64), separable(64, 64, stride=2), separable(64, 96), separable(96, 96)
        )
        self.head = nn.Linear(96, DIGITS)

    def forward(self, audio: Tensor) -> Tensor:
        features = self.blocks(self.stem(self.front_end(audio)))
        logits: Tensor = self.head(features.mean(dim=2))
        return logits
