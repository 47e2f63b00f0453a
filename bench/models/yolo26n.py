"""The YOLO26n detector as it runs for inference: one head, 80 classes, no non-maximum suppression.

With batch norms folded it has 2,408,932 parameters, 102 convolutions and 87 SiLUs.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

CLASSES = 80
STRIDES = (8, 16, 32)
DETECTIONS = 300


def conv(
    inputs: int, outputs: int, kernel: int = 1, *, stride: int = 1, groups: int = 1, linear: bool = False
) -> nn.Sequential:
    layers = nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs, eps=1e-3),
    )
    return layers if linear else layers.append(nn.SiLU())


class Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.body = nn.Sequential(*layers)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.body(x))


def bottleneck(channels: int, hidden: int) -> Residual:
    return Residual(conv(channels, hidden, 3), conv(hidden, channels, 3))


class C3k(nn.Module):
    """Two half-width branches, one of them through two bottlenecks."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        half = channels // 2
        self.deep = nn.Sequential(conv(channels, half), bottleneck(half, half), bottleneck(half, half))
        self.shallow = conv(channels, half)
        self.merge = conv(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        merged: Tensor = self.merge(torch.cat([self.deep(x), self.shallow(x)], dim=1))
        return merged


class C3k2(nn.Module):
    """Splits into two parts of `width` channels, and merges both with `inner` of the second."""

    def __init__(self, inputs: int, outputs: int, width: int, inner: nn.Module) -> None:
        super().__init__()
        self.expand = conv(inputs, 2 * width)
        self.inner = inner
        self.merge = conv(3 * width, outputs)

    def forward(self, x: Tensor) -> Tensor:
        first, second = self.expand(x).chunk(2, dim=1)
        merged: Tensor = self.merge(torch.cat([first, second, self.inner(second)], dim=1))
        return merged


class SPPF(nn.Module):
    """Spatial pyramid pooling by three chained max-pools."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.reduce = conv(channels, channels // 2, linear=True)
        self.pool = nn.MaxPool2d(5, stride=1, padding=2)
        self.merge = conv(2 * channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        pyramid = [self.reduce(x)]
        for _ in range(3):
            pyramid.append(self.pool(pyramid[-1]))
        return torch.add(x, self.merge(torch.cat(pyramid, dim=1)))


class Attention(nn.Module):
    """Attention over positions, with a depthwise convolution of the values as position encoding."""

    KEY_WIDTH = 32
    VALUE_WIDTH = 64

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.heads = channels // self.VALUE_WIDTH
        self.to_heads = conv(channels, self.heads * (2 * self.KEY_WIDTH + self.VALUE_WIDTH), linear=True)
        self.position = conv(channels, channels, 3, groups=channels, linear=True)
        self.project = conv(channels, channels, linear=True)

    def forward(self, x: Tensor) -> Tensor:
        batch, _, height, width = x.shape
        heads = self.to_heads(x).view(batch, self.heads, -1, height * width)
        query, key, value = heads.split([self.KEY_WIDTH, self.KEY_WIDTH, self.VALUE_WIDTH], dim=2)
        weights = (query.transpose(2, 3) @ key / math.sqrt(self.KEY_WIDTH)).softmax(-1)
        attended = (value @ weights.transpose(2, 3)).view(x.shape)
        result: Tensor = self.project(attended + self.position(value.reshape(x.shape)))
        return result


def psa_block(channels: int) -> nn.Sequential:
    feed_forward = Residual(conv(channels, 2 * channels), conv(2 * channels, channels, linear=True))
    return nn.Sequential(Residual(Attention(channels)), feed_forward)


class C2PSA(nn.Module):
    """Attention on half of the channels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.expand = conv(channels, channels)
        self.inner = psa_block(channels // 2)
        self.merge = conv(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        first, second = self.expand(x).chunk(2, dim=1)
        merged: Tensor = self.merge(torch.cat([first, self.inner(second)], dim=1))
        return merged


class Detect(nn.Module):
    """Gives each cell of one level a box (left, top, right, bottom, in pixels) and its class logits."""

    def __init__(self, channels: int, stride: int, image_size: int) -> None:
        super().__init__()
        self.stride = stride
        self.distances = nn.Sequential(conv(channels, 16, 3), conv(16, 16, 3), nn.Conv2d(16, 4, 1))
        self.logits = nn.Sequential(
            conv(channels, channels, 3, groups=channels),
            conv(channels, CLASSES),
            conv(CLASSES, CLASSES, 3, groups=CLASSES),
            conv(CLASSES, CLASSES),
            nn.Conv2d(CLASSES, CLASSES, 1),
        )
        ticks = torch.arange(image_size // stride) + 0.5
        self.centres = nn.Buffer(torch.stack(torch.meshgrid(ticks, ticks, indexing="xy")).flatten(1))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        before, after = self.distances(x).flatten(2).chunk(2, dim=1)
        boxes = torch.cat([self.centres - before, self.centres + after], dim=1) * self.stride
        return boxes, self.logits(x).flatten(2)


def upsample_and_join(coarse: Tensor, fine: Tensor) -> Tensor:
    return torch.cat([F.interpolate(coarse, scale_factor=2.0, mode="nearest"), fine], dim=1)


class Yolo26n(nn.Module):
    """Gives boxes [batch, anchors, 4] and scores [batch, anchors, classes] for a square image."""

    def __init__(self, image_size: int) -> None:
        super().__init__()
        self.backbone8 = nn.Sequential(
            conv(3, 16, 3, stride=2),
            conv(16, 32, 3, stride=2),
            C3k2(32, 64, 16, bottleneck(16, 8)),
            conv(64, 64, 3, stride=2),
            C3k2(64, 128, 32, bottleneck(32, 16)),
        )
        self.backbone16 = nn.Sequential(conv(128, 128, 3, stride=2), C3k2(128, 128, 64, C3k(64)))
        self.backbone32 = nn.Sequential(
            conv(128, 256, 3, stride=2), C3k2(256, 256, 128, C3k(128)), SPPF(256), C2PSA(256)
        )
        self.top_down16 = C3k2(384, 128, 64, C3k(64))
        self.top_down8 = C3k2(256, 64, 32, C3k(32))
        self.reduce8 = conv(64, 64, 3, stride=2)
        self.bottom_up16 = C3k2(192, 128, 64, C3k(64))
        self.reduce16 = conv(128, 128, 3, stride=2)
        self.bottom_up32 = C3k2(384, 256, 128, nn.Sequential(bottleneck(128, 64), psa_block(128)))
        self.heads = nn.ModuleList(Detect(8 * stride, stride, image_size) for stride in STRIDES)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        features8 = self.backbone8(image)
        features16 = self.backbone16(features8)
        features32 = self.backbone32(features16)
        mixed16 = self.top_down16(upsample_and_join(features32, features16))
        level8 = self.top_down8(upsample_and_join(mixed16, features8))
        level16 = self.bottom_up16(torch.cat([self.reduce8(level8), mixed16], dim=1))
        level32 = self.bottom_up32(torch.cat([self.reduce16(level16), features32], dim=1))
        cells = [head(level) for head, level in zip(self.heads, (level8, level16, level32), strict=True)]
        boxes, logits = (torch.cat(levels, dim=2).transpose(1, 2) for levels in zip(*cells, strict=True))
        return boxes, logits.sigmoid()


class Yolo26nTopK(nn.Module):
    """Gives the best detections as [batch, 300, 6]: box, score and class."""

    def __init__(self, image_size: int) -> None:
        super().__init__()
        self.detector = Yolo26n(image_size)

    def forward(self, image: Tensor) -> Tensor:
        boxes, scores = self.detector(image)
        anchors = scores.amax(2).topk(DETECTIONS).indices
        scores = scores.gather(1, anchors.unsqueeze(2).expand(-1, -1, CLASSES))
        scores, pairs = scores.flatten(1).topk(DETECTIONS)
        anchors = anchors.gather(1, pairs // CLASSES)
        boxes = boxes.gather(1, anchors.unsqueeze(2).expand(-1, -1, 4))
        return torch.cat([boxes, scores.unsqueeze(2), (pairs % CLASSES).unsqueeze(2).float()], dim=2)
