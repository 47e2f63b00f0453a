"""Tensors, arrays and loaders as files for the compiler."""

import os
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def is_tensor(value: object) -> bool:
    """Without importing PyTorch, which may be absent."""
    return hasattr(value, "detach")


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or is_tensor(value)


def to_array(value: Any) -> Array:
    """Complex numbers get a last axis of 2, as in a compiled model."""
    if is_tensor(value):
        value = (value.float() if str(value.dtype) == "torch.bfloat16" else value).numpy(force=True)
    array = np.asarray(value)
    return np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array


def _parts(value: Any) -> list[Any]:
    return list(
        value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else []
    )


def _holds_arrays(value: Any) -> bool:
    return any(is_array(part) or _holds_arrays(part) for part in _parts(value))


def leaves(value: Any) -> list[Any]:
    """Nested tuples, lists and dictionaries, flattened. A list of plain numbers is one array."""
    return [leaf for part in _parts(value) for leaf in leaves(part)] if _holds_arrays(value) else [value]


def ordered_like(value: Any, example: Any) -> Any:
    """With the keys of each dictionary in the example's order."""
    if isinstance(value, Mapping) and isinstance(example, Mapping):
        if value.keys() != example.keys():
            raise TypeError(f"the model takes a dictionary with the keys {list(example)}, not {list(value)}")
        return {key: ordered_like(value[key], example[key]) for key in example}
    if isinstance(value, list | tuple) and isinstance(example, list | tuple):
        return [*map(ordered_like, value, example), *value[len(example) :]]
    return value


def fingerprint(paths: list[str]) -> list[tuple[Path, int, int]]:
    files = [file for path in map(Path, paths) for file in sorted([path, *path.rglob("*")]) if file.is_file()]
    return [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def paths_in(data: Any) -> list[str] | None:
    """None unless the data is one or more paths."""
    paths = data if isinstance(data, list | tuple) else [data]
    is_paths = paths and all(isinstance(path, str | os.PathLike) for path in paths)
    return [os.path.abspath(path) for path in paths] if is_paths else None


def batches(data: Any) -> Iterator[dict[str, Array]]:
    """Each item's arrays, as an .npz names them. The compiler passes over those beyond the model's inputs."""
    for item in [data] if is_array(data) or isinstance(data, Mapping) else data:
        named = (
            item.items()
            if isinstance(item, Mapping)
            else ((f"arr_{i}", leaf) for i, leaf in enumerate(leaves(item)))
        )
        numeric = ((name, value) for name, value in named if is_array(value) or not _is_no_array(value))
        yield {name: to_array(value) for name, value in numeric}


def _is_no_array(value: Any) -> bool:
    try:
        return np.asarray(value).dtype.kind not in "biufc"
    except ValueError:  # ragged
        return True


def save_batches(items: Iterator[dict[str, Array]], folder: Path) -> list[str]:
    folder.mkdir()
    for number, arrays in enumerate(items):
        with zipfile.ZipFile(folder / f"{number:09}.npz", "w") as archive:  # savez reserves some names
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                    np.save(entry, array, allow_pickle=False)
    if not any(folder.iterdir()):
        raise ValueError("the data holds no samples; a generator can be read only once")
    return [str(folder)]
