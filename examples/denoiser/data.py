"""Speech, recorded or synthesised, and synthetic noises to mix with it."""

import io
import math
import random
import subprocess
import wave
from pathlib import Path

import torch
import torch.nn.functional as F
import torchaudio
from torch import Tensor

from model import SAMPLE_RATE

FULL_SCALE = 32768
ACCENTS = ("en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029", "de", "fr", "es", "it", "pl")
VARIANTS = ("m1", "m2", "m3", "m4", "m5", "m6", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2")
WORDS = (
    "the a of and she they we could should open close bring measure choose follow watch yellow small heavy "
    "fresh quiet sharp huge river garden kitchen window station village machine paper music question voice "
    "bridge shoes thought morning usually before under through never again please joy zero seven thousand"
)


def decode_wav(content: bytes) -> Tensor:
    """Reads 16-bit mono audio and resamples it to the model's rate."""
    with wave.open(io.BytesIO(content)) as reader:
        if (reader.getnchannels(), reader.getsampwidth()) != (1, 2):
            raise ValueError("a recording is not 16-bit mono audio")
        pcm = torch.frombuffer(bytearray(reader.readframes(reader.getnframes())), dtype=torch.int16)
        audio: Tensor = torchaudio.functional.resample(pcm / FULL_SCALE, reader.getframerate(), SAMPLE_RATE)
    return audio


def write_wav(path: Path, audio: Tensor) -> None:
    pcm = (audio * FULL_SCALE).round().clamp(-FULL_SCALE, FULL_SCALE - 1).short()
    with wave.open(str(path), "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, len(pcm), "NONE", ""))
        writer.writeframes(pcm.numpy().tobytes())


def speak(text: str, voice: str, words_per_minute: int = 160, pitch: int = 50) -> Tensor:
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(words_per_minute), "-p", str(pitch), text]
    return decode_wav(subprocess.run(command, check=True, capture_output=True).stdout)


def speak_at_random() -> Tensor:
    voice = f"{random.choice(ACCENTS)}+{random.choice(VARIANTS)}"
    text = " ".join(random.sample(WORDS.split(), 6))
    return speak(text, voice, random.randint(130, 200), random.randint(20, 80))


def with_level(audio: Tensor, decibels: float) -> Tensor:
    """Scales the audio to that root mean square, relative to full scale."""
    gain: float = 10 ** (decibels / 20)
    return audio * gain / audio.square().mean().sqrt().clamp(min=1e-6)


def join(utterances: list[Tensor]) -> Tensor:
    """Makes one long recording, with pauses of up to 0.4 s."""
    pauses = [random.randint(0, SAMPLE_RATE * 2 // 5) for _ in utterances]
    return torch.cat([F.pad(with_level(u, 0), (0, p)) for u, p in zip(utterances, pauses, strict=True)])


def excerpt(recording: Tensor, length: int) -> Tensor:
    start = random.randrange(len(recording) - length)
    return recording[start : start + length]


def vary(recording: Tensor, length: int) -> Tensor:
    """Takes an excerpt, and changes its speed and tone."""
    audio = excerpt(recording, int(length * random.uniform(0.8, 1.3)))
    audio = F.interpolate(audio[None, None], size=length + 1, mode="linear")[0, 0]
    return audio[1:] + random.uniform(-0.7, 0.7) * audio[:-1]


def make_noise(length: int) -> Tensor:
    """Hiss or rumble of a random colour, which may throb, and may have a hum in it."""
    bins, seconds = length // 2 + 1, torch.arange(length) / SAMPLE_RATE
    bumps = F.interpolate(torch.randn(1, 1, 8) * random.random(), size=bins, mode="linear")[0, 0].exp()
    slope = torch.linspace(0.02, 1, bins) ** random.uniform(-1, 0.3)
    noise = with_level(torch.fft.irfft(torch.fft.rfft(torch.randn(length)) * bumps * slope, length), 0)
    if random.random() < 0.3:
        noise = noise * (1 + random.uniform(0, 0.8) * (math.tau * random.uniform(0.3, 6) * seconds).sin())
    if random.random() < 0.3:
        harmonics = torch.arange(1, 7)[:, None] * random.uniform(50, 400)
        hum = torch.rand(6) @ (math.tau * harmonics * seconds).sin()
        noise = noise + with_level(hum, random.uniform(-10, 6))
    return noise


def mix(speech: Tensor, snr: float, level: float) -> tuple[Tensor, Tensor]:
    """Returns the noisy signal and the speech in it, which has that level in dB."""
    clean = with_level(speech, level)
    return clean + with_level(make_noise(len(speech)), level - snr), clean
