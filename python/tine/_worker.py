"""The native program, which holds one compiled model. cli/worker.h has the protocol."""

import json
import os
import shutil
import signal
import subprocess
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import IO, Any, cast


class Result(dict[str, Any]):
    """What a command prints with --json. It shows without its long list of layers."""

    def __repr__(self) -> str:
        return repr({key: value for key, value in self.items() if key != "layers"})


class Error(Exception):
    """The compiler's message. After a failed `verify`, `result` has its figures."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


class Note(UserWarning):
    """Something that the compiler wants you to know, and that did not stop it."""


def find_program() -> str:
    """$TINE, else the one that came with this package, else one on the path."""
    if chosen := os.environ.get("TINE"):
        return chosen
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("tine-nn") or []:
            if file.name == "tine" and Path(file.locate()).is_file():
                return str(file.locate())
    if found := shutil.which("tine"):
        return found
    raise Error("cannot find the program tine; install tine-nn again, or set TINE to its path")


class Worker:
    def __init__(self, folder: str) -> None:
        try:
            # In a session of its own, so that Ctrl-C at a prompt does not cost the model.
            self._process = subprocess.Popen(
                [find_program(), "--worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise Error(f"cannot start the program tine: {error}") from None
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(
        self, words: Sequence[str], sent: Iterable[bytes] = (), sizes: Sequence[int] = ()
    ) -> tuple[Result, list[bytes]]:
        """Returns the request's JSON, and pieces of these sizes from what follows it."""
        request = [os.fsencode(word) for word in [str(len(words)), *words]]
        if any(b"\0" in word for word in request):
            raise Error("an option or a path holds a zero byte; remove it")
        try:
            self._requests.write(b"\0".join(request) + b"\0" + b"".join(sent))
            self._requests.flush()
            result, ending = self._read_answer()
            pieces = [] if ending["error"] else [self._answers.read(size) for size in sizes]
        except BaseException as interruption:
            self.close()  # half an answer would be taken for the next one
            if isinstance(interruption, BrokenPipeError | EOFError):
                raise Error("the compiler was killed or has crashed; is the machine out of memory?") from None
            raise
        for note in ending["notes"]:
            warnings.warn(note, Note, stacklevel=4)
        if ending["error"]:
            raise Error(ending["error"], result or None)
        return result, pieces

    def _read_answer(self) -> tuple[Result, dict[str, Any]]:
        result = Result()
        for line in self._answers:
            if line.startswith(b'{"error": '):
                return result, json.loads(line)
            with suppress(ValueError):  # a failure may cut a line short
                result = Result(json.loads(line))
        raise EOFError

    def close(self) -> None:
        if self.is_alive:
            os.killpg(self._process.pid, signal.SIGTERM)
            self._answers.read()  # which ends once a command's process has removed its files too
        self._process.wait()
        self._answers.close()
        with suppress(BrokenPipeError):
            self._requests.close()
