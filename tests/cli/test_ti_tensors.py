"""The tensor files of TI's DSP runtime."""

import struct

import numpy as np
import pytest

from tools import output, refusal

MODEL = """
input x: f32[2,3]
input n: i32[1]
y = mul(x, 2)
m = add(n, 1)
b = less(x, 2)
output y = y
output m = m
output b = b
"""
X, N = np.arange(6, dtype=np.float32).reshape(2, 3), np.int32([7])


def ti_file(*arrays):
    parts = [struct.pack("<3I", 0x54564D54, 1, len(arrays))]
    for array in arrays:
        kind = "iuf".index(array.dtype.kind), 8 * array.itemsize
        parts += [
            struct.pack(f"<i{array.ndim}q2iq", array.ndim, *array.shape, *kind, array.nbytes),
            array.tobytes(),
        ]
    return b"".join(parts)


@pytest.mark.parametrize("x", [X, X.astype(np.float16), X.astype(np.uint8)], ids=lambda x: x.dtype.name)
def test_inputs_are_read_and_outputs_written_beside_them(tine, graph_file, tmp_path, x):
    folder = tmp_path / "case"
    folder.mkdir()
    (folder / "input.bin").write_bytes(ti_file(x, N))
    for given in (folder / "input.bin", folder):
        output(tine("run", graph_file(MODEL), "-i", given, "-o", folder / "output.bin"))
        assert (folder / "output.bin").read_bytes() == ti_file(2 * X, N + 1, (X < 2).astype(np.uint8))


GOOD = ti_file(X, N)
BAD = {
    "give one for each": ti_file(X),
    "input.bin": GOOD[:-1],
    "goes on after its last tensor": GOOD + b"\0",
    "of version 2": GOOD[:4] + b"\2" + GOOD[5:],
    "which Tine does not read": ti_file(X.astype(np.uint16), N),
    "has 20 bytes for a tensor": GOOD.replace(struct.pack("<q", 24), struct.pack("<q", 20)),
    "9 axes": GOOD[:12] + b"\x09" + GOOD[13:],
}


@pytest.mark.parametrize("message", BAD)
def test_bad_files(tine, graph_file, tmp_path, message):
    (tmp_path / "input.bin").write_bytes(BAD[message])
    assert message in refusal(tine("run", graph_file(MODEL), "-i", tmp_path / "input.bin"))
