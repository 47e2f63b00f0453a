"""All that needs PyTorch, which is imported only for those who use it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.export.graph_signature import OutputKind
from torch.utils import _pytree as pytree

from tine._data import Array, to_array


def _export(module: Any, example_inputs: Any) -> Any:
    if isinstance(module, torch.export.ExportedProgram):
        return module
    if example_inputs is None:
        raise TypeError("a module needs example_inputs, which fix its shapes")
    if isinstance(example_inputs, Mapping):
        return torch.export.export(module, (), dict(example_inputs))
    is_several = isinstance(example_inputs, list | tuple)
    return torch.export.export(module, tuple(example_inputs) if is_several else (example_inputs,))


class Export:
    """A saved program, and what its ports do not say: how its tensors are nested, and their own types."""

    def __init__(self, module: Any, example_inputs: Any, path: Path) -> None:
        program = _export(module, example_inputs)
        torch.export.save(program, path)
        self.path = path
        self._leaves, self._inputs_tree = pytree.tree_flatten(program.example_inputs)
        self.examples = [to_array(leaf) for leaf in self._leaves if torch.is_tensor(leaf)]
        self.example_arguments = program.example_inputs[0]
        self._outputs_tree = program.call_spec.out_spec
        results = zip(program.graph.output_node().args[0], program.graph_signature.output_specs, strict=True)
        self._outputs = [
            node.meta["val"] if isinstance(node, torch.fx.Node) else node
            for node, spec in results
            if spec.kind == OutputKind.USER_OUTPUT
        ]

    def as_the_module_gives(self, tensors: Sequence[Any]) -> Any:
        if len(tensors) != sum(map(torch.is_tensor, self._outputs)):
            return tensors[0] if len(tensors) == 1 else tuple(tensors)
        return pytree.tree_unflatten(_in_place_of(self._outputs, tensors), self._outputs_tree)

    def answered(self, items: Iterator[dict[str, Array]], names: Sequence[str]) -> Iterator[dict[str, Array]]:
        """Each sample with PyTorch's outputs, from the initial state on, and with its label if it has one."""
        module = torch.export.load(self.path).module()
        for arrays in items:
            given = [arrays.get(name, arrays.get(f"arr_{i}")) for i, name in enumerate(names)]
            samples = [_samples(array, example) for array, example in zip(given, self.examples, strict=True)]
            if not all(samples) or len({len(each) for each in samples}) > 1:
                yield arrays  # for the compiler to say what is wrong
                continue
            labels = arrays.get(f"arr_{len(names)}")
            for number, inputs in enumerate(zip(*samples, strict=True)):
                sample = {f"arr_{i}": array for i, array in enumerate(inputs)}
                if labels is not None and labels.dtype.kind in "iu" and labels.size == len(samples[0]):
                    sample["label"] = labels.reshape(-1)[number]
                yield sample | self._answers(module, inputs)

    def _answers(self, module: Any, inputs: Sequence[Array]) -> dict[str, Array]:
        pairs = zip(inputs, self.examples, strict=True)
        tensors = [torch.tensor(array.astype(example.dtype)) for array, example in pairs]
        args, kwargs = pytree.tree_unflatten(_in_place_of(self._leaves, tensors), self._inputs_tree)
        with torch.no_grad():
            outputs = filter(torch.is_tensor, pytree.tree_leaves(module(*args, **kwargs)))
        return {f"output_{i}": to_array(output).copy() for i, output in enumerate(outputs)}


def _samples(array: Array | None, example: Array) -> list[Array]:
    """Empty if the array is not whole samples."""
    if array is None or example.shape == array.shape:
        return [] if array is None else [array]
    is_batch = example.shape == (1, *array.shape[1:])
    if example.shape == array.shape[1:] or is_batch:
        return list(array.reshape(-1, *example.shape))
    return [array[None]] if example.shape == (1, *array.shape) else []


def _in_place_of(leaves: Sequence[Any], tensors: Sequence[Any]) -> list[Any]:
    """The leaves, with these for their tensors. Floats take each leaf's type, even a complex one."""

    def like(leaf: Any, tensor: Any) -> Any:
        if not tensor.is_floating_point():
            return tensor
        return (torch.view_as_complex(tensor.double()) if leaf.is_complex() else tensor).to(leaf.dtype)

    rest = iter(tensors)
    return [like(leaf, next(rest)) if torch.is_tensor(leaf) else leaf for leaf in leaves]
