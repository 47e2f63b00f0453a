"""Small, sound files for the fuzzer to start from."""

import io
import json
import struct
import sys
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
MODELS = ROOT / "tests/models"
sys.path += [str(ROOT / "tests" / folder) for folder in ("cli", "conformance")]


def without_metadata(document):
    """Stack traces are most of an export's JSON, and would take most of the mutations."""
    if isinstance(document, dict):
        return {key: {} if key == "metadata" else without_metadata(value) for key, value in document.items()}
    return list(map(without_metadata, document)) if isinstance(document, list) else document


def unpacked(path):
    """As write_archive in files.c reads it."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    for name in [name for name in entries if name.endswith(".json")]:
        entries[name] = json.dumps(
            without_metadata(json.loads(entries[name])), separators=(",", ":")
        ).encode()
    return b"".join(b"\n@@" + name.encode() + b"\n" + data for name, data in entries.items())


def archives(pattern, *folders):
    paths = [path for folder in folders for path in sorted(folder.rglob(pattern))]
    return [unpacked(path) for path in paths if zipfile.is_zipfile(path)]


def onnx_models():
    from onnx_cases import load_cases

    return [case.model.SerializeToString() for case in load_cases() if "expanded" not in case.name]


def tflite_models():
    from tflite_cases import CASES
    from tflite_samples import draw

    return [
        draw([(case, number)]).model.serialize()
        for case in CASES.values()
        for number in range(len(case.variants))
    ]


def text_graphs():
    from random_graphs import random_case

    cases = [
        case for path in sorted((ROOT / "tests/passes").iterdir()) for case in path.read_text().split("\n== ")
    ]
    graphs = [case.partition("\n")[2].partition("\n--")[0] for case in cases]
    return [graph.encode() for graph in graphs + [random_case(seed).text for seed in range(300)]]


def saved(save, *arguments):
    save(file := io.BytesIO(), *arguments)
    return file.getvalue()


def data_files():
    picture = Image.fromarray(np.arange(90, dtype=np.uint8).reshape(5, 6, 3))
    (exif := Image.Exif())[0x112] = 6
    pictures = [
        saved(picture.convert(mode).save, kind) for mode in ("RGB", "L", "P", "1") for kind in ("PNG", "BMP")
    ]
    pictures.append(saved(lambda file: picture.save(file, "JPEG", exif=exif)))
    tables = [
        b'Title\n"a";b;c;label\n1,5;2;3;cat\n',
        b"sep=,\n,0,1\n0,1.5,2\n1,3,4e2\n",
        b"# a b\n1 2\n3 4\n",
    ]
    tensors = b"TMVT" + struct.pack("<IIIqqIIQff", 1, 1, 2, 1, 2, 2, 32, 8, 1, 2)
    sound = (ROOT / "examples/digits/seven.wav").read_bytes()[:120]
    kinds = [
        tables,
        [bytes(8), tensors],
        [*pictures, sound],
        [b"file,label\na.wav,cat\n", b"[1]", b"big bird\n"],
    ]
    return [bytes([kind]) + file for kind, files in enumerate(kinds) for file in files]


def requests():
    bodies = {1: [], 2: [], 3: [], 4: [200], 5: [2, 0, 0, 4, 2**32 - 1, 7], 6: [2, 2, 0, 4, 8], 7: [5, 2, 0]}
    bodies |= {8: [4], 9: [2], 10: [2, 1], 11: [2], 12: [2, 1], 13: [2]}
    each = [struct.pack(f"<BB{len(body)}I", kind, 4 * len(body), *body) for kind, body in bodies.items()]
    return [*each, b"".join(each)]


def seeds_for(target, work, more):
    """`work` has the files that the targets read. `more` are further folders of models."""
    arrays = [
        np.ones((1, 2)),
        np.ones((2, 3), ">u2", order="F"),
        np.ones((1, 4), np.complex64),
        np.array(True),
    ]
    makers = {
        "pt2": lambda: archives("*.pt2", MODELS, *more),
        "pickle": lambda: archives("*.pt", MODELS),
        "onnx": onnx_models,
        "tflite": tflite_models,
        "npy": lambda: [saved(np.save, array) for array in arrays],
        "data": data_files,
        "text": text_graphs,
        "board": lambda: [
            b"tine-board 1\ntarget c66x # c7x hifi4 hexagon\nflash 1M\n"
            b"pool a=1K,align=128,section=.a,region=A\npool b=1.5M\n"
        ],
        "weights": lambda: [(work / "seed.weights").read_bytes()],
        "module": lambda: [(work / "seed.module").read_bytes()],
        "protocol": requests,
    }
    return makers[target]()
