"""Trains the denoiser, then writes denoiser.pt2, noisy.wav, speech.wav and the calibration clips."""

import argparse
import random
import re
from pathlib import Path

import torch
from torch import Tensor

from data import decode_wav, excerpt, join, mix, speak, speak_at_random, vary, write_wav
from model import HOP_LENGTH, Denoiser

STEPS = 2400
BATCH_SIZE = 16
PEAK_LEARNING_RATE = 6e-3
SENTENCES = 150
CLIP_LENGTH = 96 * HOP_LENGTH
EXPORTED_LENGTH = 64 * HOP_LENGTH
TEST_LENGTH = 256 * HOP_LENGTH
TEST_CLIPS = 50
CALIBRATION_LEVELS = (-40, -34, -28, -22, -18, -16)

# Training hears neither this person, nor this accent or variant.
TEST_SPEAKER = "theo"
DEMO_VOICE = "en-us-nyc+m8"
DEMO_TEXT = "This voice was hidden in noise, and now it is clear."


def snr(estimate: Tensor, clean: Tensor) -> Tensor:
    """Of each row, in dB. Distortion and a wrong level count as noise."""
    return 10 * (clean.square().sum(1) / (estimate - clean).square().sum(1)).log10()


def stack(pairs: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    return torch.stack([noisy for noisy, _ in pairs]), torch.stack([clean for _, clean in pairs])


def train(recordings: list[Tensor], steps: int) -> Denoiser:
    model = Denoiser()
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, PEAK_LEARNING_RATE, total_steps=steps)
    for step in range(1, steps + 1):
        speech = [vary(random.choice(recordings), CLIP_LENGTH) for _ in range(BATCH_SIZE)]
        noisy, clean = stack([mix(s, random.uniform(-5, 20), random.uniform(-42, -16)) for s in speech])
        # Gains beyond 20 dB earn little, so that easy clips do not crowd out hard ones.
        noise_left = (model(noisy) - clean).square().sum(1) / (noisy - clean).square().sum(1)
        loss = 10 * (noise_left + 0.01).log10().mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 3)
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.2f} dB", flush=True)
    return model.eval()


@torch.no_grad()
def report(model: Denoiser, recording: Tensor) -> None:
    for given in (0, 5, 10):
        noisy, clean = stack([mix(excerpt(recording, TEST_LENGTH), given, -26) for _ in range(TEST_CLIPS)])
        print(f"unheard speaker: SNR from {given} to {snr(model(noisy), clean).mean():.1f} dB")


def export(model: Denoiser, example: Tensor, path: Path) -> None:
    program = torch.export.export(model, (example[None, :EXPORTED_LENGTH].clone(),))
    for node in program.graph.nodes:
        # Stack traces would publish the directories that the file was made in.
        if "stack_trace" in node.meta:
            node.meta["stack_trace"] = re.sub(r'File "[^"]*/', 'File "', node.meta["stack_trace"])
    torch.export.save(program, path)


def write_files(model: Denoiser, folder: Path) -> None:
    (folder / "calibration").mkdir(parents=True, exist_ok=True)
    speech = speak(DEMO_TEXT, DEMO_VOICE)
    noisy, clean = mix(speech[: len(speech) // HOP_LENGTH * HOP_LENGTH], snr=3, level=-24)
    export(model, noisy, folder / "denoiser.pt2")
    write_wav(folder / "noisy.wav", noisy)
    write_wav(folder / "speech.wav", clean)
    for index, level in enumerate(CALIBRATION_LEVELS):
        noisy, _ = mix(speak_at_random()[:EXPORTED_LENGTH], random.uniform(0, 15), level)
        write_wav(folder / "calibration" / f"noisy_{index}.wav", noisy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsdd", type=Path, help="a folder with FSDD's recordings in it or below it")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="default: beside this script")
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()

    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    paths = sorted(args.fsdd.rglob("[0-9]_*.wav"))
    random.shuffle(paths)
    heard = [decode_wav(path.read_bytes()) for path in paths if TEST_SPEAKER not in path.name]
    unheard = [decode_wav(path.read_bytes()) for path in paths if TEST_SPEAKER in path.name]
    if not heard or not unheard:
        parser.error(f"{args.fsdd} must hold recordings of {TEST_SPEAKER} and of others")
    model = train([join(heard), join([speak_at_random() for _ in range(SENTENCES)])], args.steps)

    print(f"{sum(parameter.numel() for parameter in model.parameters())} parameters")
    report(model, join(unheard))
    write_files(model, args.out)


if __name__ == "__main__":
    main()
