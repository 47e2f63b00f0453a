"""The predictor of an RNN transducer, in the stateless form that has no LSTM."""

import torch
from torch import Tensor, nn


class Predictor(nn.Module):
    """Encodes the symbols emitted so far."""

    def __init__(self, symbols: int = 128, width: int = 256) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, width)
        self.linear = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, symbols: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        time_major = self.embedding(symbols.permute(1, 0))
        return self.norm(self.linear(torch.relu(time_major))).permute(1, 0, 2), lengths
