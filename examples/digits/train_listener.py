"""Trains the listener, then writes listener.pt2 and number.wav."""

import argparse
import random
from pathlib import Path

import torch
import torch.nn.functional as F

from data import Clip, read_recordings, say, say_in_any_voice, speak_in_any_voice, with_peak, write_wav
from listener import NOTHING, Listener
from model import DIGITS, SAMPLE_RATE
from scenes import OTHER_WORDS, make_noises, make_scene, trimmed
from train import DEMO_VOICE, export

STEPS = 10000
BATCH_SIZE = 16
PEAK_LEARNING_RATE = 6e-3
SYNTHETIC_DIGITS = 400
SYNTHETIC_OTHERS = 300
DEMO_WORDS = ("three", "one", "four", "one", "five", "nine", "two", "six", "eight", "eight", "zero", "seven")

# Kept out of training, to show how a new voice fares.
UNHEARD_SPEAKER = "theo"


def train(clips: list[Clip], steps: int) -> Listener:
    model, noises = Listener(), make_noises(64)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, PEAK_LEARNING_RATE, total_steps=steps)
    for step in range(1, steps + 1):
        scenes = [make_scene(clips, noises) for _ in range(BATCH_SIZE)]
        audio, is_right = (torch.stack(part) for part in zip(*scenes, strict=True))
        scores = model(audio).log_softmax(2)
        # The second term smooths the labels, which also keeps the logits in a range that suits int8.
        loss = -scores.masked_fill(~is_right, -torch.inf).logsumexp(2).mean() - 0.02 * scores.mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    return model.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsdd", type=Path, help="a folder with FSDD recordings in train/")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="default: beside this script")
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()

    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    clips = read_recordings(args.fsdd / "train", without=UNHEARD_SPEAKER)
    clips += [speak_in_any_voice(index % DIGITS) for index in range(SYNTHETIC_DIGITS)]
    others = random.choices(OTHER_WORDS.split(), k=SYNTHETIC_OTHERS)
    clips += [Clip(say_in_any_voice(word), NOTHING) for word in others]
    model = train([trimmed(clip) for clip in clips], args.steps)
    print(f"{sum(parameter.numel() for parameter in model.parameters())} parameters")

    number = torch.cat([F.pad(say(word, DEMO_VOICE), (0, SAMPLE_RATE // 4)) for word in DEMO_WORDS])
    number = with_peak(number, -12) + with_peak(torch.randn_like(number), -45)
    args.out.mkdir(parents=True, exist_ok=True)
    export(model, number, args.out / "listener.pt2")
    write_wav(args.out / "number.wav", number)


if __name__ == "__main__":
    main()
