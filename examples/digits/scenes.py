"""Stretches of audio with digits, other words and noise in them, and what the listener should say to each."""

import random

import torch
import torch.nn.functional as F
from torch import Tensor

from data import Clip, with_peak
from listener import NOTHING, STEP_LENGTH
from model import SAMPLE_RATE

STEPS = 80
SCENE_LENGTH = STEPS * STEP_LENGTH
OTHER_WORDS = (
    "the and she they we could should open close bring measure choose follow watch yellow small heavy fresh "
    "quiet sharp river garden kitchen window station paper music question voice bridge morning under never "
    "again please yes no stop go left right up down hello thanks what is it that was have people about"
)

# In steps from a word's end. Its digit may be said in the wider range, and must be in the narrower.
MAY_ANSWER = (-4, 8)
MUST_ANSWER = (1, 5)


def trimmed(clip: Clip) -> Clip:
    """Without the quiet at either end, since the answer is timed by the word's end."""
    power = F.avg_pool1d(clip.audio.square()[None], 160, 1)[0]
    loud = (power > power.max() * 10**-2.8).nonzero()
    return Clip(clip.audio[int(loud.min()) : int(loud.max()) + 160], clip.digit)


def vary(audio: Tensor) -> Tensor:
    """Changes speed, tone and level at random."""
    audio = F.interpolate(audio[None, None], scale_factor=random.uniform(0.82, 1.22), mode="linear")[0, 0]
    audio = audio[2:] + random.uniform(-0.8, 0.8) * audio[1:-1] + random.uniform(-0.4, 0.4) * audio[:-2]
    return with_peak(audio, random.uniform(-8, 0))


def make_noises(count: int) -> Tensor:
    """Rows of noise, from rumble to hiss."""
    slopes = torch.linspace(0.01, 1, SCENE_LENGTH // 2 + 1) ** torch.linspace(-1, 0.3, count)[:, None]
    noises: Tensor = torch.fft.irfft(torch.fft.rfft(torch.randn(count, SCENE_LENGTH)) * slopes)
    return noises / noises.abs().amax(1, keepdim=True)


def make_scene(clips: list[Clip], noises: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the audio, and for each step and class whether that is a right answer."""
    audio, is_right = torch.zeros(SCENE_LENGTH), torch.zeros(STEPS, NOTHING + 1, dtype=torch.bool)
    is_right[:, NOTHING] = True
    start = int(random.expovariate(4) * SAMPLE_RATE)
    while start < SCENE_LENGTH:
        clip = random.choice(clips)
        word = vary(clip.audio)
        audio[start : start + len(word)] = word[: SCENE_LENGTH - start]
        end = (start + len(word)) // STEP_LENGTH
        is_right[end + MUST_ANSWER[0] : end + MUST_ANSWER[1], NOTHING] = False
        is_right[max(end + MAY_ANSWER[0], 0) : end + MAY_ANSWER[1], clip.digit] = True
        start += len(word) + int((0.1 + random.expovariate(4)) * SAMPLE_RATE)
    if random.random() < 0.8:
        audio += random.choice(noises).roll(random.randrange(SCENE_LENGTH)) * 10 ** random.uniform(-3, -0.7)
    return (audio * 10 ** random.uniform(-2, 0)).clamp(-1, 1), is_right
