"""The benchmark models: the nine of ExecuTorch's Cadence examples, at their input sizes, and YOLO26n."""

import torch
import torchvision

from cases import Case, image, noise
from models.babyllama import BabyLlama
from models.rnnt_encoder import Encoder
from models.rnnt_joiner import Joiner
from models.rnnt_predictor import Predictor
from models.wav2vec2 import Wav2Vec2
from models.yolo26n import Yolo26n, Yolo26nTopK

BENCHMARKS = {
    "rnnt_encoder": Case(lambda: Encoder(104), lambda: (torch.randn(1, 104, 80), torch.tensor([104]))),
    "rnnt_predictor": Case(Predictor, lambda: (torch.randint(128, (1, 10)), torch.tensor([10]))),
    "rnnt_joiner": Case(Joiner, noise((1, 25, 256), (1, 10, 256))),
    "babyllama": Case(BabyLlama, lambda: (torch.randint(10, (1, 64)),)),
    "mobilenet_v2": Case(torchvision.models.mobilenet_v2, image(64)),
    "resnet18": Case(torchvision.models.resnet18, image(64)),
    "resnet50": Case(torchvision.models.resnet50, image(64)),
    "vit_b_16": Case(torchvision.models.vit_b_16, image(224)),
    "wav2vec2": Case(Wav2Vec2, noise((1, 1680))),
    "yolo26n": Case(lambda: Yolo26n(640), image(640)),
    # Near zero, a chain of SiLUs amplifies every difference, rounding errors too. A bias stops that.
    "yolo26n_stable": Case(lambda: Yolo26n(640), image(640), norm_bias=0.5),
    "yolo26n_topk": Case(lambda: Yolo26nTopK(640), image(640)),
}
