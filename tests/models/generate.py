"""Exports the test models: NAME.pt2, and NAME.npz with inputs and PyTorch's own answers.

Run it with PyTorch and torchaudio, with the names of the models to write, or none for all. The files in
versions/ were saved by older releases of PyTorch, and are not rewritten.
"""

import copy
import io
import re
import sys
import warnings
import zipfile
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils import _pytree as pytree

from cases import CASES, REFUSED, SPECIAL_CASES
from corner_cases import CORNER_CASES
from front_end_cases import FRONT_END_CASES
from half_cases import HALF_CASES

FOLDER = Path(__file__).parent
FOLDER_IN_TRACE = re.compile(rb'(File \\")[^"]*?/(site-packages/[^"]*|[^/"]*")')
NORMS = (nn.modules.batchnorm._NormBase, nn.LayerNorm, nn.GroupNorm, nn.RMSNorm, nn.PReLU)


def enliven(model):
    """Default values make a norm the identity, which would hide faults."""
    for module in model.modules():
        if isinstance(module, NORMS):
            for tensor in module.state_dict().values():
                if tensor.is_floating_point():
                    tensor.uniform_(0.5, 1.5)
    return model.eval()


def save_program(program, path):
    """Compressed, and without this machine's folders in the stack traces."""
    saved = io.BytesIO()
    torch.export.save(program, saved)
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            contents = source.read(name)
            if name.endswith(".json"):
                contents = FOLDER_IN_TRACE.sub(rb"\1\2", contents)
            target.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)


def tensors_in(tree):
    return [leaf.clone() for leaf in pytree.tree_leaves(tree) if torch.is_tensor(leaf)]


def save_answers(model, samples, keywords, path):
    with torch.no_grad():
        outputs = [tensors_in(model(*sample, **keywords)) for sample in samples]
    inputs = [tensors_in((sample, keywords)) for sample in samples]
    arrays = {
        f"{kind}_{index}": torch.stack(column).numpy()
        for kind, rows in (("input", inputs), ("output", outputs))
        for index, column in enumerate(zip(*rows, strict=True))
    }
    np.savez_compressed(path, **arrays)


def draw(inputs, dtype):
    return tuple(entry() if callable(entry) else torch.randn(entry).to(dtype) for entry in inputs)


def write_case(name, case, folder):
    model = enliven(case.build())
    if case.dtype != torch.float32:
        model = model.to(case.dtype)
    samples = [draw(case.answer_inputs or case.inputs, case.dtype) for _ in range(case.samples)]
    example = draw(case.inputs, case.dtype) if case.answer_inputs else samples[0]
    program = torch.export.export(copy.deepcopy(model), example, **case.options)
    save_program(program, folder / f"{name}.pt2")
    if case.decomposed_too:
        save_program(program.run_decompositions(), folder / f"{name}.decomposed.pt2")
    save_answers(model, samples, case.options.get("kwargs", {}), folder / f"{name}.npz")


def main():
    warnings.simplefilter("ignore")
    plain_cases = CASES | CORNER_CASES
    for name in sys.argv[1:] or [*plain_cases, *SPECIAL_CASES, *HALF_CASES, *FRONT_END_CASES, *REFUSED]:
        torch.manual_seed(zlib.crc32(name.encode()))
        if name in plain_cases:
            write_case(name, plain_cases[name], FOLDER)
        elif name in SPECIAL_CASES:
            write_case(name, SPECIAL_CASES[name], FOLDER / "special")
        elif name in HALF_CASES:
            write_case(name, HALF_CASES[name], FOLDER / "half")
        elif name in FRONT_END_CASES:
            write_case(name, FRONT_END_CASES[name], FOLDER / "front_ends")
        else:
            program = torch.export.export(REFUSED[name](), (torch.randn(4, 4),))
            save_program(program, FOLDER / "refuse" / f"{name}.pt2")


if __name__ == "__main__":
    main()
