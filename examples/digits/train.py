"""Trains the digit classifier, then writes digits.pt2, the calibration clips and seven.wav."""

import argparse
import random
import re
from pathlib import Path

import torch
import torch.nn.functional as F

from data import (
    WORDS,
    Clip,
    augment,
    fit_length,
    read_recordings,
    say,
    speak_in_any_voice,
    with_peak,
    write_wav,
)
from model import CLIP_LENGTH, DIGITS, DigitClassifier

STEPS = 4000
BATCH_SIZE = 48
PEAK_LEARNING_RATE = 6e-3
SYNTHETIC_CLIPS = 400
CALIBRATION_CLIPS = 20

# Neither this accent nor this variant is among the training voices.
DEMO_VOICE = "en-us-nyc+m8"
DEMO_DIGIT = 7


def train(clips: list[Clip], steps: int) -> DigitClassifier:
    model = DigitClassifier()
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, PEAK_LEARNING_RATE, total_steps=steps)
    for step in range(1, steps + 1):
        batch = random.sample(clips, BATCH_SIZE)
        logits = model(torch.stack([augment(clip.audio) for clip in batch]))
        loss = F.cross_entropy(logits, torch.tensor([clip.digit for clip in batch]), label_smoothing=0.1)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    return model.eval()


@torch.no_grad()
def count_right(model: DigitClassifier, clips: list[Clip]) -> int:
    heard = model(torch.stack([fit_length(clip.audio) for clip in clips])).argmax(dim=1)
    return int((heard == torch.tensor([clip.digit for clip in clips])).sum())


def export(model: torch.nn.Module, example: torch.Tensor, path: Path) -> None:
    program = torch.export.export(model, (fit_length(example).view(1, CLIP_LENGTH),))
    # The file is published, so its stack traces should not name the directories that it was made in.
    for node in program.graph.nodes:
        if trace := node.meta.get("stack_trace"):
            node.meta["stack_trace"] = re.sub(r'File "[^"]*/', 'File "', trace)
    torch.export.save(program, path)


def write_calibration_clips(folder: Path) -> None:
    """Covers every digit, and levels from a faint recording up to full scale."""
    folder.mkdir(exist_ok=True)
    levels = torch.linspace(-36, 0, CALIBRATION_CLIPS)[torch.randperm(CALIBRATION_CLIPS)].tolist()
    for index, level in enumerate(levels):
        clip = speak_in_any_voice(index % DIGITS)
        write_wav(folder / f"{WORDS[clip.digit]}_{index // DIGITS}.wav", with_peak(clip.audio, level))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsdd", type=Path, help="a folder with FSDD recordings in train/ and test/")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="default: beside this script")
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()

    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    recorded, test = read_recordings(args.fsdd / "train"), read_recordings(args.fsdd / "test")
    synthetic = [speak_in_any_voice(index % DIGITS) for index in range(SYNTHETIC_CLIPS)]
    model = train(recorded + synthetic, args.steps)

    right = count_right(model, test)
    print(f"{sum(parameter.numel() for parameter in model.parameters())} parameters")
    print(f"FSDD test set: {right} of {len(test)} right ({right / len(test):.1%})")
    demo = Clip(say(WORDS[DEMO_DIGIT], DEMO_VOICE), DEMO_DIGIT)
    print(f"unseen voice saying {WORDS[DEMO_DIGIT]}: {'right' if count_right(model, [demo]) else 'wrong'}")

    args.out.mkdir(parents=True, exist_ok=True)
    export(model, demo.audio, args.out / "digits.pt2")
    write_wav(args.out / f"{WORDS[DEMO_DIGIT]}.wav", demo.audio)
    write_calibration_clips(args.out / "calibration")


if __name__ == "__main__":
    main()
