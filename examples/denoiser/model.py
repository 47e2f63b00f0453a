"""A speech denoiser written for whole recordings. Its layers are causal, so Tine can make it stream."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

SAMPLE_RATE = 8000
WINDOW_LENGTH = 256
HOP_LENGTH = 128
BINS = WINDOW_LENGTH // 2 + 1
POWER_FLOOR = 1e-6
CHANNELS = 64
CONTEXT_FRAMES = 3
MEMORY = 80


class Denoiser(nn.Module):
    """Turns [batch, samples] of noisy speech at 8 kHz, in -1..1, into as many samples of speech."""

    def __init__(self) -> None:
        super().__init__()
        # A periodic window is a view of a longer tensor; the copy saves just its own samples.
        self.window = nn.Buffer(torch.hann_window(WINDOW_LENGTH).clone())
        self.bands = nn.Sequential(nn.Conv1d(BINS, CHANNELS, 1), nn.BatchNorm1d(CHANNELS), nn.ReLU())
        self.context = nn.Sequential(nn.Conv1d(CHANNELS, CHANNELS, CONTEXT_FRAMES), nn.ReLU())
        self.memory = nn.GRU(CHANNELS, MEMORY, batch_first=True)
        self.gains = nn.Linear(MEMORY, BINS)

    def forward(self, audio: Tensor) -> Tensor:
        spectrum = torch.stft(audio, WINDOW_LENGTH, HOP_LENGTH, window=self.window, return_complex=True)
        levels = (spectrum.abs().square() + POWER_FLOOR).log()
        # Padding only the past keeps the convolution causal.
        features = self.context(F.pad(self.bands(levels), (CONTEXT_FRAMES - 1, 0)))
        remembered, _ = self.memory(features.transpose(1, 2))
        mask = self.gains(remembered).sigmoid().transpose(1, 2)
        return torch.istft(
            spectrum * mask, WINDOW_LENGTH, HOP_LENGTH, window=self.window, length=audio.shape[1]
        )
