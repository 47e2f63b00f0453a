"""A case is a model saved as NAME.pt2, with inputs and PyTorch's answers to them in NAME.npz."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.export import ExportedProgram
from torch.utils._pytree import tree_leaves

from weights import check_lively, seed_weights

SAMPLE_COUNT = 2
FITTING_BATCH = 4

Sample = tuple[Tensor, ...]


@dataclass(frozen=True)
class Case:
    """How to build a model and draw one sample of its inputs, each with a leading batch axis."""

    build: Callable[[], nn.Module]
    draw: Callable[[], Sample]
    trained: bool = False
    norm_bias: float = 0


def noise(*shapes: Sequence[int]) -> Callable[[], Sample]:
    """Draws one tensor of normal noise per shape."""
    return lambda: tuple(torch.randn(shape) for shape in shapes)


def image(size: int) -> Callable[[], Sample]:
    """Draws an image with coarse structure: after pooling, all images of white noise look alike."""

    def draw() -> Sample:
        patches = nn.functional.interpolate(torch.randn(1, 3, 4, 4), size=size, mode="bilinear")
        return (0.7 * (patches / patches.std() + torch.randn_like(patches)),)

    return draw


def write_case(case: Case, path: Path, *, decompose: bool = False, half: bool = False) -> None:
    """Writes the .pt2 file at `path` and its answers. The file's name seeds the weights and inputs.

    A model in `half` precision keeps the inputs and answers of the float32 one.
    """
    torch.manual_seed(zlib.crc32(path.stem.encode()))
    model = case.build().eval()
    samples = [case.draw() for _ in range(SAMPLE_COUNT)]
    if not case.trained:
        batch = [case.draw() for _ in range(FITTING_BATCH)]
        seed_weights(model, tuple(torch.cat(column) for column in zip(*batch, strict=True)), case.norm_bias)
        check_lively(model, samples[0], samples[1])
    with torch.no_grad():
        answers = [[leaf for leaf in tree_leaves(model(*sample)) if leaf is not None] for sample in samples]
    example = tuple(x.half() if half and x.is_floating_point() else x for x in samples[0])
    program = torch.export.export(model.half() if half else model, example)
    save_program(program.run_decompositions() if decompose else program, path)
    # The answers come last, so their presence marks a complete case.
    save_answers(samples, answers, path.with_suffix(".npz"))


def save_program(program: ExportedProgram, path: Path) -> None:
    """Saves a program whose stack traces name files but not their directories."""
    for node in program.graph.nodes:
        if trace := node.meta.get("stack_trace"):
            node.meta["stack_trace"] = re.sub(r'File "[^"]*/', 'File "', trace)
    torch.export.save(program, path)


def save_answers(inputs: Sequence[Sequence[Tensor]], outputs: Sequence[Sequence[Tensor]], path: Path) -> None:
    """Saves input_0... and output_0..., each with a leading sample axis."""
    arrays = {
        f"{role}_{index}": torch.stack(column).contiguous().numpy()
        for role, samples in (("input", inputs), ("output", outputs))
        for index, column in enumerate(zip(*samples, strict=True))
    }
    np.savez(path, allow_pickle=False, **arrays)
