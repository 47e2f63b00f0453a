"""What the conformance tests share with bench/: its models, and the way it seeds and saves a case."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))

from cases import Case, image, noise, save_answers, save_program, write_case
from models import BENCHMARKS

__all__ = ["BENCHMARKS", "Case", "image", "noise", "save_answers", "save_program", "write_case"]
