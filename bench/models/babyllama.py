"""A Llama of one layer, with no KV cache, that gives the logits of the last token."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

VOCABULARY = 512
WIDTH = 512
HEADS = 8
HEAD_WIDTH = WIDTH // HEADS
HIDDEN_WIDTH = 1024
MAX_TOKENS = 128
NORM_EPSILON = 1e-5
ROPE_BASE = 10000.0


class RotaryEmbedding(nn.Module):
    """Rotates adjacent pairs of features by angles that grow with the token's position."""

    def __init__(self) -> None:
        super().__init__()
        frequencies = ROPE_BASE ** (-torch.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH)
        angles = torch.outer(torch.arange(MAX_TOKENS), frequencies)
        self.cos = nn.Buffer(angles.cos(), persistent=False)
        self.sin = nn.Buffer(angles.sin(), persistent=False)

    def forward(self, heads: Tensor) -> Tensor:
        tokens = heads.shape[2]
        cos, sin = self.cos[:tokens], self.sin[:tokens]
        even, odd = heads.reshape(*heads.shape[:3], -1, 2).unbind(-1)
        return torch.stack([even * cos - odd * sin, even * sin + odd * cos], dim=-1).flatten(3)


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, WIDTH, bias=False)
        self.key = nn.Linear(WIDTH, WIDTH, bias=False)
        self.value = nn.Linear(WIDTH, WIDTH, bias=False)
        self.project = nn.Linear(WIDTH, WIDTH, bias=False)
        self.rotate = RotaryEmbedding()

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = (
            layer(x).unflatten(2, (HEADS, HEAD_WIDTH)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        attended = F.scaled_dot_product_attention(self.rotate(query), self.rotate(key), value, is_causal=True)
        result: Tensor = self.project(attended.transpose(1, 2).flatten(2))
        return result


class GatedFeedForward(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gate = nn.Linear(WIDTH, HIDDEN_WIDTH, bias=False)
        self.up = nn.Linear(WIDTH, HIDDEN_WIDTH, bias=False)
        self.down = nn.Linear(HIDDEN_WIDTH, WIDTH, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.down(F.silu(self.gate(x)) * self.up(x))
        return result


class BabyLlama(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, WIDTH)
        self.attention_norm = nn.RMSNorm(WIDTH, NORM_EPSILON)
        self.attention = Attention()
        self.feed_forward_norm = nn.RMSNorm(WIDTH, NORM_EPSILON)
        self.feed_forward = GatedFeedForward()
        self.output_norm = nn.RMSNorm(WIDTH, NORM_EPSILON)
        self.output = nn.Linear(WIDTH, VOCABULARY, bias=False)

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.embedding(tokens)
        x = x + self.attention(self.attention_norm(x))
        x = x + self.feed_forward(self.feed_forward_norm(x))
        logits: Tensor = self.output(self.output_norm(x[:, -1]))
        return logits
