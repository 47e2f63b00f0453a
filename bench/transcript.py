"""Checks that facebook/wav2vec2-base-960h gives the float transcript with `--precision auto`.

The model is the one that tests/conformance/architectures.py exports. The recording, 16-bit mono at 16 kHz, is
cut into pieces of the model's length: every other one calibrates, and the rest are transcribed.
"""

import argparse
import itertools
import json
import sys
import tempfile
import wave
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from program import DEFAULT_PROGRAM, Build, decibels


def pieces_of(recording: Path, length: int) -> np.ndarray:
    """[pieces, 1, length], each normalised as the model's feature extractor does."""
    with wave.open(str(recording)) as reader:
        pcm = np.frombuffer(reader.readframes(reader.getnframes()), np.int16)
    pieces = pcm[: len(pcm) // length * length].reshape(-1, 1, length).astype(np.float32)
    return (pieces - pieces.mean(-1, keepdims=True)) / pieces.std(-1, keepdims=True)


def transcripts(logits: np.ndarray) -> list[str]:
    vocabulary = json.loads(Path(hf_hub_download("facebook/wav2vec2-base-960h", "vocab.json")).read_text())
    letters = {number: letter for letter, number in vocabulary.items()} | {vocabulary["<pad>"]: ""}
    runs = (itertools.groupby(piece[0].argmax(-1)) for piece in logits)
    return [" ".join("".join(letters[number] for number, _ in run).replace("|", " ").split()) for run in runs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--min-sqnr", default="30")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    in_float = Build(args.tine, args.model)
    pieces = pieces_of(args.recording, in_float.report("inspect")["inputs"][0]["shape"][-1])
    with tempfile.TemporaryDirectory() as folder:
        calibration, unseen = Path(folder, "calibration.npy"), Path(folder, "unseen.npy")
        np.save(calibration, pieces[::2])
        np.save(unseen, pieces[1::2])
        options = ("--precision", "auto", "--min-sqnr", args.min_sqnr, "--calibrate", calibration)
        mixed = Build(args.tine, args.model, options)
        want, got, costs = in_float.outputs(unseen)[0], mixed.outputs(unseen)[0], mixed.costs()

    pairs = list(zip(transcripts(want), transcripts(got), strict=True))
    for expected, heard in pairs:
        print(heard if heard == expected else f"{heard}\n  but in float: {expected}")
    equal = sum(expected == heard for expected, heard in pairs)
    print(f"{equal} of {len(pairs)} transcripts are equal, at {decibels(got, want):.1f} dB")
    print(f"{1 - costs['float_macs'] / costs['macs']:.1%} of the MACs are in integer kernels")
    return 0 if equal == len(pairs) else 1


if __name__ == "__main__":
    sys.exit(main())
