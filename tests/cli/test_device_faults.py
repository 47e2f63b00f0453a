"""Each fault has an error of its own, and leaves the loaded models and the pools as they were."""

import random
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from conftest import PROGRAM
from device_client import (
    IN_FRAME,
    REPLY,
    Client,
    Refusal,
    Request,
    frame,
    on_the_line,
    status_of,
    virtual_board,
    words,
)
from tools import API, output, report

POOL_BYTES = 256 * 1024
ONES = np.ones((1, 4), np.float32), np.int64([0])


@dataclass
class Board:
    port: Path
    client: Client
    files: dict[str, bytes]
    total: int  # has a state and a weights file
    twice: int

    def error(self, kind, *numbers, data=b""):
        return status_of(self.client.exchange(frame(kind, words(*numbers) + data)))

    def load_error(self, file, model=0):
        with pytest.raises(Refusal) as caught:
            self.client.load(file, model)
        return caught.value.args[0]


@pytest.fixture(scope="module", params=["host", "cortex-m55", "hexagon"])
def loaded_board(request, tine, tmp_path_factory, environment):
    folder, files = tmp_path_factory.mktemp("board"), {}
    for name, model, target, options in [
        ("total", "total", request.param, ["--module", "--weights", "file"]),
        ("twice", "twice", request.param, ["--module"]),
        ("foreign", "total", "cortex-m4", ["--module", "--weights", "file"]),
        ("other", "layers", request.param, ["--weights", "file"]),
    ]:
        output(tine("compile", API / f"{model}.txt", "--target", target, *options, "-o", folder / name))
        for path in [*(folder / name).glob("*.module"), *(folder / name).glob("weights.bin")]:
            files[name + path.suffix] = path.read_bytes()
    options = ["--target", request.param, "--pool", "fast=128", "--pool", f"main={POOL_BYTES}"]
    with virtual_board(PROGRAM, folder / "port", *options, env=environment):
        client = Client(folder / "port")
        total = client.load(files["total.module"])
        client.load(files["total.bin"], total)
        yield Board(folder / "port", client, files, total, client.load(files["twice.module"]))


@pytest.fixture
def board(loaded_board):
    client, used = loaded_board.client, loaded_board.client.used_bytes()
    _, before = client.infer(loaded_board.total, *ONES)
    yield loaded_board
    assert client.used_bytes() == used
    assert client.infer(loaded_board.total, *ONES)[1].tolist() == (before + 1).tolist()
    assert client.infer(loaded_board.twice, np.float32([[3, 4]]))[0].tolist() == [[6, 8]]


def damaged(file):
    return file[:-5] + bytes([file[-5] ^ 1]) + file[-4:]


def with_word(file, offset, word):
    """Its checksum is right."""
    changed = file[:offset] + words(word) + file[offset + 4 :]
    return changed[:8] + words(zlib.crc32(changed[12:])) + changed[12:]


def test_bad_modules(board):
    module = board.files["twice.module"]
    entry, relocations, first_pointer = 44, 48, struct.unpack_from("<I", module, len(module) - 4)[0]
    assert [board.load_error(file) for file in (b"not a module", with_word(module, 4, 2))] == [33, 33]
    assert [board.load_error(module[:size]) for size in (0, 3, 100, len(module) - 1)] == [34] * 4
    assert board.load_error(damaged(module)) == 35
    assert board.load_error(board.files["foreign.module"]) == 36
    assert [board.load_error(with_word(module, offset, 7)) for offset in (32, 36, 40)] == [37] * 3
    for offset in (entry, relocations, len(module) - 4, first_pointer):
        assert board.load_error(with_word(module, offset, len(module) + 8)) == 38
    for offset in (entry, relocations, len(module) - 4):
        assert [board.load_error(with_word(module, offset, word)) for word in (8, 129, 2**32 - 8)] == [38] * 3


def test_bad_weights(board):
    weights = board.files["total.bin"]
    files = [
        b"not weights",
        weights[:-1],
        damaged(weights),
        board.files["foreign.bin"],
        board.files["other.bin"],
    ]
    assert [board.load_error(file, board.total) for file in files] == [11, 12, 13, 14, 15]
    assert board.load_error(weights, board.twice) == 50


def test_bad_frames(board):
    def error(request):
        return status_of(board.client.exchange(request))

    assert [error(b"abc"), error(frame(Request.STATUS) + b"!"), error(frame(Request.INFER))] == [40] * 3
    assert board.error(Request.WRITE, board.total, 0, 0, 8, IN_FRAME, data=b"four") == 40
    assert [error(frame(Request.WRITE, bytes(size - 16))) for size in (513, 3000)] == [41, 41]
    assert error(damaged(frame(Request.INFER, words(board.total)))) == 42
    assert error(frame(Request.PING, version=2)) == 43
    assert [board.error(kind) for kind in (0, 14, Request.PING | REPLY)] == [44] * 3


