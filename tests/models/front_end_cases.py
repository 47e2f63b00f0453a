"""torchaudio's front ends, with varied parameters, on 16-bit PCM that swells by 50 dB."""

from collections.abc import Callable

import torch
from torch import nn
from torchaudio import transforms

from cases import Case, Each, Function


def pcm(*shape: int) -> Callable[[], torch.Tensor]:
    return lambda: (torch.randn(shape) * torch.logspace(1.2, 3.7, shape[-1])).round() / 32768


def spectrograms() -> nn.Module:
    complex_bins = transforms.Spectrogram(64, hop_length=64, power=None, pad_mode="replicate")
    return Each([
        transforms.Spectrogram(),
        transforms.Spectrogram(128, win_length=100, hop_length=90, power=1.0, normalized=True, pad=7),
        transforms.Spectrogram(75, hop_length=70, power=1.5, normalized="frame_length", center=False),
        transforms.Spectrogram(32, hop_length=99, onesided=False, pad_mode="constant"),
        transforms.Spectrogram(96, hop_length=99, window_fn=torch.hamming_window, pad_mode="circular"),
        Function(lambda self, x: torch.view_as_real(self.bins(x)), bins=complex_bins),
    ])  # fmt: skip


def mel_spectrograms() -> nn.Module:
    slaney = {"norm": "slaney", "mel_scale": "slaney", "power": 1.0, "f_min": 20, "f_max": 7600}
    return Each(
        [transforms.MelSpectrogram(), transforms.MelSpectrogram(16000, 512, 400, n_mels=40, **slaney)]
    )


def decibels() -> nn.Module:
    powers = transforms.MelSpectrogram(n_fft=512, hop_length=160, n_mels=40)
    magnitudes = transforms.MelSpectrogram(8000, 240, n_mels=20, power=1.0, normalized=True)
    return Each([
        nn.Sequential(powers, transforms.AmplitudeToDB()),
        nn.Sequential(magnitudes, transforms.AmplitudeToDB("magnitude", top_db=30)),
    ])  # fmt: skip


def mfccs() -> nn.Module:
    mel = {"n_fft": 320, "n_mels": 23, "center": False}
    return Each(
        [transforms.MFCC(n_mfcc=20), transforms.MFCC(8000, 13, norm=None, log_mels=True, melkwargs=mel)]
    )


def resamplers() -> nn.Module:
    kaiser = {"resampling_method": "sinc_interp_kaiser", "lowpass_filter_width": 16, "rolloff": 0.9}
    return Each([
        transforms.Resample(48000, 16000), transforms.Resample(8000, 16000), transforms.Resample(8000, 8000),
        transforms.Resample(44100, 18000), transforms.Resample(48000, 32000, **kaiser),
    ])  # fmt: skip


FRONT_END_CASES = {
    "spectrogram": Case(spectrograms, [pcm(1, 700)]),
    "mel_spectrogram": Case(mel_spectrograms, [pcm(1, 1600)], decomposed_too=True),
    "amplitude_to_db": Case(decibels, [pcm(2, 1, 1200)]),
    "mfcc": Case(mfccs, [pcm(1600)]),
    "resample": Case(resamplers, [pcm(2, 301)]),
}
