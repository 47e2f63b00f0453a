"""Exports many calls of one operator as one model: an export and a C build per call would take hours."""

import contextlib
import functools
import hashlib
import io
import json
import re
from dataclasses import asdict, dataclass

import torch
from torch import nn

from benchmarks import save_answers, save_program
from operator_samples import draw_calls

# Each call is a submodule of this name, which Tine repeats when it refuses one of the call's nodes.
SAMPLE_PATH = re.compile(r"\bsample_(\d+)\b")


@dataclass(frozen=True)
class Sample:
    """What the judge needs to know of one call."""

    number: int
    description: str
    output_count: int
    operators: list[str]


class Batch(nn.Module):
    def __init__(self, calls):
        super().__init__()
        for number, call in calls.items():
            self.add_module(f"sample_{number}", call)
        self.input_counts = [len(call.example_inputs()) for call in calls.values()]

    def example_inputs(self):
        return tuple(tensor for call in self.children() for tensor in call.example_inputs())

    def forward(self, *inputs):
        outputs = []
        for call, count in zip(self.children(), self.input_counts, strict=True):
            outputs += call(*inputs[:count])
            inputs = inputs[count:]
        return outputs


class OperatorCache:
    """The exported models of one OpInfo, made when first asked for and kept in `folder`."""

    def __init__(self, name, folder, limit, decompose):
        self.name = name
        self.folder = folder
        self.limit = limit
        self.decompose = decompose

    @functools.cached_property
    def calls(self):
        return dict(enumerate(draw_calls(self.name, self.limit)))

    def samples(self):
        """The calls that PyTorch can export."""
        index = self.folder / "samples.json"
        if not index.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            index.write_text(json.dumps([asdict(sample) for sample in self._survey()], indent=1))
        return [Sample(**fields) for fields in json.loads(index.read_text())]

    def model(self, samples):
        """The path of a model that makes exactly these calls, in order."""
        numbers = [sample.number for sample in samples]
        path = self._path(numbers)
        if not path.with_suffix(".npz").exists():
            self._export(numbers)
        return path

    def _survey(self):
        numbers = list(self.calls)
        program = self._try_export(numbers)
        if program is None:
            numbers = [number for number in numbers if self._try_export([number])]
            if not numbers:
                return []
            program = self._export(numbers)
        operators = _operators_by_sample(program, numbers)
        return [self._summarise(number, operators[number]) for number in numbers]

    def _summarise(self, number, operators):
        call = self.calls[number]
        return Sample(number, call.description, len(call(*call.example_inputs())), sorted(operators))

    def _try_export(self, numbers):
        try:
            # A failed export prints its partial graph.
            with contextlib.redirect_stderr(io.StringIO()):
                return self._export(numbers) if numbers else None
        except Exception:  # torch.export has many ways to say that a call depends on its data.
            return None

    def _export(self, numbers):
        batch = Batch({number: self.calls[number] for number in numbers}).eval()
        program = torch.export.export(batch, batch.example_inputs())
        if self.decompose:
            program = program.run_decompositions()
        # The answers are the graph's, because Tine cannot know where an export departs from eager mode.
        with torch.no_grad():
            outputs = program.module()(*batch.example_inputs())
        path = self._path(numbers)
        save_program(program, path)
        save_answers([batch.example_inputs()], [outputs], path.with_suffix(".npz"))
        return program

    def _path(self, numbers):
        return self.folder / f"batch_{hashlib.sha256(repr(numbers).encode()).hexdigest()[:10]}.pt2"


def _operators_by_sample(program, numbers):
    operators = {number: set() for number in numbers}
    for node in program.graph.nodes:
        if name := _operator_name(node.target):
            paths = " ".join(path for path, _ in node.meta.get("nn_module_stack", {}).values())
            owner = SAMPLE_PATH.search(paths)
            for number in [int(owner[1])] if owner else numbers:
                operators[number].add(name)
    return operators


def _operator_name(target):
    """The name as `tine inspect --operators` lists it, or None for a node that computes no tensor."""
    if isinstance(target, torch._ops.HigherOrderOperator):
        return f"higher_order.{target.name()}"
    if not isinstance(target, torch._ops.OpOverload):
        return None
    name = str(target.overloadpacket)
    if name.startswith("aten._assert"):
        return None
    return name if name.endswith("__") else name.removesuffix("_")
