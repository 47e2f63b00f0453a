"""Published models with their trained weights, which come from the Hugging Face Hub."""

import io
import subprocess
import wave
from functools import partial

import timm
import torch
import torch.nn.functional as F
import torchaudio
from torch import nn

from benchmarks import Case, image

SPEECH_RATE = 16000
EXCERPT_LENGTH = 3 * SPEECH_RATE
SENTENCE = "A small compiler turns the trained model into plain code that runs on a signal processor."


class SpeechRecogniser(nn.Module):
    def __init__(self):
        super().__init__()
        # Importing transformers takes seconds, which only this model should pay.
        from transformers import Wav2Vec2ForCTC

        self.model = Wav2Vec2ForCTC.from_pretrained("facebook/wav2vec2-base-960h")

    def forward(self, audio):
        return self.model(audio).logits


def read_speech(recording):
    """The first channel of a 16-bit WAV file at the model's rate; without a file, espeak-ng's speech."""
    if recording:
        data = recording.read_bytes()
    else:
        data = subprocess.run(["espeak-ng", "--stdout", SENTENCE], check=True, capture_output=True).stdout
    with wave.open(io.BytesIO(data)) as reader:
        if reader.getsampwidth() != 2:
            raise ValueError(f"{recording} does not hold 16-bit samples")
        pcm = torch.frombuffer(bytearray(reader.readframes(reader.getnframes())), dtype=torch.int16)
        audio = pcm[:: reader.getnchannels()].float()
        return torchaudio.functional.resample(audio, reader.getframerate(), SPEECH_RATE)


def draw_excerpt(recording):
    """A few seconds from anywhere in the speech, normalised as the model's feature extractor does."""
    speech = read_speech(recording)
    start = int(torch.randint(max(len(speech) - EXCERPT_LENGTH, 0) + 1, ()))
    excerpt = speech[None, start : start + EXCERPT_LENGTH]
    return (F.layer_norm(excerpt, excerpt.shape),)


def trained_models(recording):
    # The name is the key in the work folder, so another recording must give another name.
    speech = recording.stem if recording else "espeak"
    resnet = partial(timm.create_model, "hf_hub:timm/resnet18.a1_in1k", pretrained=True)
    return {
        "resnet18_a1_in1k": Case(resnet, image(224), trained=True),
        f"wav2vec2_960h_on_{speech}": Case(SpeechRecogniser, partial(draw_excerpt, recording), trained=True),
    }
