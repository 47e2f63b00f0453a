"""Has one firmware load models side by side, run them and unload them, again and again.

Each time, the outputs must be the static build's, byte for byte, and the pools must end up empty.
The inputs are the first few in the .npz beside a model, or else noise.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from device_client import Client, Request, virtual_board

CALLS = 3


@dataclass
class Case:
    module: bytes
    inputs: list[np.ndarray]  # each with a leading axis of calls
    answers: list[np.ndarray]


def inputs_for(model: Path, ports: list[np.ndarray]) -> list[np.ndarray]:
    if model.with_suffix(".npz").exists():
        stored = np.load(model.with_suffix(".npz"))
        arrays = [stored[f"input_{i}"].reshape(-1, *port.shape)[:CALLS] for i, port in enumerate(ports)]
    else:
        arrays = [np.random.default_rng(1).uniform(-1, 1, (CALLS, *port.shape)) for port in ports]
    return [array.astype(port.dtype) for array, port in zip(arrays, ports, strict=True)]


def prepare(tine: Path, target: str, model: Path, client: Client, folder: Path) -> Case:
    def call(command: str, *options: object) -> None:
        words = [tine, command, model, "--target", target, "--name", "model", *options]
        subprocess.run([str(word) for word in words], check=True, stdout=subprocess.DEVNULL)

    call("compile", "--module", "-o", folder)
    module = (folder / "model.module").read_bytes()
    inputs = inputs_for(model, client.ports(client.load(module))[0])
    client.ask(Request.RESET, 0)
    paths = [folder / f"input_{i}.npy" for i in range(len(inputs))]
    for path, array in zip(paths, inputs, strict=True):
        np.save(path, array)
    call("run", "-i", *paths, "-o", folder / "answers.npz")
    return Case(module, inputs, list(np.load(folder / "answers.npz").values()))


def check_outputs(client: Client, handle: int, case: Case) -> None:
    client.ask(Request.RESET, handle)
    for call, inputs in enumerate(zip(*case.inputs, strict=True)):
        for output, answers in zip(client.infer(handle, *inputs), case.answers, strict=True):
            assert output.tobytes() == answers[call].tobytes(), f"{output} is not {answers[call]}"


def reload_models(
    tine: Path, target: str, models: list[Path], rounds: int, env: Mapping[str, str] | None = None
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        port, memory = Path(scratch, "port"), Path(scratch, "memory") if target == "host" else None
        sharing = ["--shared-memory", memory] if memory else []
        with virtual_board(tine, port, "--target", target, *sharing, env=env):
            client = Client(port, memory)
            cases = [prepare(tine, target, model, client, Path(scratch, model.name)) for model in models]
            for turn in range(rounds):
                handles = []
                for case in cases:
                    handles.append(client.load(case.module))
                    check_outputs(client, handles[-1], case)
                check_outputs(client, handles[0], cases[0])
                for handle in reversed(handles) if turn % 2 else handles:
                    client.ask(Request.UNLOAD, handle)
                assert client.used_bytes() == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--tine", type=Path, default=Path("build/tine"))
    parser.add_argument("--target", default="host")
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    reload_models(options.tine.resolve(), options.target, options.models, options.rounds)
    print(f"{options.rounds} rounds on {options.target}: equal outputs, and empty pools after each")


if __name__ == "__main__":
    main()