def test_bad_ranges(board):
    for port, offset, size in [(4, 0, 0), (0, 0, 17), (0, 17, 0), (0, 2**32 - 1, 2)]:
        assert board.error(Request.READ, board.total, port, offset, size, IN_FRAME) == 46
        assert board.error(Request.WRITE, board.total, port, offset, size, IN_FRAME, data=bytes(size)) == 46
    assert board.error(Request.READ, board.total, 0, 0, 4, 0) == 46  # no memory is shared
    assert board.error(Request.PORT, board.total, 4) == 46
    assert board.error(Request.FINISH, board.total, 0) == 10


def test_stale_handles(board):
    stale = board.client.load(board.files["twice.module"])
    board.client.ask(Request.UNLOAD, stale)
    successor = board.client.load(board.files["twice.module"])
    for kind in (Request.UNLOAD, Request.MODEL, Request.INFER, Request.RESET):
        assert board.error(kind, stale) == 45
    assert board.error(Request.WRITE, stale, 0, 0, 0, IN_FRAME) == 45
    assert board.load_error(board.files["total.bin"], stale) == 45
    board.client.ask(Request.UNLOAD, successor)


def test_exhausted_pools(board):
    """More and more is appended to a module, so that each of its allocations fails in turn."""
    assert [board.error(Request.BEGIN, size) for size in (POOL_BYTES, 2**32 - 1)] == [32, 32]
    module, used, outcomes = board.files["twice.module"], board.client.used_bytes(), set()
    filler = board.client.load(module.ljust(POOL_BYTES - used - len(module) - 2048, b"\0"))
    used = board.client.used_bytes()
    for extra in range(0, 2048, 16):
        try:
            board.client.ask(Request.UNLOAD, board.client.load(module + bytes(extra)))
            outcomes.add(0)
        except Refusal as refusal:
            outcomes.add(refusal.args[0])
        assert board.client.used_bytes() == used
    assert outcomes == {0, 32}
    board.client.ask(Request.UNLOAD, filler)


def test_a_client_that_dies_in_a_transfer(tine, board):
    module, dying = board.files["twice.module"], Client(board.port)
    dying.load(module, temporary=True)
    [transfer] = dying.ask_words(Request.BEGIN, len(module))
    dying.write(transfer, 0, module[:500])
    assert board.error(Request.LOAD, transfer, 0, 0) == 47
    assert board.error(Request.WRITE, transfer, 0, 504, 4, IN_FRAME, data=b"skip") == 46
    dying.line.write(
        on_the_line(frame(Request.WRITE, words(transfer, 0, 500, 99, IN_FRAME) + bytes(99)))[:60]
    )
    dying.line.close()

    events = report(tine("device", "log", "--device", board.port, "--json"))["events"]
    assert [(event["status"], event["handle"]) for event in events[-2:]] == [(40, 0), (48, transfer)]
    assert board.error(Request.LOAD, transfer, 0, 0) == 48


def test_random_requests(board):
    generator = random.Random(1)
    victim = board.client.load(board.files["twice.module"])
    numbers = [0, 8, 448, 449, 2**31, 2**32 - 2, IN_FRAME]
    kinds = [kind for kind in Request if kind not in (Request.UNLOAD, Request.RESET)]
    for sequence in range(2000):
        handle = generator.choice([victim, victim, 0, 2**31])
        body = words(handle, *generator.choices(numbers, k=5))[: 4 * generator.randrange(7)]
        assert board.client.exchange(frame(generator.choice(kinds), body, sequence))[12:16] == words(sequence)
    board.client.ask(Request.PING)
    board.client.ask(Request.UNLOAD, victim)


def test_version_1_of_the_formats(tmp_path):
    """Both samples are of twice.txt."""
    lines = [line.split() for line in (API / "version_1.protocol").read_text().splitlines()]
    frames = [bytes.fromhex("".join(line[1:])) for line in lines if line[0] in "<>"]
    requests, replies = frames[::2], frames[1::2]
    options = ["--target", "cortex-m4", "--pool", "fast=1K", "--pool", "main=64K"]
    with virtual_board(PROGRAM, tmp_path / "port", *options):
        client = Client(tmp_path / "port")
        assert [client.exchange(request) for request in requests] == replies
        model = client.load((API / "version_1.module").read_bytes())
        assert client.infer(model, np.float32([[3, -4]]))[0].tolist() == [[6, -8]]
    assert {request[6] for request in requests} == set(Request)
