"""Scores the example denoiser on an unheard speaker; examples/denoiser/README.md has the method."""

import argparse
import tempfile
import wave
from pathlib import Path

from dictation import SAMPLE_RATE, Dictation, dictate, unheard_recordings
from program import DEFAULT_PROGRAM, Build, decibels, read_pcm
from tables import print_headings, print_line, size_text

EXAMPLE = Path(__file__).parents[1] / "examples" / "denoiser"
WORD_SNRS = (0, 5, 10)


def cleaned_snr(build: Build, dictation: Dictation) -> float:
    with tempfile.TemporaryDirectory() as folder:
        noisy, clean = Path(folder, "noisy.wav"), Path(folder, "clean.wav")
        with wave.open(str(noisy), "wb") as writer:
            writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            writer.writeframes(dictation.noisy.tobytes())
        build.report("run", "-i", noisy, "-o", clean)
        whole_hops = read_pcm(clean)
    return decibels(whole_hops, dictation.speech[: len(whole_hops)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsdd", type=Path, help="a folder with FSDD recordings in train/ and test/")
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()

    dictations = [dictate(unheard_recordings(args.fsdd), snr) for snr in WORD_SNRS]
    given = [f"from {decibels(dictation.noisy, dictation.speech):.1f} dB" for dictation in dictations]
    print_headings("precision", [*given, "million instructions a second", "RAM", "stack", "flash"])
    for precision in ("f32", "int16", "int8"):
        calibration = () if precision == "f32" else ("--calibrate", EXAMPLE / "calibration")
        options = ("--stream", "1", "--io", "pcm", "--precision", precision, *calibration)
        build = Build(args.tine, EXAMPLE / "denoiser.pt2", options)
        reached = [f"{cleaned_snr(build, dictation):.1f}" for dictation in dictations]
        cost = build.report("bench", "-i", EXAMPLE / "noisy.wav", "--target", "cortex-m4")
        sizes = (cost["ram_bytes"], cost["stack_bytes"], cost["weight_bytes"] + cost["code_bytes"])
        millions = f"{cost['million_instructions_per_second']:.1f}"
        print_line([f"`{precision}`", *reached, millions, *map(size_text, sizes)])


if __name__ == "__main__":
    main()
