"""The encoder of an RNN transducer: stacked frames and one ConvEmformer layer over a whole utterance.

The utterance is cut into segments, each of which may look one frame ahead. Those right-context frames are
copied in front of the utterance, so the layer's rows are [one context frame per segment; utterance].
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

FEATURES = 80
STACKED_FRAMES = 4
WIDTH = 128
HEADS = 4
HIDDEN_WIDTH = 512
OUTPUT_WIDTH = 256
SEGMENT_LENGTH = 4
LEFT_CONTEXT = 10
KERNEL_SIZE = 7
MASK_FILL = -1e8


def segment_ends(length: int) -> list[int]:
    """The frame after each segment, which is also that segment's right context."""
    return [min(start + SEGMENT_LENGTH, length) for start in range(0, length, SEGMENT_LENGTH)]


def attention_mask(ends: list[int]) -> Tensor:
    """True where a row may not attend: outside its segment and that segment's two contexts."""
    segments = len(ends)
    hidden = torch.ones(segments + ends[-1], segments + ends[-1], dtype=torch.bool)
    for segment, end in enumerate(ends):
        start = segment * SEGMENT_LENGTH
        rows = [segment, *range(segments + start, segments + end)]
        hidden[rows, segment] = False
        hidden[rows, segments + max(start - LEFT_CONTEXT, 0) : segments + end] = False
    return hidden


def feed_forward() -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(WIDTH), nn.Linear(WIDTH, HIDDEN_WIDTH), nn.ReLU(), nn.Linear(HIDDEN_WIDTH, WIDTH)
    )


class SegmentAttention(nn.Module):
    def __init__(self, ends: list[int]) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.to_query = nn.Linear(WIDTH, WIDTH)
        self.to_key_value = nn.Linear(WIDTH, 2 * WIDTH)
        self.project = nn.Linear(WIDTH, WIDTH)
        self.mask = nn.Buffer(attention_mask(ends))

    def forward(self, rows: Tensor) -> Tensor:
        rows = self.norm(rows)
        query, key, value = (
            part.unflatten(2, (HEADS, -1)).transpose(1, 2)
            for part in (self.to_query(rows), *self.to_key_value(rows).chunk(2, dim=2))
        )
        scores = (query / math.sqrt(WIDTH // HEADS)) @ key.transpose(2, 3)
        attended = scores.masked_fill(self.mask, MASK_FILL).softmax(-1) @ value
        result: Tensor = self.project(attended.transpose(1, 2).flatten(2))
        return result


class SegmentConvolution(nn.Module):
    """A causal convolution in which each context frame continues its own segment."""

    def __init__(self, ends: list[int]) -> None:
        super().__init__()
        self.ends = ends
        self.before = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GLU())
        self.depthwise = nn.Conv1d(WIDTH, WIDTH, KERNEL_SIZE, groups=WIDTH)
        self.after = nn.Sequential(nn.LayerNorm(WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH))

    def forward(self, rows: Tensor) -> Tensor:
        segments, history = len(self.ends), KERNEL_SIZE - 1
        context, utterance = self.before(rows).transpose(1, 2).split([segments, self.ends[-1]], dim=2)
        padded = F.pad(utterance, (history, 0))
        tails = torch.stack([padded[:, :, end : end + history] for end in self.ends], dim=1)
        windows = torch.cat([tails, context.transpose(1, 2).unsqueeze(3)], dim=3)
        context = self.depthwise(windows.flatten(0, 1)).reshape(-1, segments, WIDTH)
        utterance = self.depthwise(padded).transpose(1, 2)
        result: Tensor = self.after(torch.cat([context, utterance], dim=1))
        return result


class ConvEmformerLayer(nn.Module):
    def __init__(self, length: int) -> None:
        super().__init__()
        self.ends = segment_ends(length)
        self.first_feed_forward = feed_forward()
        self.attention = SegmentAttention(self.ends)
        self.convolution = SegmentConvolution(self.ends)
        self.second_feed_forward = feed_forward()
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        contexts = [frames[:, end : end + 1] for end in self.ends]
        rows = torch.cat([*contexts, frames[:, :-1]], dim=1)
        rows = rows + 0.5 * self.first_feed_forward(rows)
        rows = rows + self.attention(rows)
        rows = rows + self.convolution(rows)
        normalised: Tensor = self.norm(rows + 0.5 * self.second_feed_forward(rows))
        return normalised[:, len(self.ends) :]


class Encoder(nn.Module):
    """Encodes `frame_count` frames of features. The last stacked frame serves only as right context."""

    def __init__(self, frame_count: int) -> None:
        super().__init__()
        self.embed = nn.Linear(STACKED_FRAMES * FEATURES, WIDTH, bias=False)
        self.layer = ConvEmformerLayer(frame_count // STACKED_FRAMES - 1)
        self.project = nn.Linear(WIDTH, OUTPUT_WIDTH)
        self.norm = nn.LayerNorm(OUTPUT_WIDTH)

    def forward(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        stacked = features.reshape(features.shape[0], -1, STACKED_FRAMES * FEATURES)
        return self.norm(self.project(self.layer(self.embed(stacked)))), lengths // STACKED_FRAMES - 1
