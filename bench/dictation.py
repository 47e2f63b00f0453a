"""Long noisy recordings, joined from those of the Free Spoken Digit Dataset."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from program import read_pcm

SAMPLE_RATE = 8000
UNHEARD_SPEAKER = "theo"
WORD_LEVEL = 32768 * 10 ** (-30 / 20)
PAUSE_SECONDS = (0.2, 0.8)


@dataclass(frozen=True)
class Dictation:
    noisy: np.ndarray
    speech: np.ndarray
    digits: list[int]


def unheard_recordings(fsdd: Path) -> list[Path]:
    paths = sorted(fsdd.glob(f"*/[0-9]_{UNHEARD_SPEAKER}_*.wav"))
    if not paths:
        raise SystemExit(f"{fsdd} must hold recordings of {UNHEARD_SPEAKER} in train/ or test/")
    return paths


def dictate(paths: list[Path], snr: float) -> Dictation:
    """The words in a random order, with pauses, in white noise that is `snr` dB below each of them."""
    random = np.random.default_rng(0)
    paths = [paths[index] for index in random.permutation(len(paths))]
    parts = []
    for path in paths:
        word = read_pcm(path).astype(float)
        pause = np.zeros(int(random.uniform(*PAUSE_SECONDS) * SAMPLE_RATE))
        parts += [word * WORD_LEVEL / word.std(), pause]
    speech = np.concatenate([*parts, np.zeros(SAMPLE_RATE)])
    noise = random.normal(0, WORD_LEVEL * 10 ** (-snr / 20), len(speech))
    return Dictation((speech + noise).round().astype(np.int16), speech, [int(path.name[0]) for path in paths])
