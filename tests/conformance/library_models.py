"""Architectures from torchvision, timm and torchaudio: small variants, small inputs, seeded weights."""

from functools import partial

import timm
import torch
import torchaudio
import torchvision
from torch import nn
from torchaudio import transforms

from benchmarks import Case, image, noise

CLASSES = 10


def from_torchvision(name, size=64, **options):
    return Case(partial(torchvision.models.get_model, name, num_classes=CLASSES, **options), image(size))


def from_timm(name, size=64, **options):
    return Case(partial(timm.create_model, name, num_classes=CLASSES, **options), image(size))


class ConformerWithoutPadding(nn.Module):
    """Conformer.forward sizes its padding mask from the values in `lengths`, which no static graph can."""

    def __init__(self):
        super().__init__()
        self.layers = torchaudio.models.Conformer(
            input_dim=80, num_heads=4, ffn_dim=128, num_layers=2, depthwise_conv_kernel_size=15
        ).conformer_layers

    def forward(self, features):
        frames = features.transpose(0, 1)
        for layer in self.layers:
            frames = layer(frames, key_padding_mask=None)
        return frames.transpose(0, 1)


def emformer():
    return torchaudio.models.Emformer(
        input_dim=64,
        num_heads=4,
        ffn_dim=128,
        num_layers=2,
        segment_length=4,
        left_context_length=8,
        right_context_length=1,
        max_memory_size=2,
    )


def conv_tasnet():
    return torchaudio.models.ConvTasNet(
        enc_num_feats=64, msk_num_feats=32, msk_num_hidden_feats=64, msk_num_layers=4, msk_num_stacks=2
    )


def wavernn():
    return torchaudio.models.WaveRNN(
        upsample_scales=[2, 4],
        n_classes=32,
        hop_length=8,
        n_res_block=2,
        n_rnn=48,
        n_fc=48,
        n_freq=20,
        n_hidden=32,
        n_output=32,
    )


def hdemucs():
    return torchaudio.models.HDemucs(["voice", "rest"], audio_channels=1, channels=16, nfft=256, depth=3)


def squim():
    return torchaudio.models.squim_objective_model(
        feat_dim=32,
        win_len=64,
        d_model=32,
        nhead=2,
        hidden_dim=32,
        num_blocks=1,
        rnn_type="LSTM",
        chunk_size=11,
    )


def spectrogram_and_back():
    return nn.Sequential(transforms.Spectrogram(480, power=None), transforms.InverseSpectrogram(480))


def log_mel_with_deltas():
    return nn.Sequential(
        transforms.MelSpectrogram(n_mels=40), transforms.AmplitudeToDB(top_db=80), transforms.ComputeDeltas()
    )


TORCHVISION = {
    "alexnet": from_torchvision("alexnet", 96),
    "convnext_tiny": from_torchvision("convnext_tiny"),
    "densenet121": from_torchvision("densenet121"),
    "efficientnet_b0": from_torchvision("efficientnet_b0"),
    "googlenet": from_torchvision("googlenet", aux_logits=False, init_weights=False),
    "inception_v3": from_torchvision("inception_v3", 107, aux_logits=False, init_weights=False),
    "mnasnet0_5": from_torchvision("mnasnet0_5"),
    "mobilenet_v3_small": from_torchvision("mobilenet_v3_small"),
    "regnet_y_400mf": from_torchvision("regnet_y_400mf"),
    "resnext50_32x4d": from_torchvision("resnext50_32x4d"),
    "shufflenet_v2_x0_5": from_torchvision("shufflenet_v2_x0_5"),
    "squeezenet1_1": from_torchvision("squeezenet1_1"),
    "swin_t": from_torchvision("swin_t"),
    "deeplabv3_mobilenet_v3_large": from_torchvision("deeplabv3_mobilenet_v3_large", weights_backbone=None),
    "fcn_resnet50": from_torchvision("fcn_resnet50", 48, weights_backbone=None),
    "lraspp_mobilenet_v3_large": from_torchvision("lraspp_mobilenet_v3_large", weights_backbone=None),
}

TIMM = {
    "convnextv2_atto": from_timm("convnextv2_atto"),
    "deit_tiny_distilled": from_timm("deit_tiny_distilled_patch16_224", img_size=64, depth=4),
    "dla46_c": from_timm("dla46_c"),
    "edgenext_xx_small": from_timm("edgenext_xx_small"),
    "efficientvit_b0": from_timm("efficientvit_b0"),
    "ghostnet_050": from_timm("ghostnet_050"),
    "gmlp_ti16": from_timm("gmlp_ti16_224", img_size=64),
    "lcnet_050": from_timm("lcnet_050"),
    "levit_128s": from_timm("levit_128s", img_size=64),
    "mixnet_s": from_timm("mixnet_s"),
    "mobilenetv4_conv_small": from_timm("mobilenetv4_conv_small"),
    "mobileone_s0": from_timm("mobileone_s0"),
    "mobilevit_xxs": from_timm("mobilevit_xxs"),
    "poolformer_s12": from_timm("poolformer_s12"),
    "pvt_v2_b0": from_timm("pvt_v2_b0"),
    "resnest14d": from_timm("resnest14d"),
    "tf_efficientnet_lite0": from_timm("tf_efficientnet_lite0"),
    "xcit_nano": from_timm("xcit_nano_12_p16_224"),
}

TORCHAUDIO = {
    "conformer": Case(ConformerWithoutPadding, noise((1, 40, 80))),
    "conv_tasnet": Case(conv_tasnet, noise((1, 1, 2000))),
    "deepspeech": Case(partial(torchaudio.models.DeepSpeech, 40, n_hidden=128), noise((1, 1, 30, 40))),
    "emformer": Case(emformer, lambda: (torch.randn(1, 17, 64), torch.tensor([16]))),
    "hdemucs": Case(hdemucs, noise((1, 1, 2048))),
    "squim_objective": Case(squim, noise((1, 2000))),
    "wav2letter": Case(partial(torchaudio.models.Wav2Letter, 40, "mfcc", 13), noise((1, 13, 40))),
    "wavernn": Case(wavernn, noise((1, 1, 48), (1, 1, 20, 10))),
    "lfcc": Case(transforms.LFCC, noise((1, 4000))),
    "log_mel_with_deltas": Case(log_mel_with_deltas, noise((1, 4000))),
    "mfcc": Case(partial(transforms.MFCC, n_mfcc=13, melkwargs={"n_mels": 40}), noise((1, 4000))),
    "resample": Case(partial(transforms.Resample, 44100, 16000), noise((1, 4410))),
    "spectrogram_and_back": Case(spectrogram_and_back, noise((1, 4800))),
}

LIBRARY_MODELS = TORCHVISION | TIMM | TORCHAUDIO
