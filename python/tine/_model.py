"""The package's interface."""

import html
import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tine._data import Array, batches, fingerprint, is_tensor, leaves, ordered_like, paths_in, save_batches
from tine._engines import Library, Port, Remote, start_engine
from tine._options import option_words
from tine._worker import Error, Result, Worker

if TYPE_CHECKING:
    from tine._pytorch import Export

StrPath = str | os.PathLike[str]


class _Resources:
    """What must go with a model, and so cannot refer to it."""

    def __init__(self) -> None:
        self.folder, self.owner = tempfile.mkdtemp(prefix="tine-"), os.getpid()
        self.worker: Worker | None = None
        self.engine: Library | Remote | None = None

    def stop_engine(self) -> None:
        engine, self.engine = self.engine, None
        if engine:
            engine.close()

    def close(self) -> None:
        if os.getpid() != self.owner:  # a loader's forked process
            return
        self.stop_engine()
        if self.worker:
            self.worker.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _absolute(path: StrPath | None) -> str | None:
    return None if path is None else os.path.abspath(path)


class Model:
    """A compiled model, as `compile` gives it. Call it as you would the module; it keeps its state."""

    costs: Result
    """What `tine compile --json` prints: ram_bytes, weight_bytes, macs, layers and more."""

    def __init__(self, model: Any, example_inputs: Any, calibrate: Any, options: dict[str, Any]) -> None:
        self._held = _Resources()
        self._finalizer = weakref.finalize(self, self._held.close)
        self._lock = threading.RLock()
        self._home, self._folder = os.getcwd(), Path(self._held.folder)
        self._has_failed, self._ending = False, 0
        self._export: Export | None = None
        self._keeps_ports = not any(options.get(name) for name in ("io", "const", "state", "shape"))
        try:
            self._words = self._save_model(model, example_inputs) + option_words(**options)
            if calibrate is not None:
                files = paths_in(calibrate) or save_batches(batches(calibrate), self._folder / "calibration")
                self._words += option_words(calibrate=files)
            self._sources = [self._words[0], *(paths_in(calibrate) or [])]
            self._fingerprint = fingerprint(self._sources)
            self._worker()
        except BaseException:
            self.close()
            raise
        self._inputs = [Port(port) for port in self.costs["inputs"]]
        self._outputs = [Port(port) for port in self.costs["outputs"]]

    def _save_model(self, model: Any, example_inputs: Any) -> list[str]:
        if isinstance(model, str | os.PathLike):
            if example_inputs is None:
                return [os.path.abspath(model)]
            files = paths_in(example_inputs) or save_batches(
                batches([example_inputs]), self._folder / "examples"
            )
            return [os.path.abspath(model), *option_words(input=files)]
        if "torch" not in sys.modules:
            raise TypeError(f"a model is a PyTorch module or a file's path, not a {type(model).__name__}")
        from tine._pytorch import Export

        self._export = Export(model, example_inputs, self._folder / f"{type(model).__name__.lower()}.pt2")
        return [str(self._export.path)]

    def _worker(self) -> Worker:
        """After an interruption, a new one compiles the model again."""
        if not self._finalizer.alive:
            raise Error("the model is closed; compile it again")
        if not (self._held.worker and self._held.worker.is_alive):
            if fingerprint(self._sources) != self._fingerprint:
                raise Error("the compiler was interrupted, and its files have changed since; compile again")
            self._held.worker = Worker(self._home)
            self.costs = self._held.worker.ask(["load", *self._words])[0]
        return self._held.worker

    def _command(self, name: str, **options: Any) -> Result:
        with self._lock:
            return self._worker().ask([name, "--json", *option_words(**options)])[0]

    def __call__(self, *inputs: Any, **named: Any) -> Any:
        """One call on the target, natively or emulated. Tensors give tensors, and arrays give arrays."""
        if self._export:
            inputs = ordered_like(inputs, self._export.example_arguments)
        elif len(inputs) == 1 and isinstance(inputs[0], Mapping):
            named, inputs = {**inputs[0], **named}, ()
        given = [leaf for value in inputs for leaf in leaves(value)]
        given += [named.pop(port.name) for port in self._inputs[len(given) :] if port.name in named]
        if named or len(given) != len(self._inputs):
            raise TypeError(
                f"the model takes these tensors alone: {', '.join(port.name for port in self._inputs)}"
            )
        outputs: list[Any] = self._run(
            [port.fit(value) for port, value in zip(self._inputs, given, strict=True)]
        )
        if any(map(is_tensor, given)):
            outputs = [sys.modules["torch"].from_numpy(output) for output in outputs]
            if self._export and self._keeps_ports:
                return self._export.as_the_module_gives(outputs)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _run(self, inputs: list[Array]) -> list[Array]:
        with self._lock:
            if self._has_failed and self.costs["state_bytes"]:
                raise Error("an earlier call failed, which left the state undefined; call reset()")
            if not self._held.engine:
                self._held.engine = start_engine(self._worker(), self._inputs, self._outputs)
            ending, self._ending = self._ending, 0
            try:
                return self._held.engine.call(inputs, ending)
            except BaseException:
                self._has_failed = True
                self._held.stop_engine()
                raise

    def reset(self) -> None:
        """Restores the initial state."""
        with self._lock:
            self._held.stop_engine()
            self._has_failed, self._ending = False, 0

    def finish(self, frames: int) -> None:
        """Tells a streamed model that the signal ends after so many frames of the next call."""
        if not 0 <= frames <= self.costs.get("stream", {"hop": -1})["hop"]:
            raise Error("finish takes a streamed model, and from 0 to as many frames as one call has")
        self._ending = frames + 1

    def verify(
        self,
        data: Any = None,
        *,
        min_sqnr: float | None = None,
        labels: StrPath | None = None,
        classes: StrPath | None = None,
        report: StrPath | None = None,
    ) -> Result:
        """Runs it on the target, and raises `Error` unless it agrees with PyTorch or the reference evaluator.

        `data` is as `calibrate`; the default is the example. The model's own state does not change.
        """
        with tempfile.TemporaryDirectory(prefix="tine-") as scratch:
            files, found = self._verifying_files(data, Path(scratch))
            paths = {
                "labels": _absolute(labels) or found,
                "classes": _absolute(classes),
                "report": _absolute(report),
            }
            return self._command("verify", input=files, min_sqnr=min_sqnr, **paths)

    def _verifying_files(self, data: Any, scratch: Path) -> tuple[list[str] | None, str | None]:
        """The samples, and their labels if they bring any."""
        export = self._export if self._keeps_ports else None
        if paths_in(data) or not export:
            return self._files(data, scratch), None
        items = batches([export.examples] if data is None else data)
        labels: list[Any] = []

        def without_labels() -> Iterator[dict[str, Array]]:
            for sample in export.answered(items, [port.name for port in self._inputs]):
                labels.append(sample.pop("label", -1))
                yield sample

        files = save_batches(without_labels(), scratch / "data")
        scores = int(np.prod(self._outputs[0].shape))
        if scores < 2 or not all(0 <= label < scores for label in labels):
            return files, None
        np.save(scratch / "labels.npy", labels)
        return files, str(scratch / "labels.npy")

    @staticmethod
    def _files(data: Any, scratch: Path) -> list[str] | None:
        return None if data is None else paths_in(data) or save_batches(batches(data), scratch / "data")

    def bench(self, data: Any = None, *, report: StrPath | None = None) -> Result:
        """Measures `median_ms` on the host or `instructions` under emulation, in all and per layer."""
        with tempfile.TemporaryDirectory(prefix="tine-") as scratch:
            return self._command("bench", input=self._files(data, Path(scratch)), report=_absolute(report))

    def save(
        self, folder: StrPath, *, report: StrPath | None = None, bundle: Any = None, module: bool = False
    ) -> Path:
        """Writes the folder of C. `bundle` is data for a self-test, and `module` adds a loadable module."""
        with tempfile.TemporaryDirectory(prefix="tine-") as scratch:
            files = self._files(bundle, Path(scratch))
            self._command(
                "compile", output=_absolute(folder), report=_absolute(report), bundle=files, module=module
            )
        return Path(folder)

    def close(self) -> None:
        """Frees its memory and files now, rather than when it is collected."""
        with self._lock:
            self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        summary = "{name} for {target}: {ram_bytes:,} B of RAM, {weight_bytes:,} B of weights, {macs:,} MACs"
        return f"<tine.Model {summary.format_map(self.costs)}>"

    def _repr_html_(self) -> str:
        """The report, in a frame so that its style and the notebook's stay apart."""
        with tempfile.TemporaryDirectory(prefix="tine-") as scratch:
            self.save(Path(scratch, "c"), report=Path(scratch, "report.html"))
            page = html.escape(Path(scratch, "report.html").read_text("utf-8"))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40rem;border:0"></iframe>'


def compile(
    model: Any,
    example_inputs: Any = None,
    *,
    target: str | None = None,
    precision: str | None = None,
    calibrate: Any = None,
    **options: Any,
) -> Model:
    """Compiles an `nn.Module`, an `ExportedProgram`, or the path of a .pt2, ONNX or TFLite file.

    `example_inputs` is a tensor, a tuple of arguments or a dictionary of keyword arguments. `calibrate` is a
    loader or another iterable of inputs, an array of samples, or paths. Other keywords are the options of
    `tine compile`, as in `ram="64K"`, `dma=True` or `pin={"head": "int16"}`.
    """
    return Model(model, example_inputs, calibrate, {"target": target, "precision": precision, **options})
