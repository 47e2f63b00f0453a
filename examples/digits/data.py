"""Spoken digits, recorded or synthesised, and the random changes that stretch a small set of them."""

import io
import random
import subprocess
import wave
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import torch
import torch.nn.functional as F
import torchaudio
from torch import Tensor

from model import CLIP_LENGTH, SAMPLE_RATE

WORDS = Path(__file__).with_name("classes.txt").read_text().split()
FULL_SCALE = 32768
SILENCE_LEVEL = 1e-3

ACCENTS = ("en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-gb-x-gbclan", "en-gb-x-gbcwmd", "en-029")
VARIANTS = (
    "m1",
    "m2",
    "m3",
    "m4",
    "m5",
    "m6",
    "m7",
    "f1",
    "f2",
    "f3",
    "f4",
    "f5",
    "klatt",
    "klatt2",
    "croak",
)


@dataclass(frozen=True)
class Clip:
    audio: Tensor
    digit: int


def read_wav(file: BinaryIO) -> Tensor:
    """Reads 16-bit mono audio and resamples it to the model's rate."""
    with wave.open(file, "rb") as reader:
        if (reader.getnchannels(), reader.getsampwidth()) != (1, 2):
            raise ValueError(f"{file} is not 16-bit mono audio")
        pcm = torch.frombuffer(bytearray(reader.readframes(reader.getnframes())), dtype=torch.int16)
        audio: Tensor = torchaudio.functional.resample(pcm / FULL_SCALE, reader.getframerate(), SAMPLE_RATE)
    return audio


def write_wav(path: Path, audio: Tensor) -> None:
    pcm = (audio * FULL_SCALE).round().clamp(-FULL_SCALE, FULL_SCALE - 1).to(torch.int16)
    with wave.open(str(path), "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(SAMPLE_RATE)
        writer.writeframes(pcm.numpy().tobytes())


def read_recordings(folder: Path, without: str | None = None) -> list[Clip]:
    """Reads files named as in the Free Spoken Digit Dataset: DIGIT_SPEAKER_INDEX.wav."""
    paths = sorted(path for path in folder.glob("[0-9]_*.wav") if path.name.split("_")[1] != without)
    if not paths:
        raise FileNotFoundError(f"{folder} holds no recording named DIGIT_SPEAKER_INDEX.wav")
    return [Clip(read_wav(io.BytesIO(path.read_bytes())), int(path.name[0])) for path in paths]


def say(word: str, voice: str, words_per_minute: int = 160, pitch: int = 50) -> Tensor:
    """Has espeak-ng say a word, and trims the silence after it."""
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(words_per_minute), "-p", str(pitch)]
    speech = subprocess.run([*command, word], check=True, capture_output=True).stdout
    audio = read_wav(io.BytesIO(speech))
    end = int((audio.abs() > SILENCE_LEVEL).nonzero().max())
    return audio[: min(end, CLIP_LENGTH)]


def say_in_any_voice(word: str) -> Tensor:
    voice = f"{random.choice(ACCENTS)}+{random.choice(VARIANTS)}"
    return say(word, voice, words_per_minute=random.randint(130, 220), pitch=random.randint(25, 75))


def speak_in_any_voice(digit: int) -> Clip:
    return Clip(say_in_any_voice(WORDS[digit]), digit)


def fit_length(audio: Tensor) -> Tensor:
    """Pads the end with zeros, as Tine does with a short recording, or cuts it."""
    return F.pad(audio, (0, CLIP_LENGTH - len(audio)))


def with_peak(audio: Tensor, decibels: float) -> Tensor:
    """Scales the audio to peak at that level, relative to full scale."""
    gain: float = 10 ** (decibels / 20)
    return audio * (gain / audio.abs().max())


def augment(audio: Tensor) -> Tensor:
    """Changes speed, tone, start, level and background noise at random."""
    audio = F.interpolate(audio[None, None], scale_factor=random.uniform(0.85, 1.18), mode="linear")[0, 0]
    audio = audio[1:] + random.uniform(-0.7, 0.7) * audio[:-1]
    if random.random() < 0.5:
        audio = F.pad(audio, (random.randint(0, max(CLIP_LENGTH - len(audio), 0)), 0))
    # Noise fills the whole clip of a long recording, but ends where the padding of a short one begins.
    if random.random() < 0.3:
        audio = fit_length(audio)
    audio = with_peak(audio, 0)
    if random.random() < 0.6:
        audio = audio + with_peak(torch.randn_like(audio), random.uniform(-55, -15))
    return fit_length(with_peak(audio, random.uniform(-40, 0)))
