"""The joiner of an RNN transducer."""

import torch
from torch import Tensor, nn


class Joiner(nn.Module):
    """Scores every symbol for every pair of an encoder frame and a predictor step."""

    def __init__(self, width: int = 256, symbols: int = 128) -> None:
        super().__init__()
        self.linear = nn.Linear(width, symbols)

    def forward(self, frames: Tensor, steps: Tensor) -> Tensor:
        scores: Tensor = self.linear(torch.relu(frames.unsqueeze(2) + steps.unsqueeze(1)))
        return scores
