"""A digit recogniser for endless audio. It is written for whole recordings, and Tine makes it stream."""

from torch import Tensor, nn

from model import DIGITS, HOP_LENGTH, MEL_BANDS, LogMel, convolution

NOTHING = DIGITS
STRIDE = 2
STEP_LENGTH = STRIDE * HOP_LENGTH
TAPS = 5


def causal(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """A depthwise-separable layer. It pads only the past, so it adds no delay."""
    return nn.Sequential(
        nn.ZeroPad1d(((TAPS - 1) * dilation, 0)),
        nn.Conv1d(inputs, inputs, TAPS, stride, dilation=dilation, groups=inputs, bias=False),
        nn.BatchNorm1d(inputs),
        convolution(inputs, outputs, 1),
    )


class Listener(nn.Module):
    """Turns [batch, samples] at 8 kHz into [batch, steps, 11] logits: which digit has just ended, if any."""

    def __init__(self) -> None:
        super().__init__()
        self.front_end = LogMel()
        self.stem = convolution(MEL_BANDS, 64, 1)
        self.blocks = nn.Sequential(
            causal(64, 64),
            causal(64, 64, stride=STRIDE),
            causal(64, 96),
            causal(96, 96, dilation=2),
            causal(96, 96, dilation=4),
        )
        self.head = nn.Linear(96, DIGITS + 1)

    def forward(self, audio: Tensor) -> Tensor:
        logits: Tensor = self.head(self.blocks(self.stem(self.front_end(audio))).transpose(1, 2))
        return logits
