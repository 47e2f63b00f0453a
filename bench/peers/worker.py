"""One form of a model in a process of its own, so that its memory and its crashes are its own."""

import hashlib
import importlib
import multiprocessing
import os
import re
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from peers.forms import Form
from peers.sessions import MODULES, SESSIONS, Arrays, Session
from program import decibels


@dataclass(frozen=True)
class Facts:
    decibels: float  # of the worst output, over all samples
    digest: bytes  # of all outputs
    start_seconds: float  # loading and the first call
    peak_bytes: int  # that those add to the process
    library_bytes: int


def memory_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def library_bytes(form: Form) -> int:
    """Of the native files that were loaded from the peer's package, or of Tine's with its weights."""
    if form.runtime not in MODULES:
        return form.path.stat().st_size
    package = MODULES[form.runtime].split(".")[0]
    files = set(re.findall(rf"/\S*/{package}/\S*\.so\S*", Path("/proc/self/maps").read_text()))
    return sum(Path(file).stat().st_size for file in files)


def read_samples(answers: Path, role: str) -> list[Arrays]:
    arrays = [array for name, array in np.load(answers).items() if name.startswith(role)]
    return [[np.array(array[i]) for array in arrays] for i in range(len(arrays[0]))]


def worst_decibels(results: list[Arrays], answers: list[Arrays]) -> float:
    def joined(samples: list[Arrays], index: int) -> np.ndarray:
        return np.concatenate([sample[index].ravel() for sample in samples]).astype(np.float64)

    pairs = [(joined(results, i), joined(answers, i)) for i in range(len(answers[0]))]
    with np.errstate(divide="ignore"):
        return float(np.min([np.inf if np.array_equal(*pair) else decibels(*pair) for pair in pairs]))


def start(form: Form, answers_file: Path) -> tuple[Session, Facts]:
    inputs, answers = read_samples(answers_file, "input"), read_samples(answers_file, "output")
    if form.runtime in MODULES:  # first, so that Python's and PyTorch's start do not count against a peer
        importlib.import_module(MODULES[form.runtime])
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, began = memory_bytes("VmRSS"), time.perf_counter()
    session = SESSIONS[form.runtime](form.path, answers[0])
    session.feed(inputs[0])
    session.run(1)
    seconds, peak = time.perf_counter() - began, memory_bytes("VmHWM") - before
    results = [session.outputs()]
    for sample in inputs[1:]:
        session.feed(sample)
        session.run(1)
        results.append(session.outputs())
    digest = hashlib.sha256(b"".join(array.tobytes() for sample in results for array in sample)).digest()
    return session, Facts(worst_decibels(results, answers), digest, seconds, peak, library_bytes(form))


def time_calls(session: Session, calls: int) -> float:
    session.run(1)  # the others have had the caches since
    began = time.perf_counter()
    session.run(calls)
    return (time.perf_counter() - began) / calls


def serve(form: Form, answers: Path, pipe: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # the peers log as they load
    try:
        session, facts = start(form, answers)
    except Exception as error:
        pipe.send(f"did not run: {str(error).splitlines()[0][:160]}")
        return
    pipe.send(facts)
    one = [np.zeros((1, 1), np.float32)]
    empty = SESSIONS[form.runtime](form.empty, one) if form.empty else None
    if empty:
        empty.feed(one)
    while calls := pipe.recv():
        pipe.send(time_calls(session, calls) - (time_calls(empty, calls) if empty else 0))


class WorkerError(Exception):
    pass


class Worker:
    def __init__(self, form: Form, answers: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.form = form
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(form, answers, theirs), daemon=True)
        self.process.start()
        theirs.close()
        try:
            reply = self.pipe.recv()
        except EOFError:
            reply = "crashed"
        if isinstance(reply, str):
            raise WorkerError(reply)
        self.facts: Facts = reply

    def seconds_per_call(self, calls: int) -> float:
        self.pipe.send(calls)
        return float(self.pipe.recv())

    def close(self) -> None:
        self.pipe.send(0)
        self.process.join()
